// SPDX-License-Identifier: GPL-2.0
/*
 * The start and the stop of a run.
 *
 * A trigger fires in any context, NMI included. So it only stamps the time and
 * changes the state; whatever has to sleep is left to the worker in
 * instance/sequence.c.
 */
#include "run.h"

static const char * const cause_names[KFI_NR_CAUSES] = {
	[KFI_BY_NONE]		= "none",
	[KFI_BY_ENTRY]		= "entry",
	[KFI_BY_EXIT]		= "exit",
	[KFI_BY_SLOW]		= "slow",
	[KFI_BY_FAILED]		= "failed",
	[KFI_BY_TIME]		= "time",
	[KFI_BY_FULL]		= "full",
	[KFI_BY_LOGENTRIES]	= "logentries",
	[KFI_BY_START_KERNEL]	= KFI_START_KERNEL,
	[KFI_BY_TO_USERSPACE]	= KFI_TO_USERSPACE,
	[KFI_BY_USER]		= "user",
	[KFI_BY_TRACING_ON]	= "tracing_on",
	[KFI_BY_TRACER]		= "current_tracer",
	[KFI_BY_CONFIG]		= "config",
	[KFI_BY_EVENT]		= "event",
	[KFI_BY_ERROR]		= "error",
};

const char *kfi_cause_name(enum kfi_cause cause)
{
	return cause_names[cause];
}

static bool step(struct kfi_engine *engine, enum kfi_state from, enum kfi_state to)
{
	return atomic_cmpxchg(&engine->state, from, to) == from;
}

/* The caller has stepped to KFI_STARTING. */
static void begin(struct kfi_engine *engine, enum kfi_cause by, unsigned long func, u64 at)
{
	const u64 mintime = engine->filters.mintime;
	const u64 fast = engine->prune ? mintime / KFI_FAR_UNDER : mintime;
	struct kfi_run *run = &engine->run;

	run->started = (struct kfi_transition){ .by = by, .func = func, .at = at };
	if (run->bounds.stop_time != KFI_NEVER)
		run->stop_due = at + run->bounds.stop_time;
	kfi_ignore_frames_before(engine, at);
	kfi_counts_begin(engine);
	run->start_logged = kfi_log_start(engine);
	WRITE_ONCE(engine->fast_mintime, min_t(u64, fast, ULONG_MAX));
	WRITE_ONCE(engine->drops_successes, kfi_keeps_only_failures(engine) && !engine->prune);

	/* The gate opens first, since another CPU may stop the run as soon as it is running. */
	kfi_engine_set_gate(engine, KFI_GATE_IDLE, 0);
	/* Pairs with kfi_engine_state(). */
	atomic_set_release(&engine->state, KFI_RUNNING);
	if (run->stop_due != KFI_NEVER || !run->start_logged || engine->prune)
		kfi_engine_kick(engine);
}

/* Tracing is on. Start the run, or begin to wait for its triggers. */
static void release(struct kfi_engine *engine, u64 now)
{
	struct kfi_run *run = &engine->run;
	const struct kfi_bounds *bounds = &run->bounds;

	if (!step(engine, KFI_HELD, KFI_STARTING))
		return;

	if (run->at_once) {
		begin(engine, run->at_once, 0, now);
		return;
	}

	run->start_due = bounds->relative ? now + bounds->start_time : max(now, bounds->start_time);
	/* Pairs with kfi_engine_state(). */
	atomic_set_release(&engine->state, KFI_PRIMED);
	if (run->start_due != KFI_NEVER)
		kfi_engine_kick(engine);
}

/* Start a primed run as of @at, unless tracing has been switched off since. */
bool kfi_run_start(struct kfi_engine *engine, enum kfi_cause by, unsigned long func, u64 at)
{
	unsigned long irq_flags;
	bool won;

	if (!kfi_engine_is_on(engine)) {
		step(engine, KFI_PRIMED, KFI_HELD);
		return false;
	}

	raw_local_irq_save(irq_flags);
	won = step(engine, KFI_PRIMED, KFI_STARTING);
	if (won)
		begin(engine, by, func, at);
	raw_local_irq_restore(irq_flags);
	return won;
}

/* Stop the run, with interrupts off. Returns false if it is not running any more. */
static bool finish(struct kfi_engine *engine, enum kfi_cause by, unsigned long func)
{
	struct kfi_run *run = &engine->run;
	u64 at;

	if (kfi_engine_state(engine) != KFI_RUNNING)
		return false;

	/* If the time trigger is overdue, it counts as the cause of the stop. */
	at = kfi_run_clock(engine);
	if (by == KFI_BY_TIME || at >= run->stop_due) {
		by = KFI_BY_TIME;
		func = 0;
		at = run->stop_due;
	}

	at = max3(at, run->started.at, 1ULL);
	if (atomic64_cmpxchg(&run->end, 0, at))
		return false;

	atomic_or(KFI_GATE_IDLE, &engine->gate);
	WRITE_ONCE(engine->fast_mintime, 0);
	WRITE_ONCE(engine->drops_successes, false);
	run->stopped = (struct kfi_transition){ .by = by, .func = func, .at = at };
	/* Pairs with kfi_engine_state(). */
	atomic_set_release(&engine->state, KFI_STOPPING);
	kfi_engine_kick(engine);
	return true;
}

