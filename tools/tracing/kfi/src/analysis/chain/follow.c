// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the steps of a chain in the timeline.
 *
 * A step is a task and some spans of time. Its waits in those spans are summed by the
 * party that they waited for. If the heaviest party outweighs the task's own time, the
 * next step is that party, in the spans of those waits. The chain ends at a task that
 * was busy, at whoever held a CPU, or at a sleep that no task ended. A weight is a time
 * without the tracer's part.
 */
#include <string.h>

#include "analysis/chain/chain.h"

#define WAIT_KINDS	(WAIT_SPIN + 1)
#define DELAY_PART	4

/**
 * struct party - the waits of a step for one task, timer or interrupt
 * @spans: those waits, cut to the step's spans
 * @weight: their weight
 * @by_kind: their time, for each enum wait_kind
 * @held: the part of them in which the party is known to have had the CPU
 * @longest: the longest of them
 * @longest_time: its part of @spans
 */
struct party {
	struct spans		spans;
	uint64_t		weight;
	uint64_t		by_kind[WAIT_KINDS];
	uint64_t		held;
	const struct wait	*longest;
	uint64_t		longest_time;
};

/**
 * struct survey - how a task spent the spans of a step
 * @overheads: the tracer's time
 * @task: the task
 * @parties: a struct party for each
 * @heaviest: the one with the most weight, or NULL
 * @by_kind: the time of all waits, for each enum wait_kind
 * @weights: the same for their weight
 * @own: the spans in which no wait is known
 * @own_weight: their weight
 */
struct survey {
	const struct overheads	*overheads;
	const struct task	*task;
	struct map		parties;
	struct party		*heaviest;
	uint64_t		by_kind[WAIT_KINDS];
	uint64_t		weights[WAIT_KINDS];
	struct spans		own;
	uint64_t		own_weight;
};

static struct party *party_of(struct survey *survey, const struct wait *wait)
{
	const bool is_task = wait->agent == AGENT_TASK || wait->agent == AGENT_IRQS_OFF;
	const void *who = is_task ? (const void *)wait->task : wait->device ?: (void *)wait->func;
	/* A task is one party, whether it had the lock or the CPU. An interrupt is two. */
	const bool ends_sleep = !is_task && wait->kind == WAIT_SLEEP;

	return map_get_or_make(&survey->parties, (uintptr_t)who, wait->agent << 1 | ends_sleep,
			       sizeof(struct party));
}

static void count_wait(struct survey *survey, const struct wait *wait, struct span span)
{
	const uint64_t time = wait_overlap(wait, span.start, span.end);
	const uint64_t from = max_u64(wait->start, span.start), to = min_u64(wait->end, span.end);
	const struct overhead tracer = overhead_of_waits(survey->overheads, survey->task, from, to);
	const uint64_t weight = excess(time, overhead_sum(tracer));
	struct party *party = party_of(survey, wait);

	spans_add(&party->spans, from, to);
	party->weight += weight;
	survey->weights[wait->kind] += weight;
	party->by_kind[wait->kind] += time;
	party->held += min_u64(wait->held, time);
	survey->by_kind[wait->kind] += time;
	if (!party->longest || time > party->longest_time) {
		party->longest = wait;
		party->longest_time = time;
	}
	if (!survey->heaviest || party->weight > survey->heaviest->weight)
		survey->heaviest = party;
}

/*
 * Under a pid filter, a trace has only some switches of the other tasks, and what
 * seems to be one wait may have had work in it. A wake-up shows that it is whole.
 * But no wait lasts beyond @span: the task ended that span, so it had run by then.
 */
static bool is_doubtful(const struct timeline *timeline, const struct wait *wait, struct span span)
{
	return timeline->lacks_switches && wait->is_from_switches &&
	       (wait->kind == WAIT_PREEMPTED || (wait->kind == WAIT_SLEEP && !wait->agent) ||
		wait->end > span.end);
}

