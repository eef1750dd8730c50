// SPDX-License-Identifier: GPL-2.0
/*
 * Reading a trace.dat with libtracecmd.
 *
 * The library keeps all that has been read: the pages of a plain file stay
 * mapped, and up to version 1.3 the chunks of a compressed one are never freed.
 * So a large file is read in stretches, each through a handle of its own.
 */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "trace/dat.h"
#include "trace/guard.h"
#include "util/file.h"
#include "util/text.h"

#define STRETCH_BYTES	(48UL * 1024 * 1024)

/* The largest sub-buffer that the kernel offers */
#define RECORD_SIZE_MAX	(1024 * 1024)

/* The last record of a CPU that has been read */
struct place {
	int		cpu;
	uint64_t	offset;
	uint64_t	time;
	void		*data;
};

/**
 * struct reading - of one instance
 * @dat: what the records need
 * @handle: that of this stretch
 * @places: by CPU
 * @bytes: those of the records in this stretch
 * @is_in_place: a new handle has been brought to @places
 */
struct reading {
	struct dat		dat;
	struct tracecmd_input	*handle;
	struct map		places;
	uint64_t		bytes;
	bool			is_in_place;
};

static void take_whole_record(struct reading *reading, const struct tep_record *record, int cpu)
{
	struct place *place = map_get(&reading->places, cpu, 0) ?:
			      map_get_or_make(&reading->places, cpu, 0, sizeof(*place));
	struct dat *dat = &reading->dat;

	if (record->missed_events) {
		const struct gap gap = {
			dat->instance, record->ts,
			record->missed_events > 0 ? record->missed_events : 0, cpu
		};

		emit_gap(dat->trace, &gap);
	}
	dat_take_record(dat, record);
	*place = (struct place){ cpu, record->offset, record->ts, record->data };
	reading->bytes += record->size;
}

static int take_record(struct tracecmd_input *handle, struct tep_record *record, int cpu,
		       void *data)
{
	struct reading *reading = data;

	(void)handle;
	if (record->size < 0 || record->size > RECORD_SIZE_MAX) {
		emit_damage(reading->dat.trace, "the file is damaged");
		return 0;
	}
	/* A size that leads out of the file's pages is the library's fault too. */
	if (record->size)
		__atomic_load_n((const char *)record->data + record->size - 1, __ATOMIC_RELAXED);

	guard_set_in_library(false);
	take_whole_record(reading, record, cpu);
	guard_set_in_library(true);
	return reading->bytes < STRETCH_BYTES ? 0 : -1;
}

static void read_stretch(void *data)
{
	struct reading *reading = data;

	reading->bytes = 0;
	tracecmd_iterate_events(reading->handle, NULL, 0, take_record, reading);
}

static void go_to_places(void *data)
{
	struct reading *reading = data;
	void **places = map_values(&reading->places);

	reading->is_in_place = true;
	for (size_t i = 0; places[i]; i++) {
		const struct place *place = places[i];
		struct tep_record *record = tracecmd_read_at(reading->handle, place->offset, NULL);

		reading->is_in_place &= record && record->cpu == place->cpu &&
					record->ts == place->time &&
					record->offset == place->offset;
		tracecmd_free_record(record);
	}
	free(places);
}

/* Closing leaves these mapped. A read-only mapping of a file loses nothing with its pages. */
static void drop_pages(const struct reading *reading)
{
	char *maps __free(free) = read_file("/proc/self/maps", SIZE_MAX, NULL);
	void **places __free(free) = map_values(&reading->places);

	for (char *rest = maps, *line; (line = strsep(&rest, "\n"));) {
		uintptr_t start = strtoull(line, &line, 16);
		uintptr_t size = *line ? strtoull(line + 1, &line, 16) - start : 0;

		if (!skip_prefix(line, " r--") || !strchr(line, '/'))
			continue;
		for (size_t i = 0; places[i]; i++) {
			char *data = ((struct place *)places[i])->data;

			if ((uintptr_t)data - start < size)
				madvise(data - ((uintptr_t)data - start), size, MADV_DONTNEED);
		}
	}
}

/* An @index of -1 is the top level. */
static struct tracecmd_input *handle_of(const struct dat_file *file, int index)
{
	return index < 0 ? file->top : index < file->count ? file->instances[index] : NULL;
}

/* If a new handle cannot go on from here, the old one does. */
static void renew(struct reading *reading, struct dat_file *file, int index)
{
	struct dat_file other;

	drop_pages(reading);
	dat_open(&other, file->fd);
	reading->handle = handle_of(&other, index);
	if (reading->handle && guard_run(go_to_places, reading) && reading->is_in_place) {
		dat_close(file);
		*file = other;
	} else {
		dat_close(&other);
		reading->handle = handle_of(file, index);
	}
}

static void read_instance(struct trace *trace, struct dat_file *file, int index)
{
	const char *name = index < 0 ? "" : tracecmd_buffer_instance_name(file->top, index);
	struct reading reading = { .handle = handle_of(file, index) };
	struct dat *dat = &reading.dat;

	if (!reading.handle || !emit_wants(trace, names_text(&trace->names, name)))
		return;
	*dat = (struct dat){
		.trace = trace,
		.tep = tracecmd_get_tep(reading.handle),
		.instance = names_text(&trace->names, name),
		.graph = { .trace = trace },
	};
	dat->swap = tep_is_file_bigendian(dat->tep) != !!tep_is_bigendian();
	tep_ref(dat->tep);

	for (;;) {
		if (!guard_run(read_stretch, &reading))
			emit_damage(trace, "the file is damaged");
		if (reading.bytes < STRETCH_BYTES)
			break;
		renew(&reading, file, index);
	}
	graph_finish(&dat->graph);

	tep_free(dat->tep);
	map_free(&reading.places, free);
	map_free(&dat->layouts, free);
	map_free(&dat->sites, NULL);
	free(dat->modules);
}

/* Returns the descriptor of a mended copy, or -1. */
static int open_what_is_left(struct dat_file *file, struct trace *trace)
{
	bool renumbered = false;
	int mended = dat_mend(trace, &renumbered);

	if (mended >= 0) {
		emit_damage(trace, "the file is truncated%s",
			    renumbered ? ", so its CPUs are numbered as they come" : "");
		dat_close(file);
		dat_open(file, mended);
	}
	emit_damage(trace, "the file is truncated or damaged, or libtracecmd lacks its kind");
	return mended;
}

void dat_read(struct trace *trace)
{
	struct dat_file file = {};
	int mended = -1;

	if (dat_is_cut_v6(trace) || !dat_open(&file, trace->fd))
		mended = open_what_is_left(&file, trace);
	for (int index = -1; index < file.count; index++)
		read_instance(trace, &file, index);

	dat_close(&file);
	if (mended >= 0)
		close(mended);
}
