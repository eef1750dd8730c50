/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_TRIM_H
#define KFI_TRIM_H

#include "record/parts.h"

char *trim_symbols(const char *symbols, const struct parts *parts);

#endif
