/* SPDX-License-Identifier: GPL-2.0 */
/* A progress line on standard error, shown only if that is a terminal */
#ifndef KFI_PROGRESS_H
#define KFI_PROGRESS_H

#include "util/base.h"

bool progress_is_due(void);
__printf(1, 2) void progress_show(const char *text, ...);
void progress_clear(void);

#endif
