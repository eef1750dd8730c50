/* SPDX-License-Identifier: GPL-2.0 */
/* What enabling.c knows about the caller of an event's reg function */
#ifndef _KFI_ENABLING_H
#define _KFI_ENABLING_H

#include <linux/types.h>

bool kfi_enabling_by_name(void);
bool kfi_caller_holds_ftrace_lock(void);

#endif /* _KFI_ENABLING_H */
