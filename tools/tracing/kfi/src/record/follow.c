// SPDX-License-Identifier: GPL-2.0
/* Choosing the tasks. ftrace has one pid filter for functions, and another for events. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/recorder.h"

/* The inode number of the first pid namespace, which is ABI */
#define INITIAL_PID_NAMESPACE	0xeffffffcU

/* The filters take the ids that tasks have there. */
static bool has_initial_pids(void)
{
	struct stat namespace;

	return stat("/proc/self/ns/pid", &namespace) || namespace.st_ino == INITIAL_PID_NAMESPACE;
}

void follow_prepare(struct recorder *recorder)
{
	const struct words *pids = &recorder->request->pids;

	if (follows_some_tasks(recorder->request) && !has_initial_pids())
		die("tasks cannot be followed from inside a pid namespace; use --all");

	recorder->processes = must_have(calloc(pids->count + 1, sizeof(*recorder->processes)));
	for (size_t i = 0; i < pids->count; i++)
		process_open(&recorder->processes[i], (pid_t)strtol(pids->list[i], NULL, 10));
}

/* Add @ids to the filter of events, unless that is NULL, and to that of functions. */
static void add_to(struct recorder *recorder, const char *events, const char *functions,
		   const char *ids)
{
	struct tracefs_instance *handle = recorder->instance.handle;

	if ((events && !tracing_try_write(handle, events, O_APPEND, ids, strlen(ids))) ||
	    (recorder->request->kfi.on &&
	     !tracing_try_write(handle, functions, O_APPEND, ids, strlen(ids))))
		die("cannot choose the tasks: %s", tracing_strerror(errno));
}

static void follow(struct recorder *recorder, const char *ids)
{
	add_to(recorder, "set_event_pid", "set_ftrace_pid", ids);
}

static char *list_threads(const char *pid)
{
	char *path __free(free) = format("/proc/%s/task", pid + strspn(pid, "0"));
	DIR *folder = opendir(path);
	char *ids = NULL;
	size_t size;
	FILE *text;

	if (!folder)
		die("cannot list the threads of process %s: %m", pid);

	text = must_have(open_memstream(&ids, &size));
	for (const struct dirent *entry; (entry = readdir(folder));) {
		if (*entry->d_name != '.')
			fprintf(text, "%s\n", entry->d_name);
	}
	closedir(folder);
	return must_have(fclose(text) ? NULL : ids);
}

/* A thread that begins between the listing and the write is found by a second look. */
static void follow_process(struct recorder *recorder, const char *pid)
{
	char *first __free(free) = list_threads(pid);
	char *second __free(free) = NULL;

	follow(recorder, first);
	second = list_threads(pid);
	if (strcmp(first, second) != 0)
		follow(recorder, second);
}

/* Saving records makes records, and our waiting would be the slowest call of all. */
static void leave_out_recorder(struct recorder *recorder)
{
	char *id __free(free) = format("%d\n", getpid());
	const struct record_request *request = recorder->request;
	/* A watch's culprit may be an interrupt that lands in us, and no event can feed itself. */
	const bool keeps_events =
		request->watches.count && !request->kptrace.on && !request->events.count;

	if (has_initial_pids())
		add_to(recorder, keeps_events ? NULL : "set_event_notrace_pid",
		       "set_ftrace_notrace_pid", id);
}

void follow_tasks(struct recorder *recorder)
{
	char *id __free(free) = NULL;
	const struct record_request *request = recorder->request;

	for (size_t i = 0; i < request->pids.count; i++)
		process_watch_exit(&recorder->processes[i]);

	if (!follows_some_tasks(request)) {
		leave_out_recorder(recorder);
		return;
	}

	tracing_set(recorder->instance.handle, "options/event-fork", "1");
	if (request->kfi.on)
		tracing_set(recorder->instance.handle, "options/function-fork", "1");

	for (size_t i = 0; i < request->pids.count; i++)
		follow_process(recorder, request->pids.list[i]);
	/* Beside --pid, a command only says how long to record. */
	if (!request->pids.count) {
		id = format("%d\n", recorder->launch.pid);
		follow(recorder, id);
	}
}
