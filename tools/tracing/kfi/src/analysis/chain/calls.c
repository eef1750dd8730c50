// SPDX-License-Identifier: GPL-2.0
/* Collecting what the tasks of a chain did: their calls, cut to the spans of their steps */
#include <string.h>

#include "analysis/chain/chain.h"

/* The tasks of two readings are different objects. A pid is not reused within a step. */
static bool is_same_task(const struct task *a, const struct task *b)
{
	return a->pid == b->pid && a->cpu == b->cpu && a->instance == b->instance;
}

/* The calls that are open at the wake-up come outermost first. */
static void take_waker_call(struct link *link, const struct visit *visit)
{
	if (visit->node.start > link->wait.woken || visit->end < link->wait.woken ||
	    link->where_count == WHERE_MAX)
		return;
	if (link->wait.agent != AGENT_TASK && !visit->node.context)
		return;

	memmove(link->where + 1, link->where, link->where_count++ * sizeof(void *));
	link->where[0] = visit->node.func;
}

/* The time of the known waits between @from and @to, of which the step's spans have none */
static struct call_parts logged_parts(const struct link *link, uint64_t from, uint64_t to)
{
	const struct waits waits = waits_between(link->logged, from, to);
	struct call_parts parts = {};

	for (size_t i = 0; i < waits.count; i++) {
		const uint64_t time = wait_overlap(&waits.list[i], from, to);

		if (waits.list[i].kind == WAIT_SLEEP || waits.list[i].kind == WAIT_LATE)
			parts.sleeping += time;
		else if (waits.list[i].kind != WAIT_SPIN)
			parts.runnable += time;
	}
	return parts;
}

/*
 * Returns the sums of the @inside nanoseconds of a call that are in the step. When its
 * short waits were is not known, so they are spread evenly. verdict.c derives the self times.
 */
static struct node cut_call(const struct link *link, const struct visit *visit, uint64_t inside)
{
	const struct node *node = &visit->node;
	struct node cut = {
		.func = node->func, .duration = inside, .depth = node->depth,
		.context = node->context,
	};
	struct call_parts logged;
	uint64_t rest;

	if (link->waits)
		return cut;

	logged = logged_parts(link, node->start, visit->end);
	rest = excess(node->duration, logged.sleeping + logged.runnable);
	cut.sleeping = share(excess(node->sleeping, logged.sleeping), inside, rest);
	cut.runnable = share(excess(node->runnable, logged.runnable), inside, rest);
	cut.interrupted = share(node->interrupted, inside, rest);
	cut.unknown = share(node->unknown, inside, rest);
	return cut;
}

/* Of an idle task, or of one that an interrupt held up, only the interrupts are of interest. */
static bool is_of_step(const struct link *link, const struct visit *visit)
{
	const bool is_interrupt = link->agent == AGENT_SOFTIRQ || link->agent == AGENT_HARDIRQ;

	if (is_interrupt || (link->is_holder && !link->task.pid && link->agent == AGENT_TASK))
		return visit->node.context != CONTEXT_TASK;
	if (visit->level && link->open[visit->level - 1])
		return true;
	return visit->level >= link->level && !only_dispatches(&visit->node);
}

/* In a step that waits, verdict.c takes all self time for sleep, whatever the wait was. */
static void add_sources(struct link *link, struct branch *branch, const struct visit *visit,
			const struct sources *sources)
{
	*(link->waits ? &branch->overhead.sleeping : &branch->overhead.running) +=
		spans_overhead(&link->spans, &sources->overheads, visit->task, visit->node.start,
			       visit->end);

	for (size_t i = 0; i < visit->samples.count; i++) {
		const struct sample *sample = &visit->samples.list[i];

		if (spans_overlap(&link->spans, excess(sample->time, sample->duration / 2),
				  sample->time + 1))
			explain_add_sample(&link->paths, branch, visit, sample, sources->names);
	}
}

static void take_call(struct link *link, const struct visit *visit, const struct sources *sources)
{
	struct visit cut = *visit;
	uint64_t inside;

	link->has_calls = true;
	while (link->open_count <= visit->level) {
		link->open = grow_array(link->open, link->open_count, sizeof(void *));
		link->open[link->open_count++] = NULL;
	}
	link->open[visit->level] = NULL;

	inside = spans_overlap(&link->spans, visit->node.start, visit->end);
	if (!inside || !is_of_step(link, visit))
		return;

	cut.node = cut_call(link, visit, inside);
	link->open[visit->level] =
		paths_add(&link->paths, visit->level ? link->open[visit->level - 1] : NULL, &cut);
	add_sources(link, link->open[visit->level], visit, sources);
}

void chain_take_call(struct chain *chain, const struct visit *visit)
{
	for (size_t i = 0; i < chain->count && chain_has_waits(chain); i++) {
		struct link *link = chain->links[i];

		if (is_same_task(&link->task, visit->task))
			take_call(link, visit, chain->sources);
		if (is_same_task(&link->waker, visit->task))
			take_waker_call(link, visit);
	}
}
