// SPDX-License-Identifier: GPL-2.0
/*
 * Pairing the entry and exit records of function_graph into calls.
 *
 * An exit record has everything that a call needs except its self time. To compute
 * that, each task has a stack of frames and a list of the calls that have returned
 * inside them. Entry records are needed only for calls that never return, and with
 * tracing_thresh there are none. A level with no entry record still gets a frame,
 * without a function. If a frame gets no exit record, its callees pass to the frame
 * above it.
 */
#include <string.h>

#include "read/graph/frame.h"
#include "read/graph/graph.h"

/* When a frame has this many callees, those in the middle are merged into one to save memory. */
#define CALLEES_MAX	256

/* The timestamps are distrusted when mismatches outnumber matches by this many. */
#define CLOCK_VOTES	3

/**
 * struct stack - the open calls of one task
 * @last: the origin of the task's last record
 * @frames: one frame for each depth
 * @count: the number of open frames
 * @room: the number of allocated frames
 * @callees: the callees of all open frames, in the order of time
 * @callee_count: the number of callees
 * @callee_room: the number of allocated callees
 * @gaps: the trace's number of gaps at the task's last record
 * @overruns: the number of the task's calls that did not fit on the shadow stack
 */
struct stack {
	struct origin		last;
	struct graph_frame	*frames;
	unsigned int		count;
	unsigned int		room;
	struct callee		*callees;
	size_t			callee_count;
	size_t			callee_room;
	uint64_t		gaps;
	uint64_t		overruns;
};

/*
 * If records were lost since the task's last one, its open calls may have ended and
 * others may have begun. Mark its frames as unsure.
 */
static void apply_gaps(const struct graph *graph, struct stack *stack)
{
	if (stack->gaps == graph->trace->facts.gaps)
		return;
	for (unsigned int i = 0; i < stack->count; i++) {
		stack->frames[i].first = 0;
		stack->frames[i].early = 0;
		stack->frames[i].unsure = true;
	}
	stack->callee_count = 0;
	stack->gaps = graph->trace->facts.gaps;
}

/* Returns the task's stack, with a frame at the depth of @call and none beneath that. */
static struct stack *stack_for(struct graph *graph, const struct call *call)
{
	struct stack *stack = map_get_or_make(&graph->stacks, (uintptr_t)call->origin.task, 0,
					      sizeof(*stack));
	bool after_gap = stack->gaps != graph->trace->facts.gaps;

	apply_gaps(graph, stack);
	if (!stack->count)
		stack->callee_count = 0;
	if (stack->room <= call->depth) {
		stack->room = call->depth + 16;
		stack->frames = must_have(reallocarray(stack->frames, stack->room,
						       sizeof(*stack->frames)));
	}
	while (stack->count <= call->depth) {
		stack->frames[stack->count++] = (struct graph_frame){
			.start = call->start, .first = stack->callee_count, .unsure = after_gap
		};
	}
	stack->count = call->depth + 1;

	stack->last = call->origin;
	graph->now = max_u64(graph->now, call->origin.time);
	return stack;
}

/* Open a frame. @entry must have an origin, a function, a start and a depth. */
void graph_enter(struct graph *graph, const struct call *entry)
{
	struct stack *stack = stack_for(graph, entry);
	struct graph_frame *frame = &stack->frames[entry->depth];
	size_t early = stack->callee_count - frame->first;

	/* Only an interrupt is logged beneath a call before its entry. */
	if (frame->func || frame->unsure || early > INTERRUPT_CALLS_MAX)
		early = 0;
	*frame = (struct graph_frame){
		.func = entry->func,
		.start = entry->start,
		.first = stack->callee_count - early,
		.early = early,
		.cpu = entry->origin.cpu,
	};
	graph->has_unknown_entries |= entry->origin.task->pid == PID_UNKNOWN;
}

static void fold_callees(struct stack *stack, size_t first)
{
	size_t from = first + INTERRUPT_CALLS_MAX, to = stack->callee_count - INTERRUPT_CALLS_MAX;

	stack->callees[from].duration = time_of_callees(stack->callees, from, to);
	memmove(&stack->callees[from + 1], &stack->callees[to],
		INTERRUPT_CALLS_MAX * sizeof(*stack->callees));
	stack->callee_count = from + 1 + INTERRUPT_CALLS_MAX;
}

/* Replace the callees from @from to @to, which ran inside @call, by @call itself. */
static void replace_callees(struct stack *stack, size_t from, size_t to, const struct call *call)
{
	size_t after = stack->callee_count - to;

	if (stack->callee_count == stack->callee_room) {
		stack->callee_room = 2 * stack->callee_room + 8;
		stack->callees = must_have(reallocarray(stack->callees, stack->callee_room,
							sizeof(*stack->callees)));
	}
	memmove(&stack->callees[from + 1], &stack->callees[to], after * sizeof(*stack->callees));
	stack->callees[from] = (struct callee){
		call->start, call->duration, call->origin.cpu, call->origin.context,
		call->flags & CALL_EXACT_START
	};
	stack->callee_count = from + 1 + after;

	if (stack->count &&
	    stack->callee_count - stack->frames[stack->count - 1].first > CALLEES_MAX)
		fold_callees(stack, stack->frames[stack->count - 1].first);
}

/*
 * @call has no entry record. Is that entry open on another CPU, where the task is
 * unknown on one of the two? Then the call has migrated, and appears as two halves.
 */
