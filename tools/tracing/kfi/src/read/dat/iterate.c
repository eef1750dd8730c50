// SPDX-License-Identifier: GPL-2.0
/*
 * Iterating over the records of one instance, in bounded memory.
 *
 * libtracecmd holds on to the data that it has read:
 *
 *  - 1.3.0 to 1.5.5 never unmap the pages of a version 6 file.
 *  - 1.3.0 to 1.5.0 leak the chunks of a compressed file. Commit 1571b67c3ca2
 *    ("libtracecmd: Fix free_zpage() offset") fixed that in 1.5.1.
 *  - 1.3.0 to 1.5.5 keep the size of a mapping in an int. With 2 GiB or more on one
 *    CPU that overflows, and each page gets a mapping of its own. By default a
 *    process may have only 65530.
 *
 * So a large file is read in batches, each through a new handle.
 */
#include <errno.h>

#include "read/dat/library.h"

#define BATCH_BYTES	(48UL * 1024 * 1024)

/* The largest sub-buffer that the kernel offers */
#define RECORD_SIZE_MAX	(1024 * 1024)

/**
 * struct position - how far one CPU has been read
 * @cpu: the library's index for the CPU; the indices may skip CPUs that have no data
 * @number: the CPU's real number
 * @progress: the offsets of its records so far
 * @time: the timestamp of its last record
 * @out_of_memory: the library had no memory for the next record
 */
struct position {
	int			cpu;
	int			number;
	struct dat_progress	progress;
	uint64_t		time;
	bool			out_of_memory;
};

/* The first record of a CPU, which a rewind has read and which is still to be passed on */
struct first_record {
	struct tep_record	*record;
	int			cpu;
};

static void take_whole_record(struct reading *reading, const struct tep_record *record, int cpu)
{
	/* The library takes a failed mapping for the end of the data. Only errno shows it. */
	const bool out_of_memory = errno == ENOMEM;
	struct position *pos = map_get(&reading->positions, cpu, 0) ?:
			       map_get_or_make(&reading->positions, cpu, 0, sizeof(*pos));

	dat_take_record(&reading->dat, record);

	if (!pos->progress.pages)
		*pos = (struct position){
			.cpu = cpu,
			.number = record->cpu,
			.progress = { record->offset, record->offset, 1 },
		};
	reading->bytes += excess(record->offset, pos->progress.last);
	pos->progress.pages += (record->offset ^ pos->progress.last) >= reading->page;
	pos->progress.last = record->offset;
	pos->time = record->ts;
	pos->out_of_memory = out_of_memory;
	reading->last = record->data;
	errno = 0;
}

static void take_any_record(struct reading *reading, const struct tep_record *record, int cpu)
{
	if (record->size < 0 || record->size > RECORD_SIZE_MAX) {
		emit_damage(reading->dat.trace, "the file is damaged");
		return;
	}
	/*
	 * Touch the record's last byte while still guarded, since a bad size may point
	 * outside the file.
	 */
	if (record->size)
		__atomic_load_n((const char *)record->data + record->size - 1, __ATOMIC_RELAXED);

	guard_set_in_library(false);
	take_whole_record(reading, record, cpu);
	guard_set_in_library(true);
}

static void take_firsts_until(struct reading *reading, uint64_t time)
{
	while (reading->first_count &&
	       reading->firsts[reading->first_count - 1].record->ts <= time) {
		const struct first_record *first = &reading->firsts[--reading->first_count];

		take_any_record(reading, first->record, first->cpu);
		tracecmd_free_record(first->record);
	}
}

static int take_record(struct tracecmd_input *handle, struct tep_record *record, int cpu,
		       void *data)
{
	struct reading *reading = data;

	(void)handle;
	take_firsts_until(reading, record->ts);
	take_any_record(reading, record, cpu);
	return reading->bytes < BATCH_BYTES ? 0 : -1;
}

static void read_batch(void *data)
{
	struct reading *reading = data;

	reading->bytes = 0;
	reading->batches++;
	errno = 0;
	tracecmd_iterate_events(reading->handle, NULL, 0, take_record, reading);
	take_firsts_until(reading, UINT64_MAX);
}

static int by_falling_time(const void *a, const void *b)
{
	const struct first_record *first = a, *second = b;

	return descending(first->record->ts, second->record->ts) ?:
	       descending(first->cpu, second->cpu);
}

