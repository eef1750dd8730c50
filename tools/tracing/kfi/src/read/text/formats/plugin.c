// SPDX-License-Identifier: GPL-2.0
/* The short forms in which a plugin of trace-cmd prints the scheduler's events */
#include <ctype.h>
#include <string.h>

#include "read/text/formats/formats.h"

/* The names of the fields of one task */
struct task_fields {
	const char	*comm, *pid, *prio;
};

/*
 * Parse "COMM:PID [PRIO]". A name may contain colons, so use the first colon that
 * is followed by a pid and a priority. Returns the text after the bracket, or NULL.
 */
static char *take_task(char *text, const struct task_fields *names, struct event *event)
{
	for (char *colon = strchr(text, ':'); colon; colon = strchr(colon + 1, ':')) {
		const char *at = colon + 1;
		uint64_t pid, prio;
		bool is_negative;

		if (!isdigit((unsigned char)*at) || !scan_number(&at, &pid) ||
		    !scan_literal(&at, "["))
			continue;
		is_negative = scan_literal(&at, "-");
		if (!scan_number(&at, &prio) || !scan_literal(&at, "]"))
			continue;

		*colon = '\0';
		event_add(event, names->comm, text, 0);
		event_add(event, names->pid, NULL, pid);
		event_add(event, names->prio, NULL, is_negative ? -prio : prio);
		return colon + (at - colon);
	}
	return NULL;
}

/* "COMM:PID [PRIO] STATE ==> COMM:PID [PRIO]" */
static bool take_switch(char *text, struct event *event)
{
	static const struct task_fields prev = { "prev_comm", "prev_pid", "prev_prio" };
	static const struct task_fields next = { "next_comm", "next_pid", "next_prio" };
	char *state = take_task(text, &prev, event), *arrow = state ? strstr(state, " ==> ") : NULL;

	if (!arrow)
		return state;
	*arrow = '\0';
	event_add(event, "prev_state", state + strspn(state, BLANKS), 0);
	take_task(arrow + strlen(" ==> "), &next, event);
	return true;
}

/* "COMM:PID [PRIO] CPU:NUMBER" */
static bool take_wakeup(char *text, struct event *event)
{
	static const struct task_fields woken = { "comm", "pid", "prio" };
	const char *rest = take_task(text, &woken, event), *at = rest ? strstr(rest, "CPU:") : NULL;
	uint64_t cpu;

	if (at && scan_literal(&at, "CPU:") && scan_number(&at, &cpu))
		event_add(event, "target_cpu", NULL, cpu);
	return rest;
}

/* The kind of @event must be set. Returns false, and changes nothing, if @text has another form. */
bool parse_plugin_event(char *text, struct event *event)
{
	if (!strcmp(event->kind, "sched_switch"))
		return !strstr(text, " prev_pid=") && take_switch(text, event);
	if (!strcmp(event->kind, "sched_wakeup") || !strcmp(event->kind, "sched_wakeup_new"))
		return !strstr(text, " target_cpu=") && take_wakeup(text, event);
	return false;
}
