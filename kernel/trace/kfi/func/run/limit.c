// SPDX-License-Identifier: GPL-2.0
/*
 * The limit of "logentries". It is exact, but one counter for all CPUs would move a cache
 * line with each kept call.
 *
 * So while the limit is far, each CPU counts its own calls, and reports them in batches.
 * Near the limit the CPUs' counters are frozen, and the last calls share one. Any CPU can
 * finish the freezing and gets the same sum, so none waits for another.
 */
#include "run.h"

#define BATCH	64
#define FROZEN	S64_MIN

/* A CPU may be two batches ahead of its reports, and take one more before it freezes the rest. */
static bool is_near(const struct kfi_run *run, u64 reported)
{
	return reported + 4ULL * BATCH * num_possible_cpus() >= run->bounds.logentries;
}

/* Returns the number of calls that the CPUs have counted for themselves. */
static u64 freeze(const struct kfi_engine *engine)
{
	u64 sum = 0;
	int cpu;

	for_each_possible_cpu(cpu) {
		atomic64_t *taken = &per_cpu_ptr(engine->cpu, cpu)->taken;
		const s64 count = atomic64_read(taken);

		sum += (count < 0 ? count : atomic64_fetch_or(FROZEN, taken)) & ~FROZEN;
	}
	return sum;
}

/* The engine is closed, and its run is new. */
void kfi_limit_reset(struct kfi_engine *engine)
{
	const s64 count = is_near(&engine->run, 0) ? FROZEN : 0;
	int cpu;

	for_each_possible_cpu(cpu)
		atomic64_set(&per_cpu_ptr(engine->cpu, cpu)->taken, count);
}

/*
 * Count a call that is to be kept, with interrupts off. Returns 0 if it is the last that
 * the limit allows, more before that, and less after it.
 */
s64 kfi_limit_take(struct kfi_engine *engine)
{
	atomic64_t *taken = &raw_cpu_ptr(engine->cpu)->taken;
	struct kfi_run *run = &engine->run;
	s64 count = atomic64_read(taken);

	while (count >= 0 && !atomic64_try_cmpxchg(taken, &count, count + 1))
		;
	if (count < 0) {
		const u64 before = freeze(engine);

		return run->bounds.logentries - before - atomic64_inc_return(&run->last_calls);
	}

	if (IS_ALIGNED(count + 1, BATCH) &&
	    is_near(run, atomic64_add_return(BATCH, &run->reported)))
		freeze(engine);
	return 1;
}