static bool has_changed_cpu(const struct graph *graph, const struct call *call)
{
	void **stacks __free(free) = map_values(&graph->stacks);

	for (size_t i = 0; stacks[i]; i++) {
		const struct stack *other = stacks[i];
		bool may_be_same = other->last.task->pid == PID_UNKNOWN ||
				   call->origin.task->pid == PID_UNKNOWN;

		if (may_be_same && other->last.cpu != call->origin.cpu &&
		    other->count > call->depth && other->frames[call->depth].func &&
		    (!call->func || other->frames[call->depth].func == call->func))
			return true;
	}
	return false;
}

/*
 * Check whether the timestamps count nanoseconds, since text prints the ticks of
 * any trace clock as if they did. A single mismatch may only mean that a record was
 * delayed, so the calls vote.
 */
static void check_clock(struct graph *graph, const struct graph_frame *frame,
			const struct call *call)
{
	uint64_t span = excess(call->origin.time, frame->start);

	if (!frame->func || frame->unsure || frame->cpu != call->origin.cpu ||
	    span == call->duration || (call->flags & CALL_EXACT_START))
		return;
	if (span > call->duration / 4 * 3 && span < call->duration / 3 * 4)
		graph->clock_votes++;
	else if (call->duration >= NSEC_PER_MSEC)
		graph->clock_votes--;

	if (graph->clock_votes <= -CLOCK_VOTES) {
		graph->trace->facts.untimed = true;
		emit_note(graph->trace,
			  "its timestamps are not used, since they do not match its durations");
	}
}

/*
 * Close a frame and emit its call. @call needs what graph_enter() needs and a
 * duration, but may lack the function. Returns false if the function cannot be
 * found.
 */
bool graph_leave(struct graph *graph, struct call *call)
{
	struct trace_facts *facts = &graph->trace->facts;
	struct stack *stack = stack_for(graph, call);
	const struct graph_frame *frame = &stack->frames[--stack->count];
	size_t count = stack->callee_count - frame->first;
	struct inside inside;

	if (!frame->func && graph->has_unknown_entries && !facts->unknown_tasks)
		facts->unknown_tasks = has_changed_cpu(graph, call);
	call->func = call->func ?: frame->func;
	if (!call->func)
		return false;

	inside = find_inside(frame, call, count ? &stack->callees[frame->first] : NULL, count,
			     !facts->untimed);
	call->logged_ahead = count - inside.to;
	if (!facts->untimed && !call->logged_ahead && !frame->early)
		check_clock(graph, frame, call);

	call->duration = max_u64(call->duration, inside.time);
	call->self = call->duration - inside.time;
	call->flags |= frame->unsure ? CALL_UNSURE : 0;
	if (facts->untimed || (call->logged_ahead && !(call->flags & CALL_EXACT_START)))
		call->start = frame->start;
	if (facts->untimed)
		call->origin.time = call->start + call->duration;
	else if (call->logged_ahead)
		call->origin.time = min_u64(call->origin.time, call->start + call->duration);
	graph->now = max_u64(graph->now, call->origin.time);

	replace_callees(stack, frame->first + inside.from, frame->first + inside.to, call);
	emit_call(graph->trace, call);
	return true;
}

/* Count the calls that were too deep. @count is the task's running total, from an exit record. */
void graph_note_overruns(struct graph *graph, const struct task *task, uint64_t count)
{
	struct stack *stack = count ? map_get(&graph->stacks, (uintptr_t)task, 0) : NULL;

	if (stack && count > stack->overruns) {
		graph->trace->facts.too_deep += count - stack->overruns;
		stack->overruns = count;
	}
}

static void end_open_calls(struct graph *graph, struct stack *stack)
{
	uint64_t callees = 0;

	apply_gaps(graph, stack);
	while (stack->count--) {
		const struct graph_frame *frame = &stack->frames[stack->count];
		struct call call = {
			.origin = { stack->last.task, graph->now, stack->last.cpu, CONTEXT_TASK },
			.func = frame->func,
			.start = frame->start,
			.depth = stack->count,
			.flags = CALL_UNFINISHED,
		};

		callees += time_of_callees(stack->callees, frame->first, stack->callee_count);
		stack->callee_count = frame->first;
		if (!frame->func || frame->unsure)
			continue;
		/* Without timestamps, the time for which the call has been open is unknown. */
		call.duration = graph->trace->facts.untimed ? 0 : excess(graph->now, frame->start);
		call.duration = max_u64(call.duration, callees);
		call.self = call.duration - callees;
		callees = call.duration;
		emit_call(graph->trace, &call);
	}
	free(stack->frames);
	free(stack->callees);
}

static int by_task(const void *a, const void *b)
{
	return descending((*(struct stack * const *)b)->last.task->id,
			  (*(struct stack * const *)a)->last.task->id);
}

/* Emit the calls that are still open as unfinished, and reset @graph. */
void graph_finish(struct graph *graph)
{
	void **stacks __free(free) = map_values(&graph->stacks);

	qsort(stacks, graph->stacks.count, sizeof(*stacks), by_task);
	for (size_t i = 0; stacks[i]; i++)
		end_open_calls(graph, stacks[i]);
	map_free(&graph->stacks, free);
	*graph = (struct graph){ .trace = graph->trace };
}
