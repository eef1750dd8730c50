// SPDX-License-Identifier: GPL-2.0
/*
 * Letting a reader of "trace" reach the end, although reading it makes new records.
 *
 * With vfs_read() hooked, each read leaves one more to read. So a reader gets
 * as many records as there were when it opened the file.
 *
 * With everything hooked, printing one record makes dozens, and the writers
 * overtake the reader. Records are then being lost anyway, so recording is
 * paused until the reader is done.
 */
#include <linux/slab.h>

#include "files.h"

/**
 * struct kfi_reader - an iterator's private data, if it has any
 * @records: how many records to show
 * @paused: the buffer that this reader has paused, or NULL
 */
struct kfi_reader {
	unsigned long		records;
	struct trace_buffer	*paused;
};

void kfi_reader_open(struct trace_iterator *iter)
{
	struct kfi_reader *reader;

	/* A dump and kdb come here too, and must not sleep. */
	iter->private = NULL;
	if (irqs_disabled() || !iter->array_buffer->buffer)
		return;

	scoped_guard(mutex, &kfi_lock) {
		struct kfi_engine *engine = &iter->tr->kfi->engine;

		kfi_settle(iter->tr->kfi);
		if (kfi_clocks_differ(engine) && !iter->tr->clock_id)
			kfi_counts_unhide_records(engine);
	}

	reader = kzalloc(sizeof(*reader), GFP_KERNEL);
	if (!reader)
		return;

	reader->records = kfi_records_to_read(iter);
	iter->private = reader;
}

enum print_line_t kfi_reader_line(struct trace_iterator *iter)
{
	struct kfi_reader *reader = iter->private;

	if (!reader)
		return TRACE_TYPE_UNHANDLED;

	if (iter->lost_events) {
		if (!reader->paused) {
			reader->paused = iter->array_buffer->buffer;
			ring_buffer_record_disable(reader->paused);
		}
		/* The reader's page is now the newest. Go on from the oldest instead. */
		tracing_iter_reset(iter, iter->cpu);
		return TRACE_TYPE_HANDLED;
	}

	return kfi_end_listing_at(iter, reader->records);
}

void kfi_reader_close(struct trace_iterator *iter)
{
	struct kfi_reader *reader = iter->private;

	if (reader && reader->paused)
		ring_buffer_record_enable(reader->paused);
	kfree(reader);
	iter->private = NULL;
}
