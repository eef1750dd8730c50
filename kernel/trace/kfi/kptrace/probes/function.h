/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A point on a kernel function has up to four probes at one address. kprobes calls
 * them in the reverse order of their registration:
 *
 *	pools[2] -> pools[1] -> pools[0] -> probe
 *
 * Each pool is a kretprobe, with a fixed number of slots for the calls that are open.
 * The first pool with a free slot logs the entry and hooks the return. If there is no
 * such pool, the kprobe logs the entry, so no entry is lost for lack of a slot. A
 * worker adds a larger pool when the slots run low.
 *
 * kprobes.c creates and arms these points, pools.c manages the pools, and
 * function_hit.c has the handlers.
 */
#ifndef _KFI_KPTRACE_FUNCTION_H
#define _KFI_KPTRACE_FUNCTION_H

#include <linux/kprobes.h>

#include "../../types/types.h"
#include "internal.h"

#define KPTRACE_POOLS_MAX	3

struct kptrace_pool {
	struct kretprobe	probe;
	struct kptrace_function	*function;
};

/**
 * struct kptrace_function - a point on a kernel function
 * @point: the point
 * @node: in the plan's list of functions
 * @address: of the function; 0 while its module is not loaded
 * @mod: that module, or NULL for a function of the kernel itself
 * @signature: its types, as far as they are known
 * @probe: the kprobe, which sees every entry
 * @pools: the kretprobes. None is used unless the return is wanted.
 * @nr_pools: how many of @pools are registered
 * @nr_slots: the number of slots in all of those
 * @nr_open: the slots in use, apart from the changes that each CPU has yet to add
 * @growth: whether another pool is needed, and whether one can be added
 * @leaving: the probes are marked for removal
 * @text: holds the point's name and its target
 */
struct kptrace_function {
	struct kptrace_point	point;
	struct list_head	node;
	unsigned long		address;
	const struct module	*mod;
	struct kfi_signature	signature;
	struct kprobe		probe;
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

/* Does a slot hold the arguments of a call, as well as the time of its entry? */
static inline bool kptrace_keeps_args(const struct kptrace_point *point)
{
	return point->def && point->def->log_return;
}

/* function_hit.c. Preemption must be off. */
int kptrace_function_entered(struct kprobe *probe, struct pt_regs *regs);
int kptrace_pool_entered(struct kretprobe_instance *slot, struct pt_regs *regs);
int kptrace_pool_returned(struct kretprobe_instance *slot, struct pt_regs *regs);

/* pools.c */
int kptrace_add_first_pool(struct kptrace_function *function);
void kptrace_ask_for_pool(struct kptrace_function *function);

#endif /* _KFI_KPTRACE_FUNCTION_H */
