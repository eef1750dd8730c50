/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KPTRACE_USER_STACK_H
#define _KFI_KPTRACE_USER_STACK_H

#include "hit.h"

unsigned long kptrace_user_call_site(struct pt_regs *regs);
void kptrace_save_user_stack(const struct kptrace_hit *hit, unsigned long *frames, unsigned int nr);

#endif /* _KFI_KPTRACE_USER_STACK_H */
