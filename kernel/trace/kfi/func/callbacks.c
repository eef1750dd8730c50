// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path: what kfi does at the entry and the return of each function.
 *
 * Most calls are dropped for being short, so that case is a few tests at entry
 * and a subtraction and a count at return; quick.h has them. All else (depth,
 * self time, call site) is worked out from the shadow stack, and only for a call
 * that is kept. plain.c serves a run that wants just a record of such a call, or
 * just statistics. Filters at entry, triggers and the other outputs are in
 * entry.c and return.c.
 *
 * A callback runs in any context, NMI included, may be preempted, and on some
 * machines has no guard against recursion. So nothing here sleeps, locks or
 * allocates, and only the holder of the engine's guard may call a function
 * that can be traced.
 */
#include <linux/export.h>

#include "quick.h"

static int kfi_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = kfi_engine_of(gops);

	if (likely(kfi_accepts_at_once(engine, trace->func) && !kfi_fgraph_is_shared()))
		return 1;
	return kfi_enter_call(engine, trace->func);
}

/* Called instead of kfi_entry() when the shadow stack is full, or missing. */
static void kfi_miss(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	kfi_miss_call(kfi_engine_of(gops), trace->func);
}

#if IS_ENABLED(CONFIG_KFI_TEST_MODULE)
unsigned int kfi_test_stall_ms;
EXPORT_SYMBOL_NS_GPL(kfi_test_stall_ms, KFI_TEST);
#endif

static void kfi_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = kfi_engine_of(gops);
	unsigned long *top = fgraph_stack_top(current);
	const u64 now = trace->rettime;

	/*
	 * The core loads @gops and then makes a static call. A task that is
	 * preempted in between can arrive with the gops of an earlier user.
	 */
	if (IS_ENABLED(CONFIG_HAVE_STATIC_CALL) && unlikely(!kfi_has_callbacks(gops)))
		return;

	if (kfi_frame_is_sole(READ_ONCE(engine->sole_tag), top)) {
		const struct kfi_frame frame = kfi_frame_sole(top);

		if (kfi_drops_at_once(engine, &frame, now))
			return;
	}

	while (kfi_test_stalls() &&
	       trace_clock_local() - now < (u64)kfi_test_stall_ms * NSEC_PER_MSEC)
		cpu_relax();
	kfi_return_unpinned(engine, now);
}

void kfi_set_callbacks(struct fgraph_ops *gops)
{
	gops->entryfunc = kfi_entry;
	gops->retfunc = kfi_return;
	gops->missfunc = kfi_miss;
}

bool kfi_has_callbacks(const struct fgraph_ops *gops)
{
	return gops->retfunc == kfi_return;
}