/* Stop a running run now. */
bool kfi_run_stop(struct kfi_engine *engine, enum kfi_cause by, unsigned long func)
{
	unsigned long irq_flags;
	bool won;

	raw_local_irq_save(irq_flags);
	won = finish(engine, by, func);
	raw_local_irq_restore(irq_flags);
	return won;
}

/*
 * Change the state if tracing_on or a time trigger calls for it. The callbacks have
 * to poll: a traceon command notifies nobody, and timers are late or not up yet.
 */
void kfi_run_poll(struct kfi_engine *engine, u64 now)
{
	const struct kfi_run *run = &engine->run;
	unsigned long irq_flags;

	raw_local_irq_save(irq_flags);
	if (kfi_engine_state(engine) == KFI_HELD && kfi_engine_is_on(engine))
		release(engine, now);
	if (kfi_engine_state(engine) == KFI_PRIMED && now >= run->start_due)
		kfi_run_start(engine, KFI_BY_TIME, 0, run->start_due);
	if (kfi_engine_state(engine) == KFI_RUNNING && now >= run->stop_due)
		finish(engine, KFI_BY_TIME, 0);
	raw_local_irq_restore(irq_flags);
}

static enum kfi_cause starts_at_once(const struct kfi_block *block)
{
	if (kfi_block_starts_at(block, KFI_START_KERNEL))
		return KFI_BY_START_KERNEL;
	if (block->trigger[KFI_START_ENTRY] || block->trigger[KFI_START_EXIT] ||
	    block->bounds.start_time != KFI_NEVER)
		return KFI_BY_NONE;
	return KFI_BY_TRACING_ON;
}

/* Prime a run of one block. The engine must be closed, and armed for that block. */
void kfi_run_prime(struct kfi_engine *engine, const struct kfi_config *config, unsigned int index)
{
	const struct kfi_block *block = config->blocks[index];
	struct kfi_run *run = &engine->run;

	*run = (struct kfi_run){
		.id = run->id + 1,
		.block = index,
		.bounds = block->bounds,
		.at_once = starts_at_once(block),
		.start_due = KFI_NEVER,
		.stop_due = KFI_NEVER,
	};
	if (kfi_block_stops_at(block, KFI_START_KERNEL))
		run->bounds.stop_time = 0;

	kfi_ignore_frames_before(engine, kfi_run_clock(engine));
	kfi_log_renew_closing_room(engine);
	kfi_counts_reset(engine);
	kfi_limit_reset(engine);
	kfi_engine_tune(engine);

	/* Pairs with kfi_engine_state(). */
	atomic_set_release(&engine->state, KFI_HELD);
	kfi_run_poll(engine, kfi_run_clock(engine));
}

/* Make a run wait for tracing_on again. Returns false if it has started or is closed. */
bool kfi_run_hold(struct kfi_engine *engine)
{
	enum kfi_state state;

	do {
		step(engine, KFI_PRIMED, KFI_HELD);
		state = kfi_engine_state(engine);
	} while (state == KFI_PRIMED || state == KFI_STARTING);
	return state == KFI_HELD;
}

/* Leave the engine stopping if the run has started, and closed if not. */
void kfi_run_end(struct kfi_engine *engine, enum kfi_cause by)
{
	/* Whoever else is changing the state has interrupts off, so this is brief. */
	for (;;) {
		enum kfi_state state = kfi_engine_state(engine);

		if (state == KFI_CLOSED || state == KFI_STOPPING)
			return;

		if (state == KFI_RUNNING)
			kfi_run_stop(engine, by, 0);
		else if (state != KFI_STARTING && step(engine, state, KFI_CLOSED))
			engine->run.stopped = (struct kfi_transition){
				.by = by, .at = kfi_run_clock(engine),
			};
		cpu_relax();
	}
}

/* Returns when the run next needs kfi_run_poll(), or KFI_NEVER. */
u64 kfi_run_next_due(const struct kfi_engine *engine)
{
	switch (kfi_engine_state(engine)) {
	case KFI_PRIMED:
		return engine->run.start_due;
	case KFI_RUNNING:
		return engine->run.stop_due;
	default:
		return KFI_NEVER;
	}
}
