/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that the program knows about each tracer.
 *
 * kfi.c, graph.c, kptrace.c and ksym.c are the recorder's back ends. The recorder
 * reaches them only through the table in backends.c, and they never call the recorder.
 * A process records once, so each back end keeps its state in static variables. The
 * other files read a tracer's files in tracefs, also for commands that do not record.
 */
#ifndef KFI_RECORD_BACKENDS_H
#define KFI_RECORD_BACKENDS_H

#include "record/request/request.h"
#include "record/save/save.h"

#define KFI_CONFIG	"kfi/config"
#define KFI_CONTROL	"kfi/control"
#define KFI_STATUS	"kfi/status"

#define KPTRACE_CONFIG	"kptrace/config"
#define KPTRACE_POINTS	"kptrace/points"
#define KPTRACE_STATUS	"kptrace/status"

#define WATCH_FILTER	"ksym_trace_filter"
#define WATCH_COUNTS	"ksym_trace_stat"

#define BACKENDS_MAX	4

/**
 * struct recording - what the recorder and its back ends share
 * @request: what the user has asked for
 * @instance: the buffer that is recorded
 * @output: the trace that is written
 * @reader: set by a back end, to suggest another command than its usual one
 * @is_busy: set by a back end that expects a great many records, for a larger buffer
 * @stays_in_buffer: save nothing until the end; a back end may set this
 * @marks_itself: set by a back end if the trace will have context switches to the
 *	recorder, which must then write a marker that identifies its task
 * @has_seen_exit: only a command is followed, and it has exited; set for the stop() callback
 */
struct recording {
	const struct record_request	*request;
	struct instance			*instance;
	struct output			*output;
	const char			*reader;
	bool				is_busy;
	bool				stays_in_buffer;
	bool				marks_itself;
	bool				has_seen_exit;
};

/**
 * struct backend - one tracer's share of a recording
 * @tracer: the tracer's name in current_tracer
 * @events: the events that carry its records when it is not the current tracer; NULL if
 *	it always is
 * @reader: the command to suggest for reading the trace
 * @advice: what the user can try if records are lost
 * @ignores_pid_filter: the pid filters apply only to @events, and not to the tracer. It is
 *	meant to record all tasks, so only --pid is a reason to use @events instead.
 * @is_slow_to_select: selecting the tracer patches functions, which takes a while
 * @is_wanted: return whether the request needs this tracer
 * @prepare: check that the tracer exists and read the user's files; change nothing
 * @claim: optional; push the undo steps for what it will change outside the instance
 * @configure: write the tracer's settings, which arms nothing yet
 * @check: optional; once the tracer is armed, die or warn if it is not as requested
 * @start: optional, for the first back end; called once the buffer is switched on
 * @has_ended: optional, for the first back end; return whether the tracer has
 *	finished although the buffer is still on
 * @stop: optional, for the first back end; called before the buffer is switched off
 * @flush: optional; log what is still to be logged, before any back end is stopped
 * @account: with the buffer off, report what the tracer missed, and add to @losses
 * @list_hooks: optional, for the first back end in a dry run; list the functions that
 *	it would hook. No event is enabled yet, and it selects its tracer if it must.
 * @list: optional; in a dry run, list what is armed
 * @repair: optional; undo the changes of a recorder that was killed with its guard.
 *	@owner is the name of that recorder's instance.
 */
struct backend {
	const char	*tracer;
	const char	*events;
	const char	*reader;
	const char	*advice;
	bool		ignores_pid_filter;
	bool		is_slow_to_select;
	bool		(*is_wanted)(const struct record_request *request);
	void		(*prepare)(struct recording *recording);
	void		(*claim)(void);
	void		(*configure)(struct recording *recording);
	void		(*check)(struct recording *recording);
	void		(*start)(struct recording *recording);
	bool		(*has_ended)(struct recording *recording);
	void		(*stop)(struct recording *recording);
	void		(*flush)(struct recording *recording);
	void		(*account)(struct recording *recording, struct losses *losses);
	void		(*list_hooks)(struct recording *recording, FILE *out);
	void		(*list)(struct recording *recording, FILE *out);
	void		(*repair)(const char *owner);
};

/* backends.c */
extern const struct backend * const all_backends[BACKENDS_MAX + 1];

void backend_select(const struct backend *backend, struct instance *instance);
void list_lines(FILE *out, const char *kind, char *text);
void show_phase(const char *text);

/* needs.c */
void require_tracers(const struct option_uses *options);

/* kfi_files.c */
void kfi_require(void);
struct config kfi_config(const struct instance *instance);
char *kfi_status(const struct instance *instance);
const char *kfi_reader(const struct instance *instance);
bool kfi_state_is(const struct instance *instance, const char *state);
void kfi_warn_of_config(const struct instance *instance);
void kfi_warn_of_run(const char *status, struct output *output);

/* kptrace_points.c */
void kptrace_require(void);

/* ksym_files.c */
void ksym_require(void);
void ksym_add_watches(struct tracefs_instance *instance, const char *requests);

#endif