/* With @awake, sleep is left out altogether. */
static struct survey survey_task(const struct chain *chain, const struct timeline *timeline,
				 const struct task *task, const struct spans *spans, bool awake)
{
	struct survey survey = { .overheads = &chain->sources->overheads, .task = task };

	for (size_t i = 0; i < spans->count; i++) {
		const struct span span = spans->list[i];
		const struct waits waits = timeline_waits(timeline, task, span.start, span.end);
		uint64_t reached = span.start;

		for (size_t at = 0; at < waits.count; at++) {
			const struct wait *wait = &waits.list[at];

			if (chain->count && is_doubtful(timeline, wait, span))
				continue;
			spans_add(&survey.own, reached, wait->start);
			reached = wait->end;
			if (!awake || (wait->kind != WAIT_SLEEP && wait->kind != WAIT_LATE))
				count_wait(&survey, wait, span);
		}
		spans_add(&survey.own, reached, span.end);
	}
	survey.own_weight = excess(survey.own.time, spans_overhead(&survey.own, survey.overheads,
								   task, 0, UINT64_MAX));
	return survey;
}

static void free_party(void *data)
{
	struct party *party = data;

	free(party->spans.list);
	free(party);
}

static void cleanup_survey(struct survey *survey)
{
	map_free(&survey->parties, free_party);
	free(survey->own.list);
}

static enum wait_kind main_kind(const struct party *party)
{
	enum wait_kind most = WAIT_SLEEP;

	for (enum wait_kind kind = 0; kind < WAIT_KINDS; kind++) {
		if (party->by_kind[kind] > party->by_kind[most])
			most = kind;
	}
	return most;
}

/*
 * A task has asked for its timeout, but not for the time after it. So a wait for a CPU
 * outweighs a plain timeout unless it is far shorter.
 */
static void prefer_delay(struct survey *survey)
{
	void **parties __free(free) = map_values(&survey->parties);
	uint64_t most;

	if (!survey->heaviest || !is_timeout(survey->heaviest->longest->func))
		return;

	most = max_u64(survey->heaviest->weight / DELAY_PART, survey->own_weight);
	for (size_t i = 0; parties[i]; i++) {
		struct party *party = parties[i];

		if (wait_is_for_cpu(party->longest) && party->longest->task &&
		    party->weight > most) {
			survey->heaviest = party;
			most = party->weight;
		}
	}
}

/* Sleep that is shared among many wakers still counts as one against the task's own time. */
static bool mostly_waits(const struct survey *survey)
{
	return survey->heaviest &&
	       max_u64(survey->heaviest->weight,
		       survey->weights[main_kind(survey->heaviest)]) > survey->own_weight;
}

static struct spans take_spans(struct spans *spans)
{
	const struct spans taken = *spans;

	*spans = (struct spans){};
	return taken;
}

static struct link *add_link(struct chain *chain, const struct timeline *timeline,
			     const struct task *task, const struct spans *spans)
{
	struct link *link = must_have(calloc(1, sizeof(*link)));
	const uint64_t end = spans->count ? spans->list[spans->count - 1].end : 0;

	link->task = task_at(task, end);
	link->agent = AGENT_TASK;
	link->has_every_wait = timeline->has_short_waits && !timeline->shortest;
	link->logged = timeline_waits(timeline, task, 0, UINT64_MAX);
	chain->links[chain->count++] = link;
	return link;
}

static void set_wait(struct link *link, struct party *party)
{
	const struct backtrace *where = party->longest->where;

	link->waits = true;
	link->wait = *party->longest;
	link->wait.kind = main_kind(party);
	link->spans = take_spans(&party->spans);
	if (where) {
		link->where_count = min_u64(where->count, WHERE_MAX);
		memcpy(link->where, where->funcs, link->where_count * sizeof(void *));
	} else if (party->longest->kind == WAIT_SLEEP && link->wait.task) {
		link->waker = *link->wait.task;
	}
}

/* Add what the waker of @sleep did in those parts of it that are in @spans. */
static void add_past(struct link *link, const struct wait *sleep, const struct spans *spans)
{
	const struct waker_past *past = &sleep->past;
	const uint64_t woke = excess(sleep->woken, past->awake);
	const uint64_t left = max_u64(excess(woke, past->slept), sleep->start);
	const uint64_t awake = spans_overlap(spans, max_u64(woke, sleep->start), sleep->end);
	/* No more of its waits for a CPU can lie outside than there is room for. */
	const uint64_t least = excess(past->runnable, excess(past->awake, awake));
	const uint64_t likely = min_u64(share(awake, past->queued, past->seen), past->runnable);
	const uint64_t runnable = min_u64(max_u64(least, likely), awake);
	const uint64_t napped = min_u64(share(awake, past->napped, past->seen), awake - runnable);

	link->guess.running += awake - runnable - napped;
	link->guess.runnable += runnable;
	link->guess.sleeping += napped + spans_overlap(spans, left, min_u64(woke, sleep->end));
}

