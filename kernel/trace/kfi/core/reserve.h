/* SPDX-License-Identifier: GPL-2.0 */
/* Reserving room in a ring buffer, by its fast path if it has one. Preemption must be off. */
#ifndef _KFI_RESERVE_H
#define _KFI_RESERVE_H

#include <linux/ring_buffer.h>
#include <linux/sched/clock.h>

#include "../../trace.h"

/* @now is 0, or a reading of this CPU's local clock that the buffer may use as the time. */
static __always_inline struct ring_buffer_event *
kfi_reserve_at(struct trace_buffer *buffer, unsigned long size, u64 now)
{
#ifdef CONFIG_RING_BUFFER_RESERVE_AT
	return ring_buffer_lock_reserve_at(buffer, size, now);
#else
	return ring_buffer_lock_reserve(buffer, size);
#endif
}

/*
 * Reserve, fill and commit in one step, with interrupts off. @size is a multiple of 4, from
 * 16 to 112. Returns false if the record is refused.
 */
static __always_inline bool kfi_write_at(struct trace_buffer *buffer, void *entry,
					 unsigned long size, u64 now)
{
	__this_cpu_write(trace_taskinfo_save, true);
#ifdef CONFIG_RING_BUFFER_RESERVE_AT
	return !ring_buffer_write_at(buffer, size, entry, now);
#else
	return !ring_buffer_write(buffer, size, entry);
#endif
}

/* @buffer is the buffer of @tr. Trace clock 0 is the local clock, which is read inline. */
static __always_inline struct ring_buffer_event *
kfi_reserve(const struct trace_array *tr, struct trace_buffer *buffer, unsigned long size)
{
	if (IS_ENABLED(CONFIG_RING_BUFFER_RESERVE_AT) && likely(!tr->clock_id))
		return kfi_reserve_at(buffer, size, sched_clock_noinstr());
	return ring_buffer_lock_reserve(buffer, size);
}

#endif /* _KFI_RESERVE_H */
