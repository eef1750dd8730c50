// SPDX-License-Identifier: GPL-2.0
/*
 * The reader of trace.dat.
 *
 * libtracecmd reads the file, and decode/ turns each record into a call or an
 * event. The other files here work around the library, and no other directory calls
 * it:
 *
 *   iterate.c, mappings.c   its memory grows with the file, and it cannot rewind
 *   guard.c                 it can crash on a damaged file
 *   file.c                  it prints on standard output
 *   repair.c                it refuses a truncated file
 *   damage.c                it does not report damaged data
 *   index.c                 it does not say where the data of each CPU is
 *   pages.c                 it is slow, and our own files need little of it
 *
 * Each file names the versions that need it. Those are from the library's source in
 * releases 1.3.0 to 1.5.5; a later release may need less.
 */
#include "read/dat/dat.h"
#include "read/dat/library.h"

/* A prescan, if the records need one, and then the real reading */
static void read_records(struct reading *reading, struct dat_file *file,
			 const struct dat_index *extents, int index)
{
	struct dat *dat = &reading->dat;
	struct names *names = &dat->trace->names;
	const bool is_plain = dat_has_plain_pages(dat, extents);

	if (!names->is_prescanned && dat_needs_prescan(dat)) {
		names->is_prescanning = true;
		if (is_plain) {
			dat_read_pages(dat, extents, index);
		} else {
			dat_read_all(reading, file, index);
			dat_rewind(reading, file, index);
		}
		names->is_prescanning = false;
		tasks_end_prescan(&names->tasks);
	}

	if (is_plain) {
		dat_read_pages(dat, extents, index);
	} else {
		dat_read_all(reading, file, index);
		dat_check_ends(reading, extents, index);
	}
}

static uint64_t page_of(const struct dat_index *extents, int index)
{
	for (size_t i = 0; i < extents->count; i++) {
		if (extents->extents[i].instance == index)
			return extents->extents[i].page;
	}
	return extents->page;
}

static void read_instance(struct trace *trace, struct dat_file *file,
			  const struct dat_index *extents, int index)
{
	const char *name = index < 0 ? "" : tracecmd_buffer_instance_name(file->top, index);
	struct reading reading = {
		.handle = handle_of(file, index),
		.page = page_of(extents, index),
	};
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
	dat_load_symbols(dat);

	read_records(&reading, file, extents, index);
	graph_finish(&dat->graph);

	tep_free(dat->tep);
	map_free(&reading.positions, free);
	map_free(&dat->layouts, free);
	map_free(&dat->sites, NULL);
	free(dat->ranges);
	free(reading.firsts);
}

/* Open a repaired copy of a file that the library refuses. Returns its descriptor, or -1. */
static int open_repaired(struct dat_file *file, struct trace *trace)
{
	bool renumbered = false;
	int repaired = dat_repair(trace, &renumbered);

	if (repaired >= 0) {
		emit_damage(trace, "the file is truncated%s",
			    renumbered ? ", so its CPUs are numbered as they come" : "");
	} else {
		repaired = dat_without_bad_extents(trace->fd);
		if (repaired >= 0)
			emit_damage(trace, "the data of a CPU is damaged from its start");
	}
	if (repaired >= 0) {
		dat_close(file);
		dat_open(file, repaired);
	}
	emit_damage(trace, "the file is truncated or damaged, or libtracecmd lacks its kind");
	return repaired;
}

static void dat_read(struct trace *trace)
{
	struct dat_file file = {};
	struct dat_index extents;
	int repaired = -1;

	/* libtracecmd 1.3.0 to 1.5.5 keep the size of a file in a size_t. */
	if (trace->size != (size_t)trace->size)
		die("%s has 4 GiB or more, which only a 64-bit libtracecmd can read",
		    trace->facts.path);
	if (dat_is_cut_v6(trace) || !dat_open(&file, trace->fd))
		repaired = open_repaired(&file, trace);
	dat_index_load(&extents, file.fd);
	for (int index = -1; index < file.count; index++)
		read_instance(trace, &file, &extents, index);
	trace->names.is_prescanned = true;

	free(extents.extents);
	dat_close(&file);
	if (repaired >= 0)
		close(repaired);
}

static void dat_identify(struct trace *trace)
{
	trace->facts.format = FORMAT_DAT;
	trace->facts.format_name = "trace.dat";
}

const struct reader dat_reader = {
	.magic = DAT_MAGIC,
	.open = dat_identify,
	.read = dat_read,
};
