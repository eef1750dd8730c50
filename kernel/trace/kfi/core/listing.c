// SPDX-License-Identifier: GPL-2.0
/* Helpers for printing the "trace" file and tables: the header, the end, and columns of times */
#include <linux/math64.h>
#include <linux/ring_buffer.h>
#include <linux/seq_file.h>

#include "../../trace.h"
#include "listing.h"

/* Register the printers of a tracer's own records. Returns 0 or an errno. */
int __init kfi_register_events(struct trace_event *events, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		if (!register_trace_event(&events[i]))
			return -EBUSY;
	}
	return 0;
}

/* How many records there now are for a reader of all CPUs, or of one */
unsigned long kfi_records_to_read(const struct trace_iterator *iter)
{
	struct trace_buffer *buffer = iter->array_buffer->buffer;

	if (iter->cpu_file == RING_BUFFER_ALL_CPUS)
		return ring_buffer_entries(buffer);
	return ring_buffer_entries_cpu(buffer, iter->cpu_file);
}

/**
 * kfi_end_listing_at - end "trace" once a number of records have been shown
 * @iter: as given to the tracer's ->print_line()
 * @records: what kfi_records_to_read() gave when the file was opened
 *
 * Printing nothing for the later records is not enough. One read() would walk them
 * all, ignoring signals, and would never return if they came as fast as it walked.
 *
 * Return: what ->print_line() is to return.
 */
enum print_line_t kfi_end_listing_at(struct trace_iterator *iter, unsigned long records)
{
	if (iter->idx < records)
		return TRACE_TYPE_UNHANDLED;

	/*
	 * s_next() ends the file when asked for a record before ->idx. It then
	 * leaves ->pos behind, which s_start() would take for a seek.
	 */
	iter->idx = LONG_MAX;
	iter->pos++;
	return TRACE_TYPE_HANDLED;
}

/*
 * A tracer's ->open(), ->print_line() and ->close(). Printing a record may make
 * more of them, so a reader of "trace" gets as many as there were when it opened
 * the file. The iterator's private data is that number plus one, or NULL.
 */
void kfi_bounded_open(struct trace_iterator *iter)
{
	/* ftrace_dump() calls this too. It consumes the records, so it needs no bound. */
	iter->private = NULL;
	if (iter->array_buffer->buffer && iter->buffer_iter)
		iter->private = (void *)(kfi_records_to_read(iter) + 1);
}

enum print_line_t kfi_bounded_line(struct trace_iterator *iter)
{
	unsigned long bound = (unsigned long)iter->private;

	return bound ? kfi_end_listing_at(iter, bound - 1) : TRACE_TYPE_UNHANDLED;
}

void kfi_bounded_close(struct trace_iterator *iter)
{
	iter->private = NULL;
}

/**
 * kfi_print_common_header - print a header up to the tracer's own columns
 * @m: as given to the tracer's ->print_header()
 * @remark: a line to put above the columns, or NULL
 *
 * Return: true if the caller is to finish the line with the names of its columns.
 */
bool kfi_print_common_header(struct seq_file *m, const char *remark)
{
	const struct trace_iterator *iter = m->private;
	const u32 flags = iter->tr->trace_flags;
	unsigned long entries = 0, overruns = 0;

	if (iter->iter_flags & TRACE_FILE_LAT_FMT) {
		trace_default_header(m);
		return false;
	}
	if (!(flags & TRACE_ITER_CONTEXT_INFO))
		return false;

	if (iter->array_buffer->buffer) {
		entries = ring_buffer_entries(iter->array_buffer->buffer);
		overruns = ring_buffer_overruns(iter->array_buffer->buffer);
	}
	seq_printf(m, "# entries-in-buffer/entries-written: %lu/%lu   #P:%u\n#\n",
		   entries, entries + overruns, num_online_cpus());
	if (remark)
		seq_printf(m, "# %s\n#\n", remark);
	seq_printf(m, "#           TASK-PID     %s CPU# %s   TIMESTAMP  ",
		   flags & TRACE_ITER_RECORD_TGID ? "   TGID   " : "",
		   flags & TRACE_ITER_IRQ_INFO ? "|||||" : "");
	return true;
}

/* Print a blank, and @ns as microseconds with three decimals in a column of @width. */
void kfi_show_us(struct seq_file *m, int width, u64 ns)
{
	u32 fraction;
	u64 us = div_u64_rem(ns, NSEC_PER_USEC, &fraction);

	seq_printf(m, " %*llu.%03u", width - 4, us, fraction);
}
