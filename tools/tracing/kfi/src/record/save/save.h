/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Saving a trace buffer as a trace.dat.
 *
 *   ring buffer --drain.c or peek.c--> directory of parts --output.c--> trace.dat
 *
 * save.c chooses between the two ways to get the pages, adds the event formats
 * and the symbols, and decides what to drop when the disk is full.
 */
#ifndef KFI_RECORD_SAVE_H
#define KFI_RECORD_SAVE_H

#include "parts/parts.h"
#include "record/tracefs/tracefs.h"
#include "types/types.h"

#define DEFAULT_TRACE	"trace.dat"

/**
 * struct output - a trace.dat that is being written
 * @path: its final name, absolute and with links resolved. It is NULL once the trace
 *	has been finished, discarded, or left for "kfi recover".
 * @parts: the pieces that have been written so far
 * @notes: sentences about what the trace lacks, which are stored in the trace
 * @labels: the labels of the watches, which are stored too. A back end calls labels_add()
 *	on them, at the latest in its configure(), so that "kfi recover" has them.
 */
struct output {
	char		*path;
	struct parts	parts;
	struct words	notes;
	struct labels	labels;
};

/**
 * struct save - the state of saving one buffer
 * @instance: the buffer
 * @output: the trace
 * @drain: takes the records out as they arrive; NULL if they stay until the end
 * @peek: maps the buffer at the end instead, or NULL
 * @types: the sources of the prototypes that go into the trace, or NULL if none do
 * @margin: the bytes of disk space that are left to other programs while recording
 * @error: the errno for which some records were not saved, or 0
 * @records: the number of records saved, which is valid after save_rest()
 */
struct save {
	struct instance	*instance;
	struct output	*output;
	struct drain	*drain;
	struct peek	*peek;
	struct types	*types;
	uint64_t	margin;
	int		error;
	uint64_t	records;
};

/**
 * struct losses - the records that the buffer and the tracers know to be missing
 * @counts: the buffer's own counts
 * @refused: the records that the tracers could not write
 * @in_trace: how many of @refused a tracer has itself reported in the trace
 * @is_flight_recorder: the buffer is meant to overwrite old records
 */
struct losses {
	struct buffer_counts	counts;
	uint64_t		refused;
	uint64_t		in_trace;
	bool			is_flight_recorder;
};

/* output.c */
char *output_target(const char *path);
void output_begin(struct output *output, const char *path);
bool output_adopt(struct output *output, const char *directory);
__printf(2, 3) void output_note(struct output *output, const char *text, ...);
bool output_cut(struct output *output);
bool output_finish(struct output *output, bool flush);
bool output_recover(struct output *output);
void output_discard(struct output *output);
void output_close(struct output *output);
void say_written(uint64_t records, const char *path, const char *reader);

/* save.c */
void save_begin(struct save *save, const char *events);
void save_symbols_early(struct save *save);
void save_start_draining(struct save *save);
bool save_wait(struct save *save, int wake_fd, int timeout_ms);
bool save_rest(struct save *save);
bool save_all_or_nothing(struct save *save);
void save_warn(const struct save *save);
void save_end(struct save *save, bool consume);

/* prototypes.c */
void save_open_types(struct save *save, const struct words *debug_files, bool has_points);

/* losses.c */
void losses_add_run(struct losses *losses, const char *status);
void losses_report(const struct losses *losses, const char *advice, struct output *output);

#endif
