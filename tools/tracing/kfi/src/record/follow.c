// SPDX-License-Identifier: GPL-2.0
/* Choosing the tasks to trace. ftrace has one pid filter for functions, and one for events. */
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/internal.h"

/* The inode number of the first pid namespace, which is ABI */
#define INITIAL_PID_NAMESPACE	0xeffffffcU

/* Whether we are in the initial pid namespace, whose ids are the ones that the filters take */
static bool has_initial_pids(void)
{
	struct stat namespace;

	return stat("/proc/self/ns/pid", &namespace) || namespace.st_ino == INITIAL_PID_NAMESPACE;
}

void follow_prepare(struct recorder *recorder)
{
	const struct record_request *request = recorder->request;

	if (follows_some_tasks(request) && !has_initial_pids())
		die("tasks cannot be followed from inside a pid namespace; use --all");

	recorder->processes = must_have(calloc(request->pid_count + 1, sizeof(struct process)));
	for (size_t i = 0; i < request->pid_count; i++)
		process_open(&recorder->processes[i], request->pids[i]);
}

/* Append @ids to the file @events, unless that is NULL, and with the kfi tracer to @functions. */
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

static char *list_threads(pid_t pid)
{
	char *path __free(free) = format("/proc/%d/task", pid);
	DIR *directory = opendir(path);
	char *ids = NULL;
	size_t size;
	FILE *text;

	if (!directory)
		die("cannot list the threads of process %d: %m", pid);

	text = must_have(open_memstream(&ids, &size));
	for (const struct dirent *entry; (entry = readdir(directory));) {
		if (*entry->d_name != '.')
			fprintf(text, "%s\n", entry->d_name);
	}
	closedir(directory);
	return must_have(fclose(text) ? NULL : ids);
}

/* The threads are listed twice, to catch one that starts between the listing and the write. */
static void follow_process(struct recorder *recorder, pid_t pid)
{
	char *first __free(free) = list_threads(pid);
	char *second __free(free) = NULL;

	follow(recorder, first);
	second = list_threads(pid);
	if (strcmp(first, second) != 0)
		follow(recorder, second);
}

/*
 * Exclude the recorder from a trace of the whole system. Saving records would
 * make more records, and the recorder's own sleep would be the slowest call of
 * all.
 */
static void leave_out_recorder(struct recorder *recorder)
{
	char *id __free(free) = format("%d\n", getpid());
	const struct record_request *request = recorder->request;
	/*
	 * Keep our events if they are only watches. The access may come from an
	 * interrupt that lands in the recorder, and saving a hit does not cause
	 * another.
	 */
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

	for (size_t i = 0; i < request->pid_count; i++)
		process_watch_exit(&recorder->processes[i]);

	if (!follows_some_tasks(request)) {
		leave_out_recorder(recorder);
		return;
	}

	tracing_set(recorder->instance.handle, "options/event-fork", "1");
	if (request->kfi.on)
		tracing_set(recorder->instance.handle, "options/function-fork", "1");

	for (size_t i = 0; i < request->pid_count; i++)
		follow_process(recorder, request->pids[i]);
	/* Together with --pid, a command is not traced, and only sets how long to record. */
	if (!request->pid_count) {
		id = format("%d\n", recorder->launch.pid);
		follow(recorder, id);
	}
}
