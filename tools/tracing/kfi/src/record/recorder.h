/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the recorder. recorder.c has the order in which they run. */
#ifndef KFI_RECORDER_H
#define KFI_RECORDER_H

#include "record/ending.h"
#include "record/function.h"
#include "record/launch.h"
#include "record/losses.h"
#include "record/process.h"
#include "record/request.h"
#include "record/save.h"
#include "cmd/watch/setup.h"

struct recorder;

/**
 * struct backend - a tracer's part of a recording. Only @claim and @check may be NULL.
 * @tracer: its name in current_tracer
 * @events: what logs its records when another is the tracer
 * @reader: the command to suggest for the trace
 * @advice: what to try if records are lost
 * @is_wanted: whether a request is for it
 * @prepare: find all that is needed, and change nothing yet
 * @claim: push the undo steps for what it will change outside the instance
 * @configure: write its settings, which arms nothing yet
 * @check: once it is armed, die or warn if that is not what was asked for
 * @account: with the buffer off, tell the user what it missed, and add up its losses
 */
struct backend {
	const char	*tracer;
	const char	*events;
	const char	*reader;
	const char	*advice;
	bool		(*is_wanted)(const struct record_request *request);
	void		(*prepare)(struct recorder *recorder);
	void		(*claim)(struct recorder *recorder);
	void		(*configure)(struct recorder *recorder);
	void		(*check)(struct recorder *recorder);
	void		(*account)(struct recorder *recorder, struct losses *losses);
};

#define BACKENDS	3

extern const struct backend calls_backend, points_backend, watches_backend;

/**
 * struct config_text - a config, as the user gave it
 * @origin: its file, or NULL
 * @bytes: in any encoding, or NULL
 * @size: their number
 */
struct config_text {
	const char	*origin;
	char		*bytes;
	size_t		size;
};

/**
 * struct recorder - one recording
 * @request: what is asked for
 * @backends: those that it wants, up to a NULL. The first is the instance's tracer.
 * @calls: the config of the kfi tracer
 * @canonical: that as the kernel has it; empty if the tracer is off
 * @points: the config of kptrace
 * @points_file: kptrace/config, with what to put back
 * @marks_itself: the trace has switches to the recorder, and must say which task that is
 * @watches: those of ksym_tracer
 * @processes: one for each of the request's pids
 * @launch: the command, if there is one
 * @ending: signals, and the end of the command or the processes
 * @instance: our buffer
 * @output: the trace
 * @save: from the one to the other
 */
struct recorder {
	const struct record_request	*request;
	const struct backend		*backends[BACKENDS + 1];
	struct config_text		calls;
	char				*canonical;
	struct config_text		points;
	struct config			points_file;
	bool				marks_itself;
	struct watch_setup		watches;
	struct process			*processes;
	struct launch			launch;
	struct ending			ending;
	struct instance			instance;
	struct output			output;
	struct save			save;
};

/* arm.c */
void recorder_prepare(struct recorder *recorder);
void recorder_configure(struct recorder *recorder);
void recorder_enable_events(struct recorder *recorder);
void recorder_select_tracer(struct recorder *recorder);

/* calls.c */
bool config_has(const char *canonical, const char *statement);
bool config_hooks_all(const char *canonical);
uint64_t choose_buffer_kb(const char *canonical, uint64_t memory_kb, unsigned int cpus);

/* follow.c */
void follow_prepare(struct recorder *recorder);
void follow_tasks(struct recorder *recorder);

/* loop.c */
void recorder_loop(struct recorder *recorder);
bool stays_in_buffer(const struct recorder *recorder);
void show_phase(const char *text);

/* dry_run.c */
char *recorder_list(struct recorder *recorder);

#endif
