// SPDX-License-Identifier: GPL-2.0
/* Measuring how far the local clocks are apart, and allowing for that. See clocks.h. */
#include <linux/cpu.h>
#include <linux/smp.h>

#include "../../fgraph_frame.h"
#include "clocks.h"

/* @time, unless the local clock has not got there yet */
u64 kfi_limit_to_present(u64 time, u64 at_least)
{
	return max(min(time, fgraph_clock()), at_least);
}

u64 kfi_run_clock(const struct kfi_engine *engine)
{
	guard(preempt_notrace)();
	return kfi_to_run_clock(engine, fgraph_clock());
}

/*
 * Calls that began before @time, on the run's clock, are to be ignored. A frame
 * does not say on which CPU it was stamped, so @since errs on the early side.
 * The frames of earlier runs that this lets through are marked; see log_task().
 */
void kfi_disown_older_frames(struct kfi_engine *engine, u64 time)
{
	engine->since = time - min(time, engine->clock_error);
	engine->surely_since = time + engine->clock_spread + engine->clock_error;
}

/*
 * A frame seems older than the run. If the present does too, this CPU's clock has
 * drifted or been reset since it was measured. Its calls must not be dropped, so
 * from now on only the marks tell which frames are of earlier runs.
 */
bool kfi_clock_fell_behind(struct kfi_engine *engine)
{
	if (fgraph_clock() >= engine->since)
		return false;

	WRITE_ONCE(engine->surely_since, U64_MAX);
	WRITE_ONCE(engine->since, 0);
	return true;
}

static void read_clock(void *time)
{
	*(u64 *)time = fgraph_clock();
}

/*
 * By how much the clock of @cpu is ahead of this CPU's. That is 0 unless the
 * reading lies outside the round trip, whose length then bounds the error.
 */
static s64 lead_of(struct kfi_engine *engine, int cpu)
{
	const u64 before = fgraph_clock();
	u64 there = before, after;

	smp_call_function_single(cpu, read_clock, &there, true);
	after = fgraph_clock();
	if (there >= before && there <= after)
		return 0;

	engine->clock_error = max(engine->clock_error, after - before);
	return there - before - (after - before) / 2;
}

void kfi_compare_clocks(struct kfi_engine *engine)
{
	s64 least = 0, most = 0;
	int cpu;

	if (!kfi_workers_ready)
		return;

	guard(cpus_read_lock)();
	engine->clock_error = 0;

	migrate_disable();
	for_each_possible_cpu(cpu) {
		const s64 lead = cpu_online(cpu) ? lead_of(engine, cpu) : 0;

		per_cpu_ptr(engine->cpu, cpu)->clock_lead = lead;
		least = min(least, lead);
		most = max(most, lead);
	}
	migrate_enable();

	for_each_possible_cpu(cpu)
		per_cpu_ptr(engine->cpu, cpu)->clock_lead -= least;
	engine->clock_spread = most - least;
}
