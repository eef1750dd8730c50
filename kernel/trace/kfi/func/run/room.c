// SPDX-License-Identifier: GPL-2.0
/*
 * The room that is left in this CPU's buffer. A run ends with closing records:
 * its unfinished calls, its blocked tasks and its stop. "stop full" has to leave
 * room for those, and they must not overwrite the calls that the run has kept.
 */
#include <linux/sched/stat.h>

#include "run.h"

/* "stop full" keeps room for this many open calls of each task, up to a quarter of it all. */
#define OPEN_CALLS_PER_TASK	16
/* The unfinished calls leave this many bytes for the stop record. */
#define STOP_ROOM		512
/* The closing records may overwrite the size of a wrapped buffer divided by this. */
#define CLOSING_SHARE		4

/* Returns how many bytes this CPU can write without a loss. Sets @size to that of its buffer. */
static long room(const struct kfi_engine *engine, long *size)
{
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	int cpu = raw_smp_processor_id();

	*size = ring_buffer_size(buffer, cpu);
	/* The buffer does not count a page's last bytes if they are very few. */
	return *size - *size / 512 - ring_buffer_bytes_cpu(buffer, cpu);
}

/* Is the room that is left no more than the closing records need? */
bool kfi_log_is_full(const struct kfi_engine *engine)
{
	long size, left = room(engine, &size);
	long reserve = (long)READ_ONCE(nr_threads) * OPEN_CALLS_PER_TASK *
		       kfi_call_size(engine->logged_values);

	return kfi_log_is_wanted(engine) && left < min(reserve, size / 4) + STOP_ROOM;
}

/* In a run that must not overwrite: would one more call leave no room for the stop? */
bool kfi_log_is_exhausted(const struct kfi_engine *engine)
{
	long size;

	return engine->run.bounds.full && room(engine, &size) < STOP_ROOM;
}

/**
 * kfi_log_take_closing_room - may a closing record be written on this CPU?
 * @engine: the engine
 * @bytes: the size of the record
 *
 * Thousands of sleeping tasks have more open calls than a buffer holds, and must
 * not push out the calls that the run was for. So they get the room that is free.
 * In a buffer that has wrapped already, they may overwrite the oldest quarter.
 *
 * Return: false if the record is to be counted as lost.
 */
bool kfi_log_take_closing_room(struct kfi_engine *engine, size_t bytes)
{
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	long size, left = room(engine, &size);

	if (engine->run.bounds.full ||
	    !(kfi_engine_tr(engine)->trace_flags & TRACE_ITER_OVERWRITE) ||
	    !ring_buffer_overrun_cpu(buffer, raw_smp_processor_id()))
		return left >= (long)bytes + STOP_ROOM;

	/* Overwriting frees one page at a time, so more room than that is the work of a reader. */
	return left > 2 * ring_buffer_subbuf_size_get(buffer) ||
	       raw_cpu_add_return(engine->cpu->closing_bytes, bytes) <= size / CLOSING_SHARE;
}

/* Give a new run, or a new dump, the whole allowance for closing records. */
void kfi_log_renew_closing_room(struct kfi_engine *engine)
{
	int cpu;

	for_each_possible_cpu(cpu)
		per_cpu_ptr(engine->cpu, cpu)->closing_bytes = 0;
}
