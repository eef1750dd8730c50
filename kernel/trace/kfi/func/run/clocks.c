// SPDX-License-Identifier: GPL-2.0
/* Measuring how far the local clocks are apart, and allowing for that. See clocks.h. */
#include <linux/cpu.h>
#include <linux/smp.h>

#include "run.h"

/* Returns @time, but no more than the local clock reads now and no less than @earliest. */
u64 kfi_limit_to_present(u64 time, u64 earliest)
{
	return max(min(time, fgraph_clock()), earliest);
}

u64 kfi_run_clock(const struct kfi_engine *engine)
{
	guard(preempt_notrace)();
	return kfi_to_run_clock(engine, fgraph_clock());
}

/*
 * Ignore the calls that began before @time, which is on the run's clock. A frame
 * does not say which CPU's clock stamped it, so @since errs on the early side. That
 * lets some frames of earlier runs through, but those were marked as hidden when
 * their run was closed; see call/unfinished.c.
 */
void kfi_ignore_frames_before(struct kfi_engine *engine, u64 time)
{
	engine->since = time - min(time, engine->clock_error);
	engine->certain_since = time + engine->clock_spread + engine->clock_error;
}

/*
 * Call this when a frame seems older than the run. If the present time does too,
 * this CPU's clock has drifted or been reset since it was measured, and this
 * returns true. The CPU's calls must not be dropped, so from then on the frames of
 * earlier runs are recognized only by being marked as hidden.
 */
bool kfi_clock_fell_behind(struct kfi_engine *engine)
{
	if (fgraph_clock() >= engine->since)
		return false;

	WRITE_ONCE(engine->certain_since, U64_MAX);
	WRITE_ONCE(engine->since, 0);
	return true;
}

static void read_clock(void *time)
{
	*(u64 *)time = fgraph_clock();
}

/*
 * Returns how far the clock of @cpu is ahead of this CPU's. That is 0 if its reading
 * falls within the round trip of the IPI. Otherwise the round trip bounds the error.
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
