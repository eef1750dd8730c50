// SPDX-License-Identifier: GPL-2.0
/*
 * Giving each record of a watch its stack. That is the next record of the same CPU, except
 * that an interrupt may log records of its own between the two.
 */
#include <string.h>

#include "analysis/hits/internal.h"

/**
 * struct waiting - the records of one CPU whose stacks may still come
 * @instance: the instance of the records
 * @cpu: the CPU
 * @in_context: the last record of each context, if that is one of a watch
 * @last_context: the context of the CPU's last record
 */
struct waiting {
	const char	*instance;
	int		cpu;
	struct sighting	in_context[CONTEXT_NMI + 1];
	uint8_t		last_context;
};

static void pass_on(struct pairing *pairing, struct sighting *sighting, const char *stack)
{
	if (sighting->record.name)
		pairing->take(pairing->data, sighting, stack && *stack ? stack : NULL);
	sighting->record.name = NULL;
}

/* A record in @context shows that no stack will follow for it, or for what interrupted it. */
static void stop_waiting(struct pairing *pairing, struct waiting *waiting, unsigned int context)
{
	for (; context <= CONTEXT_NMI; context++)
		pass_on(pairing, &waiting->in_context[context], NULL);
}

static void take_stack(struct pairing *pairing, struct waiting *waiting, const struct event *event)
{
	struct sighting *owner = &waiting->in_context[event->origin.context];

	/* The stack of an event's trigger has the context of the debug exception. */
	if (!owner->record.name)
		owner = &waiting->in_context[waiting->last_context];
	if (owner->record.name && owner->task.id == event->origin.task->id)
		pass_on(pairing, owner, event_text(event, "stack"));
}

void pairing_take_event(struct pairing *pairing, const struct event *event)
{
	const struct origin *origin = &event->origin;
	const char *instance = origin->task->instance;
	struct waiting *waiting = map_get(&pairing->cpus, (uintptr_t)instance, origin->cpu);
	struct names *names = trace_names(pairing->trace);
	struct sighting sighting;

	if (waiting) {
		if (!strcmp(event->kind, "kernel_stack"))
			take_stack(pairing, waiting, event);
		stop_waiting(pairing, waiting, origin->context);
		waiting->last_context = origin->context;
	}
	if (!watch_record_of(names, event, &sighting.record))
		return;

	sighting.task = task_at(origin->task, origin->time);
	sighting.task.name = names_text(names, sighting.task.name);
	sighting.serial = trace_facts(pairing->trace)->events;
	sighting.stack = NULL;
	waiting = map_get_or_make(&pairing->cpus, (uintptr_t)instance, origin->cpu,
				  sizeof(*waiting));
	waiting->instance = instance;
	waiting->cpu = origin->cpu;
	waiting->last_context = origin->context;
	waiting->in_context[origin->context] = sighting;
	if (sighting.record.kind == WATCH_UNSEEN || sighting.record.kind == WATCH_NOTE)
		stop_waiting(pairing, waiting, origin->context);
}

/* A stack after a gap may belong to a record that was lost. */
void pairing_take_gap(struct pairing *pairing, const struct gap *gap)
{
	void **cpus __free(free) = map_values(&pairing->cpus);

	for (size_t i = 0; cpus[i]; i++) {
		struct waiting *waiting = cpus[i];

		if (waiting->instance == gap->instance &&
		    (gap->cpu < 0 || gap->cpu == waiting->cpu))
			stop_waiting(pairing, waiting, CONTEXT_TASK);
	}
}

/* Pass on the last records. Call this before the trace is read again. */
void pairing_end(struct pairing *pairing)
{
	void **cpus __free(free) = map_values(&pairing->cpus);

	for (size_t i = 0; cpus[i]; i++)
		stop_waiting(pairing, cpus[i], CONTEXT_TASK);
	map_free(&pairing->cpus, free);
}
