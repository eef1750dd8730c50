/* SPDX-License-Identifier: GPL-2.0 */
/* The recorder, as its commands see it. "kfi record" and "kptrace" each fill in a request. */
#ifndef KFI_REQUEST_H
#define KFI_REQUEST_H

#include "util/options.h"

#define KPTRACE_CONF	SYSCONFDIR "/kptrace.conf"

/* The sets of the points that options name. "user" would wake those that a config has left off. */
#define OPTIONS_SET	"options"
#define ATTACH_SET	"attach"

/* Each has an instance of its own, so one of each can record at a time. */
enum record_front {
	FRONT_RECORD,
	FRONT_KPTRACE,
	FRONTS
};

/**
 * struct tracer_request - what is asked of kfi or of kptrace
 * @on: record with it
 * @config: the file given, or NULL
 * @statements: what the options add, or NULL
 */
struct tracer_request {
	bool		on;
	const char	*config;
	char		*statements;
};

/**
 * struct record_request - what to record
 * @front: the command that asks
 * @kfi: that tracer
 * @kptrace: that tracer
 * @kptrace_defaults: with no config file, begin with the installed kptrace.conf
 * @returns: the options' points in programs log returns too
 * @notrace: functions to leave unhooked
 * @watches: as given
 * @debug_files: the DWARF for those
 * @events: ordinary trace events
 * @no_sched: leave sched_switch out
 * @all_tasks: follow the whole system
 * @pids: record until these processes have exited, and follow them unless
 *	@all_tasks; each is a valid number
 * @command: what to run, up to a NULL; or NULL
 * @output: the file to write
 * @buffer_kb: for each CPU; 0 leaves it to the recorder
 * @flight_recorder: save nothing until the end
 * @dry_run: list what is armed, and record nothing
 */
struct record_request {
	enum record_front	front;
	struct tracer_request	kfi;
	struct tracer_request	kptrace;
	bool			kptrace_defaults;
	bool			returns;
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

int record_run(const struct record_request *request);
void record_request_free(struct record_request *request);

static inline bool follows_some_tasks(const struct record_request *request)
{
	return !request->all_tasks && (request->command || request->pids.count);
}

/*
 * The last word of a point in a program. To see a return, uprobes replaces the
 * return address, which crashes a program that throws or moves its stack.
 */
static inline const char *program_point_mode(const struct record_request *request, bool stack)
{
	if (request->returns)
		return stack ? "yes" : "no";
	return stack ? "entry+stack" : "entry";
}

#endif
