/* SPDX-License-Identifier: GPL-2.0 */
/* What tracing a call costs on this machine */
#ifndef _KFI_FUNC_COST_H
#define _KFI_FUNC_COST_H

#include <linux/types.h>

struct kfi_batch;
struct kfi_engine;

/**
 * struct kfi_cost - in picoseconds; all zero if it is not known
 * @kept: what a call that is kept adds to the calls around it, at depth 0
 * @level: what it adds to that for each level of depth
 * @inside: the part of @kept that is in the call's own duration
 * @dropped: what a call under mintime adds
 */
struct kfi_cost {
	u32	kept;
	u32	level;
	u32	inside;
	u32	dropped;
};

/* Needs kfi_lock, and an engine that has no hooks in. It may decline. */
void kfi_cost_calibrate(const struct kfi_engine *engine);

/* Any context */
struct kfi_cost kfi_cost_of(const struct kfi_engine *engine);

/* cost_probe.c has the two functions that are traced, and calls back. */
void kfi_cost_leaf(void);
void kfi_cost_nest(unsigned int levels, struct kfi_batch *batch);
void kfi_cost_run_batch(struct kfi_batch *batch);

#endif /* _KFI_FUNC_COST_H */
