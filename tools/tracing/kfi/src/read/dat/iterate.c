// SPDX-License-Identifier: GPL-2.0
/*
 * Reading a trace.dat with libtracecmd.
 *
 * The library keeps all that has been read: the pages of a plain file stay
 * mapped, and up to version 1.3 the chunks of a compressed one are never freed.
 * Past 2 GiB on one CPU each page takes a mapping, of which a process has 65530.
 * So a large file is read in stretches, each through a handle of its own.
 *
 * The first reading of an instance begins with a survey of it; see survey.c.
 */
#include <errno.h>

#include "read/dat/library.h"

#define BATCH_BYTES	(48UL * 1024 * 1024)

/* The largest sub-buffer that the kernel offers */
#define RECORD_SIZE_MAX	(1024 * 1024)

/**
 * struct position - the last record of a CPU that has been read
 * @cpu: the library's number for it, which may leave out those with no data
 * @number: its real one
 * @progress: where its records were
 * @time: its stamp
 * @out_of_memory: the library had no memory for the record after it
 */
struct position {
	int			cpu;
	int			number;
	struct dat_progress	progress;
	uint64_t		time;
	bool			out_of_memory;
};

struct first_record {
	struct tep_record	*record;
	int			cpu;
};

static void pass_on(struct dat *dat, const struct tep_record *record)
{
	if (record->missed_events) {
		const struct gap gap = {
			dat->instance, record->ts,
			record->missed_events > 0 ? record->missed_events : 0, record->cpu
		};

		emit_gap(dat->trace, &gap);
	}
	dat_take_record(dat, record);
}

static void take_whole_record(struct reading *reading, const struct tep_record *record, int cpu)
{
	/* It has looked ahead by one, and takes a failure for the end. */
	const bool out_of_memory = errno == ENOMEM;
	struct position *pos = map_get(&reading->positions, cpu, 0) ?:
			       map_get_or_make(&reading->positions, cpu, 0, sizeof(*pos));
	struct dat *dat = &reading->dat;

	if (dat->trace->names.is_prescanning)
		dat_prescan_record(dat, record);
	else
		pass_on(dat, record);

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
	/* A size that leads out of the file's pages is the library's fault too. */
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

/* The library can go back only by reading each CPU's first record, which it then leaves out. */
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

/* If a new handle cannot go on from here, the old one does. */
static void reopen(struct reading *reading, struct dat_file *file, int index)
{
	char *mappings __free(free) = list_mappings();
	struct dat_file other;

	reading->is_positioned = false;
	dat_open(&other, file->fd);
	reading->handle = handle_of(&other, index);
	if (reading->handle && guard_run(seek_to_positions, reading) && reading->is_positioned) {
		dat_close(file);
		/* Closing leaves them. */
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

/* To open a small file again would take longer than to read it, for its symbols and formats. */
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
