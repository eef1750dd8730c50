// SPDX-License-Identifier: GPL-2.0
/* What the commands that fill in a request have in common */
#include <limits.h>

#include "record/request/request.h"

/* An option_fn that adds a process to the struct record_request at @target */
const char *take_pid(void *target, const char *value)
{
	struct record_request *request = target;
	uint64_t pid;

	if (!parse_number(value, 1, INT_MAX, &pid))
		return "a process id";
	request->pids = grow_array(request->pids, request->pid_count, sizeof(*request->pids));
	request->pids[request->pid_count++] = (pid_t)pid;
	return NULL;
}

/*
 * Returns the last word of the statement for a point in a program. Returns are
 * logged only on request: to see one, uprobes replaces the return address, which
 * crashes a program that throws an exception or moves its stack.
 */
const char *program_point_mode(const struct record_request *request, bool stack)
{
	if (request->returns)
		return stack ? "yes" : "no";
	return stack ? "entry+stack" : "entry";
}

void record_request_free(struct record_request *request)
{
	free(request->options.list);
	free(request->kfi.statements);
	free(request->kptrace.statements);
	free(request->notrace.list);
	free(request->errors);
	free(request->watches.list);
	free(request->debug_files.list);
	free(request->events.list);
	free(request->pids);
}
