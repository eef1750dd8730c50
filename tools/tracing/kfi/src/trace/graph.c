// SPDX-License-Identifier: GPL-2.0
/*
 * Making calls of function_graph's entries and exits.
 *
 * An exit has all that a call needs but its self time, so each task has a stack
 * that sums the callees. Entries are needed only for the calls that never
 * return, and with tracing_thresh there are none. A level that had no entry has
 * a frame all the same, with no function.
 */
#include "trace/graph.h"

/**
 * struct frame - an open call
 * @func: or NULL
 * @start: the time of its entry, or of the first record beneath it
 * @callees: the time of the calls beneath it that have returned
 * @unsure: records have been lost since it began
 */
struct frame {
	const struct func	*func;
	uint64_t		start;
	uint64_t		callees;
	bool			unsure;
};

/**
 * struct stack - of one task
 * @last: the stamp of its last record
 * @frames: one for each depth
 * @count: those that are open
 * @room: those that are allocated
 * @gaps: the trace's count of them at that record
 */
struct stack {
	struct stamp	last;
	struct frame	*frames;
	unsigned int	count;
	unsigned int	room;
	uint64_t	gaps;
};

/* After a loss, what was open may have ended, and other calls may be open in its place. */
static void mind_gaps(const struct graph *graph, struct stack *stack)
{
	for (unsigned int i = 0; stack->gaps != graph->trace->facts.gaps && i < stack->count; i++) {
		stack->frames[i].callees = 0;
		stack->frames[i].unsure = true;
	}
	stack->gaps = graph->trace->facts.gaps;
}

/* Returns the task's stack with @count frames open. */
static struct stack *settle(struct graph *graph, const struct call *call, unsigned int count)
{
	struct stack *stack = map_get_or_make(&graph->stacks, (uintptr_t)call->stamp.task, 0,
					      sizeof(*stack));
	bool after_gap = stack->gaps != graph->trace->facts.gaps;

	mind_gaps(graph, stack);
	if (stack->room <= count) {
		stack->room = count + 16;
		stack->frames = must_have(reallocarray(stack->frames, stack->room,
						       sizeof(*stack->frames)));
	}
	while (stack->count < count)
		stack->frames[stack->count++] = (struct frame){ NULL, call->start, 0, after_gap };
	/* Calls that had no exit leave their callees to their caller. */
	for (; stack->count > count; stack->count--) {
		if (stack->count > 1)
			stack->frames[stack->count - 2].callees +=
				stack->frames[stack->count - 1].callees;
	}

	stack->last = call->stamp;
	graph->now = max_u64(graph->now, call->stamp.time);
	return stack;
}

/* @entry has a stamp, a function, a start and a depth. */
void graph_enter(struct graph *graph, const struct call *entry)
{
	struct stack *stack = settle(graph, entry, entry->depth);

	stack->frames[stack->count++] =
		(struct frame){ .func = entry->func, .start = entry->start };
}

/* @call has a duration too, and may lack the function. Returns false if that cannot be known. */
bool graph_leave(struct graph *graph, struct call *call)
{
	struct stack *stack = settle(graph, call, call->depth + 1);
	const struct frame *frame = &stack->frames[--stack->count];

	call->func = call->func ?: frame->func;
	if (!call->func) {
		stack->count++;
		return false;
	}

	if (graph->trace->facts.untimed) {
		call->start = frame->start;
		call->stamp.time = call->start + call->duration;
		graph->now = max_u64(graph->now, call->stamp.time);
	}
	call->self = excess(call->duration, frame->callees);
	call->flags |= frame->unsure ? CALL_UNSURE : 0;
	if (stack->count)
		stack->frames[stack->count - 1].callees += call->duration;
	emit_call(graph->trace, call);
	return true;
}

static void end_open_calls(struct graph *graph, struct stack *stack)
{
	uint64_t callees = 0;

	mind_gaps(graph, stack);
	while (stack->count--) {
		const struct frame *frame = &stack->frames[stack->count];
		struct call call = {
			.stamp = { stack->last.task, graph->now, stack->last.cpu, CONTEXT_TASK },
			.func = frame->func,
			.start = frame->start,
			.depth = stack->count,
			.flags = CALL_UNFINISHED,
		};

		callees += frame->callees;
		if (!frame->func || frame->unsure)
			continue;
		/* With no stamps, there is no telling how long it has been open. */
		call.duration = graph->trace->facts.untimed ? 0 : excess(graph->now, frame->start);
		call.duration = max_u64(call.duration, callees);
		call.self = call.duration - callees;
		callees = call.duration;
		emit_call(graph->trace, &call);
	}
	free(stack->frames);
}

static int by_task(const void *a, const void *b)
{
	return descending((*(struct stack * const *)b)->last.task->id,
			  (*(struct stack * const *)a)->last.task->id);
}

/* What is still open is unfinished. The graph is then as new. */
void graph_finish(struct graph *graph)
{
	void **stacks __free(free) = map_values(&graph->stacks);

	qsort(stacks, graph->stacks.count, sizeof(*stacks), by_task);
	for (size_t i = 0; stacks[i]; i++)
		end_open_calls(graph, stacks[i]);
	map_free(&graph->stacks, free);
	graph->now = 0;
}
