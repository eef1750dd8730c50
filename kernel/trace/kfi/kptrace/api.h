/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KPTRACE_API_H
#define _KFI_KPTRACE_API_H

#include "records.h"

/* Any context. They return false if no plan is running. @ip is 0 for user space. */
bool kptrace_note(enum kptrace_kind kind, const char *text, unsigned long ip);
bool kptrace_set_logging(bool on, const char *cause, unsigned long ip);

#endif /* _KFI_KPTRACE_API_H */
