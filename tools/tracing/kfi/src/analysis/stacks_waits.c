// SPDX-License-Identifier: GPL-2.0
/*
 * The time off the CPU by call stack, with the waker or the holder of the CPU on top.
 *
 * Each call contributes the waits in its self time. The timeline says who ended them,
 * and what it does not explain has no waker.
 *
 * A record of the kfi tracer has the waker's stack. A sched_waking record does not, so
 * that stack is taken from the calls which the waker had open at the time. Those may
 * be visited after the sleeper's, so the wakers are added when the walk is over.
 */
#include "analysis/stacks.h"

/* A call on a waker's stack. Equal stacks are the same object. */
struct waker_call {
	const struct waker_call	*caller;
	const struct func	*func;
};

/* @time of @wait belongs on top of @frame. */
struct placed_wait {
	struct stack		*frame;
	const struct wait	*wait;
	uint64_t		time;
};

/* The sleeps that one task ended, in order. The walk has passed those before @next. */
struct wakeups {
	const struct wait	**list;
	size_t			count;
	size_t			next;
};

/**
 * struct open_call - the state of a visit
 * @frame: the frame of the call, or NULL if it is not selected
 * @left: the waits in its self time that have not been found in the timeline
 * @rest: the waits that are neither in its self time nor in its children so far
 * @reached: the end of its last child so far
 */
struct open_call {
	struct stack		*frame;
	struct self_time	left;
	struct call_parts	rest;
	uint64_t		reached;
};

/**
 * struct reading - the state of the walk
 * @stacks: the result
 * @selection: the calls whose waits count. All are visited, since any may be a waker's.
 * @facts: the facts of the trace
 * @timeline: its waits
 * @wakeups: for each task, a struct wakeups of the sleeps that have no stack of the waker
 * @waker_calls: each struct waker_call, by caller and function
 * @wakers: for a sleep, the innermost struct waker_call
 * @placed: the waits that have been found in calls
 * @placed_count: the number of @placed
 */
struct reading {
	struct stacks			*stacks;
	struct selection		*selection;
	const struct trace_facts	*facts;
	struct timeline			timeline;
	struct map			wakeups;
	struct map			waker_calls;
	struct map			wakers;
	struct placed_wait		*placed;
	size_t				placed_count;
};

static int by_wakeup(const void *a, const void *b)
{
	return descending((*(const struct wait * const *)b)->woken,
			  (*(const struct wait * const *)a)->woken);
}

static void list_wakeup(struct reading *reading, const struct wait *wait)
{
	struct wakeups *wakeups;

	if (wait->kind != WAIT_SLEEP || !wait->task || wait->where)
		return;
	wakeups = map_get_or_make(&reading->wakeups, (uintptr_t)wait->task, 0, sizeof(*wakeups));
	wakeups->list = grow_array(wakeups->list, wakeups->count, sizeof(struct wait *));
	wakeups->list[wakeups->count++] = wait;
}

static void list_wakeups(void *data, struct forest *forest)
{
	struct reading *reading = data;

	const struct task **tasks __free(free) = timeline_tasks(&reading->timeline);
	void **lists __free(free) = NULL;

	(void)forest;
	for (size_t i = 0; tasks[i]; i++) {
		const struct waits waits = timeline_waits(&reading->timeline, tasks[i], 0,
							  UINT64_MAX);

		for (size_t at = 0; at < waits.count; at++)
			list_wakeup(reading, &waits.list[at]);
	}

	lists = map_values(&reading->wakeups);
	for (size_t i = 0; lists[i]; i++) {
		const struct wakeups *wakeups = lists[i];

		qsort(wakeups->list, wakeups->count, sizeof(struct wait *), by_wakeup);
	}
}

