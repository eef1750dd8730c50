// SPDX-License-Identifier: GPL-2.0
/* Enabling the events from which a reader learns each task's name, from fork to exit */
#include "record/internal.h"

static const char * const events[] = {
	"events/task/task_newtask/enable",
	"events/task/task_rename/enable",
	"events/sched/sched_process_exec/enable",
	"events/sched/sched_process_exit/enable",
};

static bool logs_switches(struct instance *instance)
{
	char *enabled __free(free) =
		tracing_try_read(instance->handle, "events/sched/sched_switch/enable");

	return enabled && *enabled == '1';
}

/*
 * Call this after the other events are enabled. A flight recorder may wait days
 * for a rare record, which these events must not overwrite. It gets them only
 * if it also logs context switches, which are far more frequent.
 */
void task_events_enable(struct instance *instance, bool is_flight_recorder)
{
	if (is_flight_recorder && !logs_switches(instance))
		return;

	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		if (!tracing_try_write(instance->handle, events[i], 0, "1", 1))
			warning("cannot write %s, so some tasks may be misnamed: %m", events[i]);
	}
}
