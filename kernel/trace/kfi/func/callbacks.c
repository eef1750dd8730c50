// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path: what kfi does at the entry and the return of each function.
 *
 * Most calls are dropped for being short, so that case is a few tests at entry
 * and a subtraction and a count at return. All else (depth, self time, call
 * site) is worked out from the shadow stack, and only for a call that is kept.
 *
 * A callback runs in any context, NMI included, may be preempted, and on some
 * machines has no guard against recursion. So nothing here sleeps, locks or
 * allocates, and only kfi_return_slow(), which has a guard of its own, may
 * call a function that can be traced.
 */
#include <linux/cred.h>
#include <linux/export.h>

#include "../../trace.h"
#include "frame.h"
#include "record.h"

static __always_inline struct kfi_engine *engine_of(struct fgraph_ops *gops)
{
	return container_of(gops, struct kfi_engine, gops);
}

static __always_inline void count(struct kfi_engine *engine, enum kfi_counter counter)
{
	this_cpu_inc(engine->cpu->count[counter]);
}

/* Any context. Start the run if it is primed; one of those who race does. */
void kfi_engine_start(struct kfi_engine *engine, u64 now)
{
	if (atomic_cmpxchg(&engine->state, KFI_PRIMED, KFI_STARTING) != KFI_PRIMED)
		return;

	engine->started_at = now;
	engine->since = now;
	/* This fails if the run was closed meanwhile. It pairs with is_running(). */
	atomic_cmpxchg(&engine->state, KFI_STARTING, KFI_RUNNING);
}

static __always_inline bool is_running(const struct kfi_engine *engine)
{
	return atomic_read_acquire(&engine->state) == KFI_RUNNING;
}

static __always_inline bool has_pid_filter(const struct trace_array *tr)
{
	return (unsigned long)rcu_access_pointer(tr->function_pids) |
	       (unsigned long)rcu_access_pointer(tr->function_no_pids);
}

static bool is_wanted_pid(struct trace_array *tr)
{
	int pid = this_cpu_read(tr->array_buffer.data->ftrace_ignore_pid);

	return pid == FTRACE_PID_TRACE || pid == current->pid;
}

enum kfi_verdict { KFI_REFUSE, KFI_ACCEPT, KFI_ACCEPT_HIDDEN };

static enum kfi_verdict refuse(struct kfi_engine *engine, enum kfi_counter why)
{
	count(engine, why);
	return KFI_REFUSE;
}

/* Interrupts off. The filters that can decide at entry; @core as for the depth. */
static enum kfi_verdict filter_entry(struct kfi_engine *engine, unsigned long func, void *core)
{
	const struct kfi_plan *plan = rcu_dereference_raw_check(engine->plan);
	const struct kfi_filters *filters = &engine->filters;
	struct trace_array *tr = kfi_engine_tr(engine);
	enum kfi_counter why;
	unsigned int depth = 0;

	if (has_pid_filter(tr) && !is_wanted_pid(tr))
		return refuse(engine, KFI_FILTERED_PID);
	if (uid_valid(filters->uid) && !uid_eq(filters->uid, current_uid()))
		return refuse(engine, KFI_FILTERED_UID);
	if (filters->context == KFI_CONTEXT_NOINTS && !in_task())
		return refuse(engine, KFI_FILTERED_NOINTS);

	if (plan->under || filters->depth)
		depth = kfi_frame_visit_callers(engine, core, 0, 0);
	/* Nothing outside a root is accepted, so a call with a caller is inside one. */
	if (plan->under && !depth && !kfi_ipset_contains(&plan->roots, func))
		return refuse(engine, KFI_FILTERED_UNDER);
	if (filters->depth && depth >= filters->depth)
		return refuse(engine, KFI_FILTERED_DEPTH);

	if (filters->context == KFI_CONTEXT_ONLYINTS && in_task())
		why = KFI_FILTERED_ONLYINTS;
	else if (kfi_ipset_contains(&plan->hidden, func))
		why = KFI_FILTERED_FUNCLIST;
	else
		return KFI_ACCEPT;

	/* An unwanted root needs a frame all the same, for the sake of its callees. */
	count(engine, why);
	return plan->under && !depth ? KFI_ACCEPT_HIDDEN : KFI_REFUSE;
}

/* Interrupts off */
static bool take_entry(struct kfi_engine *engine, unsigned long func)
{
	struct ftrace_ret_stack *core = kfi_frame_entering();
	enum kfi_verdict verdict;
	u64 *note;

	/* A traceon trigger switches the buffer on without telling the tracer. */
	if (atomic_read(&engine->state) == KFI_PRIMED &&
	    tracer_tracing_is_on(kfi_engine_tr(engine)))
		kfi_engine_start(engine, core->calltime);
	if (!is_running(engine))
		return false;

	verdict = filter_entry(engine, func, core);
	if (verdict == KFI_REFUSE)
		return false;

	note = kfi_frame_claim(engine);
	if (!note)
		count(engine, KFI_TOO_DEEP);
	else if (verdict == KFI_ACCEPT_HIDDEN)
		*note |= KFI_NOTE_HIDDEN;
	return note;
}

static noinline int kfi_entry_slow(struct kfi_engine *engine, unsigned long func)
{
	unsigned long irq_flags;
	bool accepted;

	raw_local_irq_save(irq_flags);
	accepted = take_entry(engine, func);
	raw_local_irq_restore(irq_flags);
	return accepted;
}

static int kfi_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = engine_of(gops);

	if (likely(atomic_read(&engine->state) == KFI_RUNNING && !engine->entry_filters &&
		   !kfi_fgraph_is_shared() && !has_pid_filter(kfi_engine_tr(engine))))
		return 1;
	return kfi_entry_slow(engine, trace->func);
}

