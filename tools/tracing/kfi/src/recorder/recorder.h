/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of kfi record. record.c has the order in which they run. */
#ifndef KFI_RECORDER_H
#define KFI_RECORDER_H

#include "kptrace/setup.h"
#include "record/function.h"
#include "record/launch.h"
#include "record/recording.h"
#include "recorder/options.h"

/**
 * struct recorder - one use of kfi record
 * @options: the command line
 * @config: the bytes of the kfi config file, or NULL
 * @config_size: their number
 * @canonical: the kfi config as the kernel has it; empty if that tracer is off
 * @requests: the lines for ksym_trace_filter, or NULL
 * @watches: how many watches the kernel made of them
 * @kptrace: that tracer, if it is on
 * @process_fds: one for each of the options' pids
 * @launch: the command, if there is one
 * @ending: signals, and the end of the command
 * @instance: our buffer
 * @output: the trace
 */
struct recorder {
	struct record_options	options;
	char			*config;
	size_t			config_size;
	char			*canonical;
	char			*requests;
	unsigned int		watches;
	struct kptrace_setup	kptrace;
	int			*process_fds;
	struct launch		launch;
	struct ending		ending;
	struct instance		instance;
	struct output		output;
};

/* arm.c */
void recorder_prepare(struct recorder *recorder);
void recorder_configure(struct recorder *recorder);
void recorder_enable_events(struct recorder *recorder);
void recorder_select_tracer(struct recorder *recorder);

/* calls.c */
void calls_prepare(struct recorder *recorder);
void calls_configure(struct recorder *recorder);
bool config_has(const char *canonical, const char *statement);
bool config_hooks_all(const char *canonical);
uint64_t choose_buffer_kb(const char *canonical, uint64_t memory_kb, unsigned int cpus);

/* follow.c */
void follow_prepare(struct recorder *recorder);
void follow_tasks(struct recorder *recorder);
bool followed_have_exited(const struct recorder *recorder);

/* capture.c */
void recorder_capture(struct recorder *recorder, struct recording *recording);
void show_phase(const char *text);

/* health.c */
void recorder_check_points(void);
uint64_t recorder_save(struct recorder *recorder, struct recording *recording);

/* dry_run.c */
char *recorder_list(struct recorder *recorder);

#endif
