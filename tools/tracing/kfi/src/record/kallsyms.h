/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_KALLSYMS_H
#define KFI_KALLSYMS_H

#include "util/base.h"

char *read_with_addresses(const char *path, size_t *size);
bool kallsyms_save(const char *path);

#endif