/* Called instead of kfi_entry() when the shadow stack is full, or missing. */
static void kfi_miss(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	struct kfi_engine *engine = engine_of(gops);
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	if (is_running(engine) &&
	    filter_entry(engine, trace->func, fgraph_stack_top(current)) == KFI_ACCEPT)
		count(engine, KFI_TOO_DEEP);
	raw_local_irq_restore(irq_flags);
}

/* Count a call as kept, and charge its callers. Returns its self time. */
static __always_inline u64 account(struct kfi_engine *engine, const struct kfi_frame *frame,
				   u64 duration, u64 now, u16 *depth)
{
	/* An NMI, or the clock of another CPU, can make the children too long. */
	u64 self = max_t(s64, duration - (*frame->note & KFI_NOTE_CHILDREN), 0);

	count(engine, KFI_KEPT);
	raw_cpu_write(engine->cpu->last_return, now);
	*depth = kfi_frame_charge_callers(engine, frame->core, self, now);
	return self;
}

/* Interrupts off. A call has passed the config's filters, and gets no record. */
static noinline void keep_unlogged(struct kfi_engine *engine, u64 duration, u64 now,
				   struct ftrace_ret_stack *core, u64 *note)
{
	const struct kfi_frame frame = { .core = core, .note = note };
	struct trace_array *tr = kfi_engine_tr(engine);
	u16 depth;

	if (!tracer_tracing_is_on(tr)) {
		count(engine, KFI_FILTERED_TRACEOFF);
	} else if (!cpumask_test_cpu(raw_smp_processor_id(), tr->tracing_cpumask)) {
		count(engine, KFI_FILTERED_CPUMASK);
	} else {
		if (READ_ONCE(kfi_options.val) & KFI_OPT_LOG)
			count(engine, KFI_LOST);
		account(engine, &frame, duration, now, &depth);
	}
}

/* Interrupts off. A call has passed the config's filters. */
static __always_inline void keep_call(struct kfi_engine *engine, const struct kfi_frame *frame,
				      u64 duration, u64 now, unsigned long irq_flags)
{
	struct trace_buffer *buffer = kfi_engine_tr(engine)->array_buffer.buffer;
	struct ring_buffer_event *event = NULL;
	struct kfi_call_entry *entry;

	if (likely(READ_ONCE(kfi_options.val) & KFI_OPT_LOG))
		event = ring_buffer_lock_reserve(buffer, KFI_CALL_SIZE);
	if (unlikely(!event)) {
		keep_unlogged(engine, duration, now, frame->core, frame->note);
		return;
	}

	entry = kfi_record_begin(event, irq_flags);
	entry->calltime = now - duration;
	entry->duration = duration;
	entry->func = frame->core->func;
	entry->flags = 0;
	entry->self = account(engine, frame, duration, now, &entry->depth);
	entry->call_site = kfi_frame_call_site(frame, &entry->flags);
	trace_buffer_unlock_commit_nostack(buffer, event);
}

/* Interrupts off */
static __always_inline void end_call(struct kfi_engine *engine, const struct kfi_frame *frame,
				     u64 now, unsigned long irq_flags)
{
	const struct kfi_filters *filters = &engine->filters;
	u64 duration;

	if (unlikely(frame->entered < engine->since))
		return;

	kfi_frame_close(engine, frame);
	if (unlikely(*frame->note & KFI_NOTE_HIDDEN))
		return;

	/*
	 * An interrupt since the core read the clock was taken for a child, so
	 * make it one. And the call may have begun on a CPU whose clock is ahead.
	 */
	now = max3(now, raw_cpu_read(engine->cpu->last_return), frame->entered);
	duration = now - frame->entered;

	if (unlikely(duration < filters->mintime))
		count(engine, KFI_FILTERED_MINTIME);
	else if (unlikely(duration > filters->maxtime))
		count(engine, KFI_FILTERED_MAXTIME);
	else
		keep_call(engine, frame, duration, now, irq_flags);
}

/* Interrupts off. fgraph had another user when the call began. */
static noinline void end_shared_call(struct kfi_engine *engine, u64 now, unsigned long irq_flags)
{
	struct kfi_frame frame;

	if (kfi_frame_read(engine, fgraph_stack_top(current), &frame)) {
		end_call(engine, &frame, now, irq_flags);
	} else if (frame.entered >= engine->since) {
		/* That user came or went in the middle of the entry. */
		count(engine, KFI_KEPT);
		count(engine, KFI_LOST);
	}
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
	bool __percpu *busy;

	stall_for_test(now);
	raw_local_irq_save(irq_flags);

	/* With interrupts off, only a function that this one has called finds it busy. */
	busy = unlikely(in_nmi()) ? &engine->cpu->busy_in_nmi : &engine->cpu->busy;
	if (likely(!raw_cpu_read(*busy) && is_running(engine))) {
		raw_cpu_write(*busy, true);
		barrier();
		if (kfi_frame_read_sole(engine->sole_tag, fgraph_stack_top(current), &frame))
			end_call(engine, &frame, now, irq_flags);
		else
			end_shared_call(engine, now, irq_flags);
		barrier();
		raw_cpu_write(*busy, false);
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

	if (trace->rettime - trace->calltime < READ_ONCE(engine->quick_mintime))
		count(engine, KFI_FILTERED_MINTIME);
	else
		kfi_return_slow(engine, trace->rettime);
}

void kfi_set_callbacks(struct fgraph_ops *gops)
{
	gops->entryfunc = kfi_entry;
	gops->retfunc = kfi_return;
	gops->missfunc = kfi_miss;
}