/* The stack of an interrupt does not go on into the calls that it interrupted. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static struct waker_call *waker_call_of(struct reading *reading, const struct visit *visit)
{
	const struct waker_call *caller = visit->parent && !is_interrupt(visit) ?
					  waker_call_of(reading, visit->parent) : NULL;
	struct waker_call *call = map_get_or_make(&reading->waker_calls, (uintptr_t)caller,
						  (uintptr_t)visit->node.func, sizeof(*call));

	*call = (struct waker_call){ caller, visit->node.func };
	return call;
}

static void take_wakeups(struct reading *reading, const struct visit *visit, uint64_t from,
			 uint64_t to)
{
	struct wakeups *wakeups = map_get(&reading->wakeups, (uintptr_t)visit->task, 0);

	while (wakeups && wakeups->next < wakeups->count &&
	       wakeups->list[wakeups->next]->woken < to) {
		const struct wait *sleep = wakeups->list[wakeups->next++];
		const bool is_by_task = sleep->agent == AGENT_TASK;

		if (sleep->woken >= from && is_by_task == !visit->node.context)
			map_put(&reading->wakers, (uintptr_t)sleep, 0,
				waker_call_of(reading, visit));
	}
}

static void place_wait(struct reading *reading, struct placed_wait placed)
{
	reading->placed = grow_array(reading->placed, reading->placed_count, sizeof(placed));
	reading->placed[reading->placed_count++] = placed;
}

/*
 * The call had no child open from its last one until @to. A wait belongs to the call
 * that has its middle, since either end may seem to lie outside.
 */
static void take_self_time(struct reading *reading, const struct visit *visit, uint64_t to)
{
	struct open_call *call = visit->state;
	const struct waits waits = timeline_waits(&reading->timeline, visit->task, call->reached,
						  to);

	take_wakeups(reading, visit, call->reached, to);
	for (size_t i = 0; i < waits.count; i++) {
		const struct wait *wait = &waits.list[i];
		uint64_t *left = self_time_part(&call->left, wait->kind);
		uint64_t time;

		if (!left || !*left || wait_middle(wait) < call->reached || wait_middle(wait) >= to)
			continue;
		time = min_u64(*left, wait->end - wait->start);
		*left -= time;
		place_wait(reading, (struct placed_wait){ call->frame, wait, time });
	}
}

/*
 * A wait begins at the sched_switch tracepoint, but the task then still makes the calls
 * that finish the switch. So the self time of their caller may be shorter than its wait.
 */
static struct call_parts waits_beyond_self(const struct node *node)
{
	/* The waits may have been in calls that are lost. */
	if (node->missing || (node->flags & CALL_PARTS_LOST))
		return (struct call_parts){};
	return (struct call_parts){
		.sleeping = excess(node->sleeping, node->slept),
		.runnable = excess(node->runnable, node->queued + node->preempted),
		.preempted = excess(node->displaced, node->preempted),
	};
}

static void take_child(struct open_call *call, const struct visit *child)
{
	call->reached = child->end;
	call->rest.sleeping = excess(call->rest.sleeping, child->node.sleeping);
	call->rest.runnable = excess(call->rest.runnable, child->node.runnable);
	call->rest.preempted = min_u64(excess(call->rest.preempted, child->node.displaced),
				       call->rest.runnable);
}

static bool enter(void *data, struct visit *visit)
{
	struct open_call *call = must_have(calloc(1, sizeof(*call)));
	const struct node *node = &visit->node;
	struct reading *reading = data;
	struct stacks *stacks = reading->stacks;
	const struct open_call *parent;

	if (visit->parent) {
		take_self_time(reading, visit->parent, node->start);
		take_child(visit->parent->state, visit);
	}
	visit->state = call;
	call->reached = node->start;

	selection_apply(reading->selection, visit, reading->facts->first);
	if (!visit->is_selected)
		return true;
	parent = visit->selected_parent ? visit->selected_parent->state : NULL;
	call->frame = stacks_call(stacks, parent ? parent->frame :
					  stacks_base(stacks, visit->task, visit->tree_end), node);
	if ((node->flags & CALL_UNFINISHED) && !stacks->with_unfinished)
		return true;

	call->frame->count[stacks->side] += node->sleeping || node->runnable;
	/* An idle CPU is not a task that waits. */
	if (node->func->role != ROLE_IDLE) {
		call->left = self_time_of(node);
		call->rest = waits_beyond_self(node);
	}
	return true;
}

