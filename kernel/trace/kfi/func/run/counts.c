// SPDX-License-Identifier: GPL-2.0
/* Summing the per-CPU counters of a run, and adding what the buffer has overwritten */
#include "run.h"

static const char * const counter_names[KFI_NR_COUNTERS] = {
	[KFI_KEPT]		= "kept",
	[KFI_UNFINISHED]	= "unfinished",
	[KFI_FILTERED_MINTIME]	= "filtered_mintime",
	[KFI_FILTERED_MAXTIME]	= "filtered_maxtime",
	[KFI_FILTERED_NOINTS]	= "filtered_noints",
	[KFI_FILTERED_ONLYINTS]	= "filtered_onlyints",
	[KFI_FILTERED_FUNCLIST]	= "filtered_funclist",
	[KFI_FILTERED_UNDER]	= "filtered_under",
	[KFI_FILTERED_DEPTH]	= "filtered_depth",
	[KFI_FILTERED_UID]	= "filtered_uid",
	[KFI_FILTERED_PID]	= "filtered_pid",
	[KFI_FILTERED_CPUMASK]	= "filtered_cpumask",
	[KFI_FILTERED_TRACEOFF]	= "filtered_traceoff",
	[KFI_FILTERED_FAILED]	= "filtered_failed",
	[KFI_FILTERED_ARG]	= "filtered_arg",
	[KFI_TOO_DEEP]		= "too_deep",
	[KFI_LOST]		= "lost",
	[KFI_WAIT_RECORDS]	= "wait_records",
};

const char *kfi_counter_name(enum kfi_counter counter)
{
	return counter_names[counter];
}

/* Returns the number of records that the buffer has overwritten since the last call. */
static unsigned long take_overruns(struct kfi_engine *engine)
{
	const struct array_buffer *buf = &kfi_engine_tr(engine)->array_buffer;
	unsigned long overruns = ring_buffer_overruns(buf->buffer);
	struct kfi_counts *counts = &engine->counts;
	unsigned long before = counts->overruns_seen;

	if (counts->buffer_epoch != buf->time_start || overruns < before)
		before = 0;
	counts->overruns_seen = overruns;
	counts->buffer_epoch = buf->time_start;
	return overruns - before;
}

/*
 * "trace" leaves out the records that are stamped before the buffer was last
 * cleared, which would hide those of a CPU whose clock is behind. So reset that
 * time, in a way that take_overruns() does not mistake for another clearing.
 */
void kfi_counts_unhide_records(struct kfi_engine *engine)
{
	struct array_buffer *buf = &kfi_engine_tr(engine)->array_buffer;
	struct kfi_counts *counts = &engine->counts;

	if (counts->buffer_epoch != buf->time_start)
		counts->overruns_seen = 0;
	counts->buffer_epoch = 0;
	buf->time_start = 0;
}

static u64 take_count(struct kfi_engine *engine, enum kfi_counter counter)
{
	u64 before = engine->counts.seen[counter], sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += READ_ONCE(per_cpu_ptr(engine->cpu, cpu)->count[counter]);
	engine->counts.seen[counter] = sum;
	return sum - before;
}

/* Records that were overwritten while the run waited do not count as its losses. */
void kfi_counts_begin(struct kfi_engine *engine)
{
	take_overruns(engine);
}

/* Call this only for a run that has started, and for the last time for its stop record. */
void kfi_counts_update(struct kfi_engine *engine)
{
	for (enum kfi_counter i = 0; i < KFI_NR_COUNTERS; i++)
		engine->counts.value[i] += take_count(engine, i);
	engine->counts.value[KFI_LOST] += take_overruns(engine);
}

void kfi_counts_reset(struct kfi_engine *engine)
{
	if (kfi_engine_has_started(engine))
		take_overruns(engine);

	for (enum kfi_counter i = 0; i < KFI_NR_COUNTERS; i++) {
		take_count(engine, i);
		engine->counts.value[i] = 0;
	}
}
