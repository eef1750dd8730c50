// SPDX-License-Identifier: GPL-2.0
/*
 * Samples of the stack beneath a slow call, for a run that prunes.
 *
 * A pruned function that turns slow has no record, and hooking it again comes too late for
 * the call that is under way. But it is on the stack for all that time. So once a hooked
 * call has been open for mintime, the stack of its task is logged at the ticks, and at the
 * ends of its sleeps. The samples thin out as the call grows older, so that a thread which
 * stays in one call for hours does not fill the buffer.
 */
#include <linux/kfi.h>
#include <linux/log2.h>
#include <asm/irq_regs.h>

#include "../prune/prune.h"
#include "internal.h"

/* An old call gets two to the power of this many samples while its age doubles. */
#define THINNING_SHIFT	3

static DEFINE_PER_CPU(u64, ticked_at);

/* A call has grown older, from @from to @to. Returns the time that a sample stands for, or 0. */
static u64 weight_of(u64 from, u64 to)
{
	const u64 step = max_t(u64, rounddown_pow_of_two(TICK_NSEC),
			       BIT_ULL(ilog2(to | 1)) >> THINNING_SHIFT);

	return (from ^ to) < step ? 0 : min(max(to - from, step), to);
}

/* Returns when the innermost call of @task began that is slow by @now and may hide one, or 0. */
static u64 suspect_began(const struct kfi_engine *engine, const struct task_struct *task, u64 now)
{
	const u64 mintime = engine->filters.mintime;
	u64 began;

	if (!kfi_prune_is_on(engine) || kfi_engine_state(engine) != KFI_RUNNING ||
	    now < mintime || now >= engine->run.stop_due || !kfi_log_is_wanted(engine) ||
	    !kfi_traces_this_cpu(engine))
		return 0;

	began = kfi_find_call_before(engine, task, now - mintime);
	return began && kfi_prune_may_hide(engine, began) ? began : 0;
}

/* @regs are those that the tick has interrupted, or NULL if @task is being switched in. */
static void write_sample(struct kfi_engine *engine, struct task_struct *task, struct pt_regs *regs,
			 u64 now, u64 duration)
{
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	unsigned long where[KFI_SAMPLE_FRAMES];
	struct kfi_sample_entry *entry;
	const unsigned int count = kfi_unwind_sample(task, regs, where);

	if (!count)
		return;
	entry = kfi_begin_wait_record(engine, buffer, TRACE_KFI_SAMPLE, sizeof(*entry), task);
	if (!entry)
		return;

	entry->at = now;
	entry->duration = duration;
	memcpy(entry->where, where, count * sizeof(*where));
	strscpy(entry->state, regs ? "running" : "sleeping");
	kfi_commit_wait_record(engine, buffer);
}

static void sample_tick(struct kfi_engine *engine, const struct kfi_task_waits *waits,
			struct pt_regs *regs, u64 last_tick, u64 now)
{
	u64 from, weight, began = suspect_began(engine, current, now);

	if (!began)
		return;

	/* The main function of a thread is old, but not slow unless one spell of work is. */
	if (!waits->ledger.irq_since || began < waits->ledger.irq_since) {
		began = clamp(waits->awake_since, began, now);
		if (is_idle_task(current) || now - began < engine->filters.mintime)
			return;
	}

	from = clamp(max(last_tick, waits->ledger.back), began, now);
	weight = weight_of(from - began, now - began);
	if (weight)
		write_sample(engine, current, regs, now, weight);
}

/* The tick of this CPU, in a hard interrupt */
void __kfi_tick(void)
{
	const struct kfi_task_waits *waits = kfi_waits_of_current();
	const u64 now = fgraph_clock(), last_tick = raw_cpu_xchg(ticked_at, now);
	struct pt_regs *regs = get_irq_regs();
	struct kfi_engine *engine;

	if (!waits || !regs || user_mode(regs))
		return;

	list_for_each_entry_lockless(engine, &kfi_waits_engines, waits_node)
		sample_tick(engine, waits, regs, last_tick, now);
}

/* @task is being switched in, and its ledger has the sleep that has ended. */
void kfi_sample_sleep(struct task_struct *task)
{
	const struct kfi_ledger *ledger = kfi_ledger_of(task);
	const u64 woken = ledger->runnable_at;
	struct kfi_engine *engine;

	list_for_each_entry_lockless(engine, &kfi_waits_engines, waits_node) {
		const u64 began = suspect_began(engine, task, woken);
		u64 left, weight;

		if (!began)
			continue;

		left = clamp(ledger->left, began, woken);
		weight = woken - left;
		if (weight < engine->filters.mintime)
			weight = weight_of(left - began, woken - began);
		if (weight)
			write_sample(engine, task, NULL, woken, weight);
	}
}