static void leave(void *data, struct visit *visit)
{
	struct open_call *call __free(free) = visit->state;
	struct reading *reading = data;
	struct self_time *left = &call->left;

	take_self_time(reading, visit, visit->end);
	left->slept += call->rest.sleeping;
	left->queued += excess(call->rest.runnable, call->rest.preempted);
	left->preempted += call->rest.preempted;
	if (call->frame)
		stacks_add_self(reading->stacks, call->frame, (struct self_time){
			.total = left->slept + left->queued + left->preempted,
			.slept = left->slept,
			.queued = left->queued,
			.preempted = left->preempted,
		});
}

/* A trace with no calls still shows who waited for whom. The tasks stand in for the stacks. */
static void place_on_tasks(struct reading *reading)
{
	const struct task **tasks __free(free) = timeline_tasks(&reading->timeline);
	struct selection *selection = reading->selection;

	if (selection->funcs.words.count || selection->under.words.count || selection->runs.count)
		die("%s has no calls, so --func, --under and --run do not apply",
		    reading->facts->path);
	if (reading->timeline.shortest)
		warning("there are so many waits that those under %s are left out",
			show_duration(reading->timeline.shortest).text);

	for (size_t i = 0; tasks[i]; i++) {
		const struct waits waits = timeline_waits(&reading->timeline, tasks[i], 0,
							  UINT64_MAX);

		for (size_t at = 0; at < waits.count; at++) {
			const struct wait *wait = &waits.list[at];
			const struct origin origin = { tasks[i], wait->start, wait->cpu, 0 };

			if (wait->kind == WAIT_SPIN || wait->end - wait->start < selection->min ||
			    !selection_has_event(selection, &origin, reading->facts->first))
				continue;
			place_wait(reading, (struct placed_wait){
				stacks_task(reading->stacks, tasks[i], wait->start), wait,
				wait->end - wait->start
			});
		}
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static struct stack *add_waker_calls(struct stacks *stacks, struct stack *frame,
				     const struct waker_call *call)
{
	return call ? stacks_waker_call(stacks, add_waker_calls(stacks, frame, call->caller),
					call->func) : frame;
}

static void add_placed(struct reading *reading, const struct placed_wait *placed)
{
	const struct wait *wait = placed->wait;
	const struct waker_call *waker = map_get(&reading->wakers, (uintptr_t)wait, 0);
	const uint64_t held = wait->kind == WAIT_SLEEP ? placed->time :
							 min_u64(wait->held, placed->time);
	struct stacks *stacks = reading->stacks;
	struct stack *frame = stacks_wait(stacks, placed->frame, wait->kind);

	frame->self[stacks->side] += placed->time - held;
	frame = stacks_agent(stacks, frame, wait);
	frame = waker ? add_waker_calls(stacks, frame, waker) :
			stacks_agent_calls(stacks, frame, wait);
	frame->self[stacks->side] += held;
}

static void free_wakeups(void *data)
{
	struct wakeups *wakeups = data;

	free(wakeups->list);
	free(wakeups);
}

/* Like stacks_read(), but only the waits count. @stacks must have @with_waits set. */
void stacks_read_waits(struct stacks *stacks, unsigned int side, struct trace *trace,
		       struct selection *selection)
{
	struct reading reading = {
		.stacks = stacks, .selection = selection, .facts = trace_facts(trace)
	};
	const struct visitor visitor = {
		.enter = enter,
		.leave = leave,
		.begin = list_wakeups,
		.data = &reading,
		.timeline = &reading.timeline,
		.in_order = true,
	};

	stacks->side = side;
	selection_forget(selection);
	forest_walk(trace, &visitor);
	if (!reading.facts->calls && reading.timeline.count)
		place_on_tasks(&reading);
	else
		selection_check(selection, trace);
	for (size_t i = 0; i < reading.placed_count; i++)
		add_placed(&reading, &reading.placed[i]);

	free(reading.placed);
	map_free(&reading.wakers, NULL);
	map_free(&reading.waker_calls, free);
	map_free(&reading.wakeups, free_wakeups);
	timeline_free(&reading.timeline);
	map_free(&stacks->labels, NULL);
}
