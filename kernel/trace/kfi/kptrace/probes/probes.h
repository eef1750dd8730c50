/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Creates the points of a plan, and attaches them to the kernel: to tracepoints,
 * with kprobes, or with uprobes. Everything here may sleep, and needs kptrace_lock.
 *
 * Arming fails only for lack of memory. Any other error concerns one point, which
 * is then left unarmed, with the reason in its error field.
 */
#ifndef _KFI_KPTRACE_PROBES_H
#define _KFI_KPTRACE_PROBES_H

#include "../sets/sets.h"

/**
 * struct kptrace_probes - all the points of one plan
 * @points: the points on kernel functions and in programs. log/missed.c walks the
 *	running list with no lock, so a point is only ever added.
 * @functions: the struct kptrace_function of those on kernel functions
 * @nr_functions: how many of @functions can be probed
 * @entry_times: of the open calls in programs, or NULL before a uprobe is armed
 * @nr_predefined: the size of the catalog
 * @predefined: a point for each row of the catalog. If the row names a function,
 *	the point that is armed is in @points, and this one only gets an owner.
 */
struct kptrace_probes {
	struct list_head		points;
	struct list_head		functions;
	unsigned int			nr_functions;
	struct kptrace_entry_times	*entry_times;
	unsigned int			nr_predefined;
	struct kptrace_point		predefined[] __counted_by(nr_predefined);
};

/* A symbol from kallsyms. @mod is NULL if it is the kernel's own. */
struct kptrace_symbol {
	const char	*name;
	unsigned long	address;
	struct module	*mod;
};

/* probes.c */
struct kptrace_probes *kptrace_probes_new(void);
void kptrace_probes_free(struct kptrace_probes *probes);
enum kfi_error kptrace_probes_arm(struct kptrace_probes *probes);
void kptrace_probes_disarm(struct kptrace_probes *probes);

/* kprobes.c and pools.c */
bool kptrace_is_freed_code(const struct kptrace_symbol *symbol);
enum kfi_error kptrace_function_get(struct kptrace_probes *probes,
				    const struct kptrace_symbol *symbol, const char *name,
				    const struct kptrace_def *def, struct kptrace_point **point);
void kptrace_functions_forget(struct kptrace_probes *probes, const struct module *mod,
			      bool only_init);
bool kptrace_functions_follow_ftrace(struct kptrace_probes *probes);
bool kptrace_functions_fit(const struct kptrace_probes *probes);

/* uprobes.c */
enum kfi_error kptrace_uprobe_get(struct kptrace_probes *probes,
				  const struct kptrace_config *config,
				  const struct kptrace_line *line, struct kptrace_point **point);

#endif /* _KFI_KPTRACE_PROBES_H */
