// SPDX-License-Identifier: GPL-2.0
/*
 * Whether an event is enabled by its name, or along with its whole system.
 *
 * Enabling an event of kfi or kptrace patches the kernel: with no config that is
 * every function, or hundreds of points. Who enables all events has not asked
 * for that, and trace-cmd does so by enabling each system in turn. So an event
 * that comes with its system arms only what the user has configured.
 */
#include <linux/trace_events.h>

#include "../../trace.h"
#include "../ftrace_hooks.h"

/* Protected by event_mutex, or by being early in the boot */
static bool whole_system;

/**
 * kfi_event_matched - the core is about to switch an event that a pattern has matched
 * @name: of the event
 * @word: the event or the system that the pattern names, or NULL
 * @system: the system, if the pattern has a colon after one; else NULL
 *
 * On the kernel command line it is enough to name the system, since no config
 * can have been written yet.
 */
void kfi_event_matched(const char *name, const char *word, const char *system)
{
	if (system_state < SYSTEM_RUNNING)
		whole_system = !word && !system;
	else
		whole_system = !word || strcmp(word, name);
}

void kfi_event_match_done(void)
{
	whole_system = false;
}

/* For the reg function of an event. A trigger counts as naming it. */
bool kfi_enabling_by_name(void)
{
	return !whole_system;
}

/* The core has found @file enabled already. Returns 0 or an errno. */
int kfi_event_enabled_again(struct trace_event_file *file)
{
	struct trace_event_call *call = file->event_call;
	const char *system = call->class->system;

	/* A dynamic event can have any system. */
	if (whole_system || !(call->flags & TRACE_EVENT_FL_TRACEPOINT) ||
	    (strcmp(system, "kfi") && strcmp(system, "kptrace")))
		return 0;
	return call->class->reg(call, TRACE_REG_REGISTER, file);
}
