/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_RECORDER_OPTIONS_H
#define KFI_RECORDER_OPTIONS_H

#include "util/options.h"

/* The set of the points that options name. "user" would wake those that a config has left off. */
#define OPTIONS_SET	"options"

/**
 * struct tracer_options - what the command line says of kfi or of kptrace
 * @on: record with it
 * @config: the file given, or NULL
 * @statements: what the options add, or NULL
 */
struct tracer_options {
	bool		on;
	const char	*config;
	char		*statements;
};

/**
 * struct record_options - the command line of kfi record
 * @kfi: that tracer
 * @kptrace: that tracer
 * @kptrace_defaults: begin with the installed kptrace.conf
 * @notrace: functions to leave unhooked
 * @watches: as given
 * @debug_files: the DWARF for those
 * @events: ordinary trace events
 * @no_sched: leave sched_switch out
 * @all_tasks: follow the whole system
 * @pids: follow these processes; each is a valid number
 * @command: what to run, up to a NULL; or NULL
 * @output: the file to write
 * @buffer_kb: for each CPU; 0 leaves it to us
 * @flight_recorder: save nothing until the end
 * @dry_run: list what is armed, and record nothing
 */
struct record_options {
	struct tracer_options	kfi;
	struct tracer_options	kptrace;
	bool			kptrace_defaults;
	struct words		notrace;
	struct words		watches;
	struct words		debug_files;
	struct words		events;
	bool			no_sched;
	bool			all_tasks;
	struct words		pids;
	char			**command;
	const char		*output;
	uint64_t		buffer_kb;
	bool			flight_recorder;
	bool			dry_run;
};

void record_parse_options(int argc, char **argv, struct record_options *options);
void record_free_options(struct record_options *options);

static inline bool follows_some_tasks(const struct record_options *options)
{
	return !options->all_tasks && (options->command || options->pids.count);
}

#endif
