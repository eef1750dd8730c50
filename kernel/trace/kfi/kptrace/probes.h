/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The three ways to a hit. An arm function fails only for lack of memory; any
 * other trouble is the point's alone, and is noted in it.
 */
#ifndef _KFI_KPTRACE_PROBES_H
#define _KFI_KPTRACE_PROBES_H

#include "plan.h"

struct kptrace_symbol {
	const char	*name;
	unsigned long	address;
	struct module	*mod;
};

/* tracepoints.c */
enum kfi_error kptrace_tracepoints_arm(struct kptrace_plan *plan);
void kptrace_tracepoints_disarm(struct kptrace_plan *plan);

/* kprobes.c */
bool kptrace_is_freed_code(const struct kptrace_symbol *symbol);
enum kfi_error kptrace_function_add(struct kptrace_plan *plan, struct kptrace_item *item,
				    const struct kptrace_symbol *symbol);
void kptrace_function_free(struct kptrace_point *point);
enum kfi_error kptrace_function_arm(struct kptrace_point *point);
unsigned long kptrace_function_misses(const struct kptrace_point *point);
void kptrace_functions_disarm(struct kptrace_plan *plan);
void kptrace_functions_forget(struct kptrace_plan *plan, const struct module *mod, bool only_init);
bool kptrace_functions_follow_ftrace(struct kptrace_plan *plan);

/* pools.c */
bool kptrace_functions_fit(const struct kptrace_plan *plan);

/* uprobes.c */
#ifdef CONFIG_UPROBES
enum kfi_error kptrace_uprobe_add(struct kptrace_plan *plan, struct kptrace_item *item);
void kptrace_uprobe_free(struct kptrace_point *point);
enum kfi_error kptrace_uprobe_arm(struct kptrace_plan *plan, struct kptrace_point *point);
void kptrace_uprobes_disarm(struct kptrace_plan *plan);
#else
static inline enum kfi_error kptrace_uprobe_add(struct kptrace_plan *plan,
						struct kptrace_item *item)
{
	item->trouble = KFI_ERR_NO_UPROBES;
	return KFI_OK;
}

static inline enum kfi_error kptrace_uprobe_arm(struct kptrace_plan *plan,
						struct kptrace_point *point)
{
	return KFI_OK;
}

static inline void kptrace_uprobe_free(struct kptrace_point *point) { }
static inline void kptrace_uprobes_disarm(struct kptrace_plan *plan) { }
#endif

#endif /* _KFI_KPTRACE_PROBES_H */