/*
 * Rewind the handle. libtracecmd before 1.5.0 has no tracecmd_iterate_reset(), and
 * can go back only by reading each CPU's first record. The iterator then skips
 * those records, so they are kept here and passed on at their time.
 */
static void rewind_handle(void *data)
{
	struct reading *reading = data;
	void **positions = map_values(&reading->positions);

	reading->firsts = must_have(calloc(reading->positions.count + 1, sizeof(*reading->firsts)));
	reading->is_positioned = true;
	for (size_t i = 0; positions[i]; i++) {
		const struct position *pos = positions[i];
		struct tep_record *record = tracecmd_read_cpu_first(reading->handle, pos->cpu);

		reading->is_positioned &= record && record->offset == pos->progress.first;
		if (record)
			reading->firsts[reading->first_count++] =
				(struct first_record){ record, pos->cpu };
	}
	qsort(reading->firsts, reading->first_count, sizeof(*reading->firsts), by_falling_time);
	free(positions);
}

static void drop_firsts(void *data)
{
	struct reading *reading = data;

	while (reading->first_count)
		tracecmd_free_record(reading->firsts[--reading->first_count].record);
}

static void seek_to_positions(void *data)
{
	struct reading *reading = data;
	void **positions = map_values(&reading->positions);

	reading->is_positioned = true;
	for (size_t i = 0; positions[i]; i++) {
		const struct position *pos = positions[i];
		struct tep_record *record =
			tracecmd_read_at(reading->handle, pos->progress.last, NULL);

		reading->is_positioned &= record && record->cpu == pos->number &&
					  record->ts == pos->time &&
					  record->offset == pos->progress.last;
		tracecmd_free_record(record);
	}
	free(positions);
}

/* Switch to a new handle at the same positions. If that fails, keep the old handle. */
static void reopen(struct reading *reading, struct dat_file *file, int index)
{
	char *mappings __free(free) = list_mappings();
	struct dat_file other;

	reading->is_positioned = false;
	dat_open(&other, file->fd);
	reading->handle = handle_of(&other, index);
	if (reading->handle && guard_run(seek_to_positions, reading) && reading->is_positioned) {
		dat_close(file);
		/* Closing the handle does not unmap its pages; see mappings.c. */
		unmap_file_of(mappings, reading->last);
		*file = other;
	} else {
		dat_close(&other);
		reading->handle = handle_of(file, index);
	}
}

static void check_extent(const struct reading *reading, const struct dat_index *extents,
			 const struct dat_extent *extent, void **positions)
{
	struct dat_progress progress = {};

	for (size_t i = 0; positions[i]; i++) {
		const struct position *pos = positions[i];

		if (pos->number == extent->cpu)
			progress = pos->progress;
	}
	if (!dat_is_read_whole(extents, extent, &progress))
		emit_damage(reading->dat.trace, "the data of CPU %d is damaged", extent->cpu);
}

void dat_check_ends(const struct reading *reading, const struct dat_index *extents, int index)
{
	void **positions __free(free) = map_values(&reading->positions);

	for (size_t i = 0; positions[i]; i++) {
		if (((const struct position *)positions[i])->out_of_memory)
			emit_damage(reading->dat.trace, "there is no memory to map the rest");
	}
	for (size_t i = 0; i < extents->count; i++) {
		if (extents->extents[i].instance == index)
			check_extent(reading, extents, &extents->extents[i], positions);
	}
}

void dat_read_all(struct reading *reading, struct dat_file *file, int index)
{
	for (;;) {
		if (!guard_run(read_batch, reading))
			emit_damage(reading->dat.trace, "the file is damaged");
		if (reading->bytes < BATCH_BYTES)
			break;
		reopen(reading, file, index);
	}
}

/*
 * Go back to the start. A small file is rewound and not opened again, since parsing
 * its symbols and formats takes longer than reading its records.
 */
void dat_rewind(struct reading *reading, struct dat_file *file, int index)
{
	if (reading->batches > 1 || !guard_run(rewind_handle, reading) || !reading->is_positioned) {
		guard_run(drop_firsts, reading);
		reading->first_count = 0;
		map_free(&reading->positions, free);
		reopen(reading, file, index);
		if (!reading->is_positioned)
			die("cannot read %s a second time", reading->dat.trace->facts.path);
	}
	map_free(&reading->positions, free);
}