/* Each wake-up says what its waker had been doing. That helps where it is not traced. */
static void guess_states(struct link *link, const struct link *before, const struct task *task,
			 const struct timeline *timeline, const struct survey *survey)
{
	const uint64_t *known = survey->by_kind;

	for (size_t i = 0; i < before->logged.count; i++) {
		const struct wait *wait = &before->logged.list[i];

		if (wait->task != task)
			continue;
		if (wait->kind != WAIT_SLEEP ||
		    (wait->is_from_switches && !timeline->lacks_switches))
			link->guess.running += spans_overlap(&link->spans, wait->start, wait->end);
		else
			add_past(link, wait, &before->spans);
	}

	/* The waits that the timeline has are not in the step. */
	link->guess.runnable = excess(link->guess.runnable,
				      known[WAIT_QUEUED] + known[WAIT_PREEMPTED]);
	link->guess.sleeping = excess(link->guess.sleeping, known[WAIT_SLEEP] + known[WAIT_LATE]);
	link->guess.running = min_u64(link->guess.running, link->spans.time);
}

/* Whoever held a CPU was running, so the chain ends there. */
static void add_holder(struct chain *chain, const struct timeline *timeline, uint64_t held)
{
	const struct link *before = chain->links[chain->count - 1];
	struct link *link = add_link(chain, timeline, before->wait.task, &before->spans);
	struct survey survey __free(survey) =
		survey_task(chain, timeline, before->wait.task, &before->spans, false);

	link->agent = before->wait.agent;
	link->is_holder = true;
	link->cpu = before->wait.agent_cpu;
	link->spans = take_spans(&survey.own);
	link->guess.running = held;
}

/* Only clocks that disagree, or a lost record, can make two tasks wait for each other at once. */
static bool is_in_chain(const struct chain *chain, const struct task *task)
{
	for (size_t i = 0; i < chain->count; i++) {
		if (chain->links[i]->task.id == task->id)
			return true;
	}
	return false;
}

/* Add the step of @task in @spans. Returns the next task to follow, or NULL. */
static const struct task *add_step(struct chain *chain, const struct timeline *timeline,
				   const struct task *task, const struct spans *spans, bool awake)
{
	struct survey survey __free(survey) = survey_task(chain, timeline, task, spans, awake);
	struct link *link = add_link(chain, timeline, task, spans);
	const struct wait *wait = &link->wait;

	if (chain->count == 1)
		prefer_delay(&survey);
	if (!mostly_waits(&survey)) {
		link->spans = take_spans(&survey.own);
		if (chain->count > 1)
			guess_states(link, chain->links[chain->count - 2], task, timeline, &survey);
		return NULL;
	}

	set_wait(link, survey.heaviest);
	if (!wait->task || chain->count == CHAIN_MAX)
		return NULL;
	if (wait_is_for_cpu(wait)) {
		add_holder(chain, timeline, survey.heaviest->held);
		return NULL;
	}
	return wait->agent == AGENT_TASK && !is_in_chain(chain, wait->task) ? wait->task : NULL;
}

/**
 * chain_follow - find the steps from a call to its root cause
 * @timeline: the waits of the trace
 * @sources: must be complete too, and live as long as the chain
 * @task: the task of the call
 * @call: the time of the call
 * @level: the number of calls around it
 * @awake: leave out the time for which its task slept
 *
 * Return: the chain, to be freed with chain_free().
 */
struct chain chain_follow(const struct timeline *timeline, const struct sources *sources,
			  const struct task *task, struct span call, unsigned int level, bool awake)
{
	const struct spans whole = { &call, 1, call.end - call.start };
	struct chain chain = { .sources = sources };

	task = add_step(&chain, timeline, task, &whole, awake);
	chain.links[0]->level = level;
	for (size_t i = 0; task; i++)
		task = add_step(&chain, timeline, task, &chain.links[i]->spans, false);
	return chain;
}

void chain_free(struct chain *chain)
{
	while (chain->count) {
		struct link *link = chain->links[--chain->count];

		paths_free(&link->paths);
		free(link->spans.list);
		free(link->open);
		free(link);
	}
}
