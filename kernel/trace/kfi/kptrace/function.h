/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A point on a function of the kernel has up to four probes at one address.
 * kprobes calls the probe that was registered last first:
 *
 *	pools[2] -> pools[1] -> pools[0] -> probe
 *
 * Each pool is a kretprobe, with a fixed number of slots for the calls that are
 * open. The first pool with a free slot logs the entry and hooks the return. If
 * there is no such pool, the plain kprobe logs the entry, so no entry is lost
 * for want of a slot. A worker adds a larger pool when the slots run low.
 *
 * kprobes.c makes and arms these points, pools.c has the pools, and
 * function_hit.c has the handlers.
 */
#ifndef _KFI_KPTRACE_FUNCTION_H
#define _KFI_KPTRACE_FUNCTION_H

#include <linux/kprobes.h>

#include "catalog.h"

#define KPTRACE_POOLS_MAX	3

struct kptrace_pool {
	struct kretprobe	probe;
	struct kptrace_function	*function;
};

/**
 * struct kptrace_function - a point at an address
 * @point: the point
 * @node: in the functions of the plan
 * @address: the function's; 0 while its module is gone
 * @mod: that module, or NULL
 * @probe: sees every entry
 * @logged_misses: how much of @probe's nmissed is in the trace
 * @old_misses: the nmissed of earlier registrations
 * @pools: see above; none is used if the return is not wanted
 * @nr_pools: those that are registered
 * @nr_slots: in all of them
 * @nr_open: the slots in use, less what each CPU has not added yet
 * @growth: whether another pool is needed, and can be had
 * @leaving: its probes are being removed
 * @text: the point's name, and its target
 */
struct kptrace_function {
	struct kptrace_point	point;
	struct list_head	node;
	unsigned long		address;
	const struct module	*mod;
	struct kprobe		probe;
	unsigned long		logged_misses;
	unsigned long		old_misses;
	struct kptrace_pool	pools[KPTRACE_POOLS_MAX];
	unsigned int		nr_pools;
	int			nr_slots;
	atomic_t		nr_open;
	enum kptrace_growth {
		KPTRACE_CAN_GROW,
		KPTRACE_SHOULD_GROW,
		KPTRACE_CANNOT_GROW,
	}			growth;
	bool			leaving;
	char			text[];
};

#define function_of(pointer, member) container_of_const(pointer, struct kptrace_function, member)

/* Does a slot hold the arguments as well as the time of the entry? */
static inline bool kptrace_keeps_args(const struct kptrace_point *point)
{
	return point->def && point->def->log_return;
}

/* function_hit.c. Preemption must be off. */
void kptrace_function_log_misses(struct kptrace_function *function);
int kptrace_function_entered(struct kprobe *probe, struct pt_regs *regs);
int kptrace_pool_entered(struct kretprobe_instance *slot, struct pt_regs *regs);
int kptrace_pool_returned(struct kretprobe_instance *slot, struct pt_regs *regs);

/* pools.c */
int kptrace_add_first_pool(struct kptrace_function *function);
void kptrace_ask_for_pool(struct kptrace_function *function);

#endif /* _KFI_KPTRACE_FUNCTION_H */
