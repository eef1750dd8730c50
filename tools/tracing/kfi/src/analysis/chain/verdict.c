// SPDX-License-Identifier: GPL-2.0
/* What each step of a chain comes to, from its calls or, if it has none, from the waits */
#include <string.h>

#include "analysis/chain/chain.h"

static const char * const wait_kinds[] = {
	[WAIT_SLEEP] = "sleeping", [WAIT_LATE] = "sleeping", [WAIT_QUEUED] = "runnable",
	[WAIT_PREEMPTED] = "preempted", [WAIT_SPIN] = "running",
};

/* What the callees do not account for is in the self time. In a wait, all of that is the wait. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void derive_self_times(struct branch *branch, bool waits)
{
	struct branch callees = {};

	for (size_t i = 0; i < branch->child_count; i++) {
		struct branch *child = branch->children[i];

		derive_self_times(child, waits);
		callees.total += child->total;
		callees.sleeping += child->sleeping;
		callees.runnable += child->runnable;
		callees.interrupted += child->is_interrupt ? child->total : child->interrupted;
		callees.unknown += child->unknown;
	}

	branch->self = excess(branch->total, callees.total);
	branch->slept = waits ? branch->self : excess(branch->sleeping, callees.sleeping);
	branch->queued = excess(branch->runnable, callees.runnable);
	branch->stolen = excess(branch->interrupted, callees.interrupted);
	branch->unproven = excess(branch->unknown, callees.unknown);
}

/* Returns no steps unless the calls cover more of the step than what lies between them. */
static struct explanation explain_link(struct link *link)
{
	const uint64_t time = link->is_holder ? link->guess.running : link->spans.time;
	struct branch *trunk = &link->paths.trunk;

	if (!trunk->child_count || trunk->total <= time / 2)
		return (struct explanation){};
	derive_self_times(trunk, link->waits);
	paths_sort(&link->paths);
	return explain(&link->paths, false);
}

/* A function that was busy held the others up for all its time, its callees and interrupts too. */
static void take_time_of_cause(struct verdict *verdict)
{
	const struct explanation *found = &verdict->found;
	const struct branch *end = found->steps[found->step_count - 1];

	verdict->time = found->cause.time;
	verdict->corrected = found->cause.corrected;
	if (strcmp(found->kind, "running") != 0 && strcmp(found->kind, "interrupted") != 0)
		return;
	verdict->time = excess(end->total, end->sleeping + end->runnable);
	verdict->corrected = excess(verdict->time, end->overhead.running);
}

static const struct func *waker_of(const struct link *link)
{
	return waking_function(link->where, link->where_count);
}

/* A trace of the scheduler's events may only show an interrupt. Its calls may show which. */
static void find_ending(const struct link *link, struct verdict *verdict)
{
	const struct wait *wait = &link->wait;

	if (wait->kind != WAIT_SLEEP || wait->agent == AGENT_TASK)
		return;

	verdict->ended_by = wait->agent;
	verdict->handler = wait->func ?: waker_of(link);
	for (size_t i = 1; i < link->where_count && !wait->func; i++) {
		const enum agent agent = agent_of_function(link->where[i]->name);

		if (agent == AGENT_TIMER || agent == AGENT_DEVICE) {
			verdict->ended_by = agent;
			verdict->handler = link->where[i - 1];
			break;
		}
	}
}

/* The task has no calls for most of the step. @before is the step that waited for it. */
static void guess(const struct link *link, const struct link *before, struct verdict *verdict)
{
	/* The long waits of a traced task are not in its step. */
	const uint64_t runnable = link->has_calls ? 0 : link->guess.runnable;
	const uint64_t awake = link->guess.running + link->guess.runnable;
	const uint64_t rest = excess(link->spans.time, awake + link->guess.sleeping);
	const uint64_t unproven = link->has_calls && link->has_every_wait &&
				  before->wait.kind == WAIT_SLEEP ? 0 : rest;
	const struct {
		const char	*kind;
		uint64_t	time;
	} states[] = {
		{ "unproven", unproven },
		{ "running", awake - runnable + rest - unproven },
		{ "sleeping", link->guess.sleeping },
		{ "runnable", runnable },
	};
	size_t most = 0;

	for (size_t i = 1; i < ARRAY_SIZE(states); i++) {
		if (states[i].time >= states[most].time)
			most = i;
	}
	if (before->wait.kind != WAIT_SLEEP)
		most = 1;

	verdict->kind = states[most].kind;
	verdict->time = most ? states[most].time : link->spans.time;
	verdict->func = before->wait.func ?: link->has_calls ? NULL : verdict->woke_in;
	if (link->agent == AGENT_SOFTIRQ || link->agent == AGENT_HARDIRQ)
		verdict->kind = "interrupted";
	else if (link->is_holder && !link->task.pid && link->agent == AGENT_TASK)
		verdict->kind = "unproven";
}

/* Call this once for each step, after chain_take_call(). The first must be one that waits. */
struct verdict chain_verdict(struct chain *chain, size_t index)
{
	struct link *link = chain->links[index];
	const struct link *before = index ? chain->links[index - 1] : NULL;
	const uint64_t overhead = spans_overhead(&link->spans, &chain->sources->overheads,
						 &link->task, 0, UINT64_MAX);
	struct verdict verdict = { .found = explain_link(link) };

	if (before && before->wait.kind == WAIT_SLEEP)
		verdict.woke_in = waker_of(before);
	verdict.func = verdict.found.cause.func;
	verdict.samples = verdict.found.cause.samples;

	if (link->waits) {
		verdict.kind = wait_kinds[link->wait.kind];
		verdict.time = link->spans.time;
		verdict.corrected = excess(verdict.time, overhead);
		if (!link->has_calls)
			verdict.func = verdict.woke_in;
		find_ending(link, &verdict);
	} else if (verdict.found.step_count) {
		verdict.kind = verdict.found.kind;
		take_time_of_cause(&verdict);
		if (verdict.found.steps[0]->is_interrupt)
			verdict.kind = "interrupted";
	} else if (before) {
		guess(link, before, &verdict);
		verdict.corrected = excess(verdict.time,
					   share(overhead, verdict.time, link->spans.time));
	}
	return verdict;
}
