/* SPDX-License-Identifier: GPL-2.0 */
/* The few tests that settle most calls. They run in any context, and call nothing. */
#ifndef _KFI_FUNC_QUICK_H
#define _KFI_FUNC_QUICK_H

#include "call.h"

static __always_inline struct kfi_engine *kfi_engine_of(struct fgraph_ops *gops)
{
	return container_of(gops, struct kfi_engine, gops);
}

/* Is the run under way, and this entry of no concern to its config? */
static __always_inline bool kfi_entry_is_plain(const struct kfi_engine *engine, unsigned long func)
{
	return atomic_read(&engine->state) == KFI_RUNNING &&
	       !kfi_mask_has(READ_ONCE(engine->entry_mask), func);
}

static __always_inline bool kfi_accepts_at_once(const struct kfi_engine *engine, unsigned long func)
{
	return kfi_entry_is_plain(engine, func) && kfi_wants_current(kfi_engine_tr(engine));
}

/*
 * The same for a call that needs no frame and no time: a run may wait for hours,
 * or follow one task of thousands.
 */
static __always_inline bool kfi_refuses_at_once(struct kfi_engine *engine, unsigned long func)
{
	if (kfi_engine_state(engine) == KFI_PRIMED)
		return !kfi_mask_has(READ_ONCE(engine->start_mask), func) &&
		       engine->run.start_due == KFI_NEVER;

	if (!kfi_entry_is_plain(engine, func) || kfi_wants_current(kfi_engine_tr(engine)) ||
	    kfi_mask_has(READ_ONCE(engine->exit_mask), func) || engine->run.stop_due != KFI_NEVER)
		return false;
	kfi_count(engine, KFI_FILTERED_PID);
	return true;
}

/* plain.c: any return that is not dropped. If it is pinned, preemption has been off since @now. */
void kfi_return_unpinned(struct kfi_engine *engine, u64 now);
void kfi_return_pinned(struct kfi_engine *engine, u64 now);
void kfi_pass_on_interrupt(struct kfi_engine *engine, u64 now);

/* Is the call of a sole frame short, and of no concern to a trigger? If so, it is done with. */
static __always_inline bool kfi_drops_at_once(struct kfi_engine *engine,
					      const struct kfi_frame *frame, u64 now)
{
	if (now - frame->entered >= READ_ONCE(engine->quick_mintime) ||
	    unlikely(now >= engine->run.stop_due ||
		     kfi_mask_has(READ_ONCE(engine->exit_mask), frame->core->func)))
		return false;

	kfi_count(engine, KFI_FILTERED_MINTIME);
	kfi_frame_close(engine, frame);
	barrier();
	if (unlikely(*frame->note))
		kfi_pass_on_interrupt(engine, now);
	return true;
}

static __always_inline bool kfi_test_stalls(void)
{
	return IS_ENABLED(CONFIG_KFI_TEST_MODULE) && unlikely(READ_ONCE(kfi_test_stall_ms));
}

#endif /* _KFI_FUNC_QUICK_H */
