/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the recorder, and its stages. recorder.c runs them in order. */
#ifndef KFI_RECORD_INTERNAL_H
#define KFI_RECORD_INTERNAL_H

#include "record/backends/backends.h"
#include "record/record.h"
#include "record/tasks/tasks.h"

/**
 * struct recorder - the state of one recording
 * @request: what the user has asked for
 * @backends: the back ends that @request wants, up to a NULL; there is at least one
 * @recording: what is shared with those back ends
 * @processes: one for each of the request's pids
 * @launch: the command, if there is one
 * @ending: the signals and exits that end the recording
 * @instance: the buffer
 * @output: the trace
 * @save: moves the records from @instance to @output
 */
struct recorder {
	const struct record_request	*request;
	const struct backend		*backends[BACKENDS_MAX + 1];
	struct recording		recording;
	struct process			*processes;
	struct launch			launch;
	struct ending			ending;
	struct instance			instance;
	struct output			output;
	struct save			save;
};

/* setup.c */
uint64_t choose_buffer_kb(bool is_busy, uint64_t memory_kb, unsigned int cpus);
void recorder_prepare(struct recorder *recorder);
void recorder_configure(struct recorder *recorder);
void recorder_enable_events(struct recorder *recorder);
void recorder_select_tracer(struct recorder *recorder);

/* follow.c */
void follow_prepare(struct recorder *recorder);
void follow_tasks(struct recorder *recorder);

/* task_events.c */
void task_events_enable(struct instance *instance, bool is_flight_recorder);

/* loop.c */
void recorder_loop(struct recorder *recorder);

/* dry_run.c */
int recorder_dry_run(struct recorder *recorder);

/* stale.c */
const char *front_instance(enum record_front front);
void stale_take_over(enum record_front front, bool needs_points, const struct output *output);
bool salvage(struct instance *instance, struct output *output);

#endif
