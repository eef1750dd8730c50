// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path: what kfi does at the entry and the return of each function.
 *
 * Most calls are dropped for being short, so that case is a few tests at entry
 * and a subtraction and a count at return. All else (depth, self time, call
 * site) is worked out from the shadow stack, and only for a call that is kept.
 * A run that wants just a record of such a call is served here too. Filters at
 * entry, triggers and the other outputs are in entry.c and return.c.
 *
 * A callback runs in any context, NMI included, may be preempted, and on some
 * machines has no guard against recursion. So nothing here sleeps, locks or
 * allocates, and only the holder of the engine's guard may call a function
 * that can be traced.
 */
#include <linux/export.h>

#include "../../trace.h"
#include "call.h"
#include "record.h"

static __always_inline struct kfi_engine *engine_of(struct fgraph_ops *gops)
{
	return container_of(gops, struct kfi_engine, gops);
}

static int kfi_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = engine_of(gops);

	if (likely(atomic_read(&engine->state) == KFI_RUNNING &&
		   !kfi_mask_has(READ_ONCE(engine->entry_mask), trace->func) &&
		   !kfi_fgraph_is_shared() && !kfi_has_pid_filter(kfi_engine_tr(engine))))
		return 1;
	return kfi_enter_call(engine, trace->func);
}

/* Called instead of kfi_entry() when the shadow stack is full, or missing. */
static void kfi_miss(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	kfi_miss_call(engine_of(gops), trace->func);
}

/* Interrupts off. A call has passed the config's filters, and the buffer refused it. */
static noinline void keep_unlogged(struct kfi_engine *engine, u64 duration, u64 now,
				   struct ftrace_ret_stack *core)
{
	const struct kfi_frame frame = { .core = core, .note = &core->note };
	u16 depth;

	if (!kfi_is_paused(engine)) {
		kfi_count(engine, KFI_LOST);
		kfi_account(engine, &frame, duration, now, &depth);
	}
}

/* Interrupts off. What kfi_end_call() comes to if the engine's plain_tag is set. */
static __always_inline void end_plain_call(struct kfi_engine *engine, const struct kfi_frame *frame,
					   u64 now, unsigned long irq_flags)
{
	struct trace_buffer *buffer = kfi_engine_tr(engine)->array_buffer.buffer;
	struct ring_buffer_event *event;
	struct kfi_call_entry *entry;
	u64 duration;

	if (unlikely(frame->entered < engine->since))
		return;

	kfi_frame_close(engine, frame);
	if (unlikely(*frame->note & KFI_NOTE_HIDDEN))
		return;

	now = kfi_return_time(engine, frame, now);
	duration = now - frame->entered;
	if (kfi_is_dropped(engine, duration))
		return;

	event = ring_buffer_lock_reserve(buffer, KFI_CALL_SIZE);
	if (unlikely(!event)) {
		keep_unlogged(engine, duration, now, frame->core);
		return;
	}

	entry = kfi_record_begin(event, irq_flags);
	entry->calltime = now - duration;
	entry->duration = duration;
	entry->func = frame->core->func;
	entry->flags = 0;
	entry->self = kfi_account(engine, frame, duration, now, &entry->depth);
	entry->call_site = kfi_frame_call_site(current, frame, &entry->flags);
	trace_buffer_unlock_commit_nostack(buffer, event);
}

#if IS_ENABLED(CONFIG_KFI_TEST_MODULE)
unsigned int kfi_test_stall_ms;
EXPORT_SYMBOL_NS_GPL(kfi_test_stall_ms, KFI_TEST);
#endif

static __always_inline void stall_for_test(u64 now)
{
	while (IS_ENABLED(CONFIG_KFI_TEST_MODULE) && unlikely(kfi_test_stall_ms) &&
	       trace_clock_local() - now < (u64)kfi_test_stall_ms * NSEC_PER_MSEC)
		cpu_relax();
}

static noinline void kfi_return_slow(struct kfi_engine *engine, u64 now)
{
	unsigned long irq_flags;
	struct kfi_frame frame;
	bool __percpu *guard;

	stall_for_test(now);
	raw_local_irq_save(irq_flags);

	guard = kfi_engine_guard(engine);
	if (kfi_guard_take(guard)) {
		if (likely(kfi_engine_state(engine) == KFI_RUNNING) &&
		    kfi_frame_read_sole(READ_ONCE(engine->plain_tag), fgraph_stack_top(current),
					&frame))
			end_plain_call(engine, &frame, now, irq_flags);
		else
			kfi_end_call(engine, now, irq_flags);
		kfi_guard_drop(guard);
	}

	raw_local_irq_restore(irq_flags);
}

static void kfi_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = engine_of(gops);

	/*
	 * The core loads @gops and then makes a static call. A task that is
	 * preempted in between can arrive with the gops of an earlier user.
	 */
	if (IS_ENABLED(CONFIG_HAVE_STATIC_CALL) && unlikely(gops->retfunc != kfi_return))
		return;

	if (trace->rettime - trace->calltime < READ_ONCE(engine->quick_mintime) &&
	    likely(trace->rettime < engine->run.stop_due &&
		   !kfi_mask_has(READ_ONCE(engine->exit_mask), trace->func)))
		kfi_count(engine, KFI_FILTERED_MINTIME);
	else
		kfi_return_slow(engine, trace->rettime);
}

void kfi_set_callbacks(struct fgraph_ops *gops)
{
	gops->entryfunc = kfi_entry;
	gops->retfunc = kfi_return;
	gops->missfunc = kfi_miss;
}
