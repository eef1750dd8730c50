/* SPDX-License-Identifier: GPL-2.0 */
/* The steps that make and run a plan, which only the files of plan/ call */
#ifndef _KFI_KPTRACE_PLAN_INTERNAL_H
#define _KFI_KPTRACE_PLAN_INTERNAL_H

#include "plan.h"

/* resolve.c, search.c and apply.c */
enum kfi_error kptrace_resolve(struct kptrace_plan *plan);
enum kfi_error kptrace_add_match(struct kptrace_item *item, struct kptrace_point *point);
enum kfi_error kptrace_search(struct kptrace_plan *plan, struct module *mod);
enum kfi_error kptrace_apply_lines(struct kptrace_plan *plan);

/* arming.c */
enum kfi_error kptrace_plan_arm(struct kptrace_plan *plan);
void kptrace_plan_publish(struct kptrace_plan *plan);
void kptrace_plan_retire(struct kptrace_plan *plan);
void kptrace_plan_disarm(struct kptrace_plan *plan);
void kptrace_plan_set_flags(struct kptrace_plan *plan, bool on);

/* engine.c */
struct kptrace_plan *kptrace_existing_plan(void);

#endif /* _KFI_KPTRACE_PLAN_INTERNAL_H */
