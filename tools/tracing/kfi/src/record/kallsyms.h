/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_KALLSYMS_H
#define KFI_KALLSYMS_H

#include "record/tracing.h"

char *read_with_addresses(const char *path, size_t *size);
char *kallsyms_text(struct tracefs_instance *instance);

#endif
