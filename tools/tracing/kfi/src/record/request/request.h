/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The request: all that the user has asked to record. "kfi record" and "kptrace"
 * each fill one in from their command line, and the recorder only reads it.
 */
#ifndef KFI_RECORD_REQUEST_H
#define KFI_RECORD_REQUEST_H

#include <sys/types.h>

#include "util/util.h"

#define KPTRACE_CONF	SYSCONFDIR "/kptrace.conf"

/*
 * The kptrace sets for points that come from the command line. They are not put in
 * the set "user", since switching that on would arm points that a config left off.
 */
#define OPTIONS_SET	"options"
#define ATTACH_SET	"attach"

/* The commands that record. Each has its own instance, so one of each can run at a time. */
enum record_front {
	FRONT_RECORD,
	FRONT_KPTRACE,
	FRONTS
};

/**
 * struct tracer_request - what is asked of the kfi tracer or of kptrace
 * @on: record with this tracer
 * @config: the user's config file, or NULL
 * @statements: lines that the options add to that config, or NULL
 */
struct tracer_request {
	bool		on;
	const char	*config;
	char		*statements;
};

/**
 * struct record_request - what to record
 * @front: the command that asks
 * @options: the options of "kfi record" as they were given, for a kernel that lacks a tracer
 * @kfi: the settings of the kfi tracer
 * @notrace: patterns of functions that the kfi tracer must not hook
 * @no_dropped: do not count the calls under mintime
 * @errors: with --failed, each of its errors after a blank; else NULL
 * @kptrace: the settings of kptrace
 * @kptrace_defaults: without a config file, start from the installed kptrace.conf
 * @returns: points in programs that come from the command line also log returns
 * @watches: the watches for ksym_tracer, as the user wrote them
 * @debug_files: the files with the types of @watches, and of results and arguments
 * @events: ordinary trace events to enable
 * @no_sched: do not enable sched_switch and sched_waking beside the kfi tracer
 * @all_tasks: trace the whole system
 * @pids: record until these processes have exited; unless @all_tasks, trace only them
 * @pid_count: the number of @pids
 * @command: the command to run, up to a NULL; or NULL
 * @output: the file to write
 * @buffer_kb: the size of each CPU's buffer; 0 lets the recorder choose
 * @flight_recorder: keep the newest records in the buffer, and save them at the end
 * @ignores_freeze: keep recording when a tracer or the user switches the buffer off
 * @suggests_reader: at the end, name a command that reads the trace
 * @dry_run: list what would be armed, and record nothing
 * @dry_run_file: a file of tracefs that a dry run prints instead of that list, or NULL
 */
struct record_request {
	enum record_front	front;
	struct option_uses	options;
	struct tracer_request	kfi;
	struct words		notrace;
	bool			no_dropped;
	char			*errors;
	struct tracer_request	kptrace;
	bool			kptrace_defaults;
	bool			returns;
	struct words		watches;
	struct words		debug_files;
	struct words		events;
	bool			no_sched;
	bool			all_tasks;
	pid_t			*pids;
	size_t			pid_count;
	char			**command;
	const char		*output;
	uint64_t		buffer_kb;
	bool			flight_recorder;
	bool			ignores_freeze;
	bool			suggests_reader;
	bool			dry_run;
	const char		*dry_run_file;
};

/**
 * struct statement - the target of an option that stands for a line of a config
 * @text: the statements so far, which get one more line; points to NULL at first
 * @before: the words before the option's value
 * @after: the words after the value, each with a blank in front
 * @seen: is set when the option is given; may be NULL
 */
struct statement {
	char		**text;
	const char	*before;
	const char	*after;
	bool		*seen;
};

static inline bool follows_some_tasks(const struct record_request *request)
{
	return !request->all_tasks && (request->command || request->pid_count);
}

/* request.c */
const char *take_pid(void *target, const char *value);
const char *program_point_mode(const struct record_request *request, bool stack);
void record_request_free(struct record_request *request);

/* statements.c. Each is an option_fn for a struct statement, named for the value that it takes. */
const char *state_nothing(void *target, const char *value);
const char *state_name(void *target, const char *value);
const char *state_names(void *target, const char *value);
const char *state_number(void *target, const char *value);
const char *state_user(void *target, const char *value);
const char *state_time(void *target, const char *value);
const char *state_moment(void *target, const char *value);
const char *state_name_and_time(void *target, const char *value);
const char *state_peg(void *target, const char *value);
const char *state_arg_test(void *target, const char *value);
const char *state_sets(void *target, const char *value);
const char *take_errors(void *target, const char *value);	/* for @errors above */

#endif
