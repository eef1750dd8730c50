/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Pruning: unhooking the functions that are hot and far under mintime. Other
 * directories include only this header; prune.c explains how it works.
 */
#ifndef _KFI_FUNC_PRUNE_H
#define _KFI_FUNC_PRUNE_H

#include "../run/run.h"

/**
 * struct kfi_prune_call - what pruning is told of a call that has returned
 * @func: the function
 * @entered: when the call began, on the local clock
 * @returned: when it ended
 * @children: the time of the kept calls beneath it
 * @disturbed: the time in which it was interrupted, or waited for a CPU
 * @sampled: the call has returned in a sampling window
 * @caller: if so, the function that would be given the call's time, or 0
 */
struct kfi_prune_call {
	unsigned long	func;
	u64		entered;
	u64		returned;
	u64		children;
	u64		disturbed;
	bool		sampled;
	unsigned long	caller;
};

static __always_inline bool kfi_prune_is_on(const struct kfi_engine *engine)
{
	return IS_ENABLED(CONFIG_KFI_PRUNE) && READ_ONCE(engine->prune);
}

/* These need kfi_prune_is_on(). The first two run in any context, with interrupts off. */
void kfi_prune_tally_call(struct kfi_engine *engine, const struct kfi_prune_call *call);
bool kfi_prune_may_hide(const struct kfi_engine *engine, u64 entered);
void kfi_prune_forget(struct kfi_engine *engine);
int kfi_prune_step(struct kfi_engine *engine);
u64 kfi_prune_next_due(const struct kfi_engine *engine);
const char *kfi_prune_state_name(const struct kfi_engine *engine);
void kfi_prune_show(struct seq_file *m, struct kfi_engine *engine);
void kfi_prune_log(struct kfi_engine *engine);

/* All but those two need kfi_lock. */
#ifdef CONFIG_KFI_PRUNE
struct kfi_prune *kfi_prune_new(void);
void kfi_prune_free(struct kfi_prune *prune);
int kfi_prune_unhook(struct kfi_engine *engine, const struct kfi_ipset *pruned);
#else
static inline struct kfi_prune *kfi_prune_new(void) { return NULL; }
static inline void kfi_prune_free(struct kfi_prune *prune) { }
static inline int kfi_prune_unhook(struct kfi_engine *engine, const struct kfi_ipset *pruned)
{
	return 0;
}
#endif

#endif /* _KFI_FUNC_PRUNE_H */
