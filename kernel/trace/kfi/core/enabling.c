// SPDX-License-Identifier: GPL-2.0
/*
 * The event code does not tell an event's reg function why it is called. Hooks
 * in trace_events.c record two facts about the caller here.
 *
 * The first is whether the event is enabled by its name, or along with its whole
 * system. Enabling a KFI event can patch the kernel in thousands of places.
 * Somebody who enables all events has not asked for that, and trace-cmd enables
 * all events by enabling each system in turn. So a tracer may arm less for an
 * event that comes with its system.
 *
 * The second is whether the caller holds ftrace_lock, which a tracer may need in
 * order to disarm.
 */
#include <linux/sched.h>

#include "../ftrace_hooks.h"
#include "enabling.h"

/* Protected by event_mutex, or by being early in the boot */
static bool whole_system;

/* The task that is freeing an enable_event command. Written under ftrace_lock. */
static struct task_struct *command_freer;

/**
 * kfi_event_matched - an event that a pattern has matched is about to be switched
 * @name: the event's name
 * @word: the event or the system that the pattern names, or NULL
 * @system: the system, if the pattern has a colon after one; else NULL
 *
 * On the kernel command line, naming the system counts as naming its events,
 * since no config can have been written yet.
 */
void kfi_event_matched(const char *name, const char *word, const char *system)
{
	if (system_state < SYSTEM_RUNNING)
		whole_system = !word && !system;
	else
		whole_system = !word || strcmp(word, name);
}

/* The event of kfi_event_matched() has been switched. */
void kfi_event_match_done(void)
{
	whole_system = false;
}

/* An event's own enable file names the event, and so does a trigger. */
bool kfi_enabling_by_name(void)
{
	return !whole_system;
}

/**
 * kfi_event_command_freeing - bracket the end of an enable_event or disable_event command
 * @freeing: true before the command's event is disabled, and false after
 *
 * This is the only time that an event is disabled under ftrace_lock.
 */
void kfi_event_command_freeing(bool freeing)
{
	WRITE_ONCE(command_freer, freeing ? current : NULL);
}

bool kfi_caller_holds_ftrace_lock(void)
{
	return READ_ONCE(command_freer) == current;
}
