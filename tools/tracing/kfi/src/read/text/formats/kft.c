// SPDX-License-Identifier: GPL-2.0
/*
 * The logs of the old KFI and KFT. They have a row for each call, in the order
 * of entry, with times in microseconds and no depth:
 *
 *    ENTRY    DELTA  PID[.CPU][i]  FUNCTION  CALLER
 *
 * The stream needs calls in the order of return. So each task has a stack, and a
 * call is emitted when a later row shows that it has ended.
 */
#include <limits.h>
#include <string.h>

#include "read/text/formats/formats.h"

/* A deeper stack means that the file is not a KFT log, or that its rows never seem to end. */
#define DEPTH_MAX	1024

/**
 * struct kft - the run that is being read
 * @started: the time from which its rows count
 * @stopped: the time of its end, or of the end of its latest row
 * @run: its number
 * @mintime: the minimum duration, if the header has one as KFI's does; a Delta of 0 then marks an
 *	open call
 * @is_announced: its kfi_start event has been emitted
 * @stacks: a struct stack for each task
 */
struct kft {
	uint64_t	started;
	uint64_t	stopped;
	uint64_t	run;
	uint64_t	mintime;
	bool		is_announced;
	struct map	stacks;
};

/**
 * struct stack - the open calls of a task
 * @task: the task
 * @calls: the open calls; until one ends, its self field sums up its callees
 * @count: the number of open calls
 * @still_open: how many calls at the bottom have no exit and may have been open at the stop. A call
 *	with no pid, or beneath one that returned, is assumed to have lost its exit.
 */
struct stack {
	const struct task	*task;
	struct call		*calls;
	size_t			count;
	size_t			still_open;
};

struct row {
	struct call		call;
	int			pid;
	struct symbol_text	func;
	struct symbol_text	caller;
};

static struct kft *state_of(const struct text *text)
{
	return text->state;
}

/* Returns what follows the three numbers, or NULL. */
static const char *parse_numbers(const char *at, struct row *row)
{
	uint64_t pid, cpu = 0, delta = 0;
	bool is_interrupt;

	*row = (struct row){};
	if (!scan_number(&at, &row->call.start) || row->call.start > UINT64_MAX >> 12)
		return NULL;
	if (scan_literal(&at, "no exit") || scan_literal(&at, "-1") || scan_literal(&at, "-2"))
		row->call.flags = CALL_UNFINISHED;
	else if (!scan_number(&at, &delta) || delta > UINT64_MAX >> 12)
		return NULL;

	is_interrupt = scan_literal(&at, "-");
	if (!scan_number(&at, &pid) || pid > INT_MAX ||
	    (*at == '.' && (at++, !scan_number(&at, &cpu) || cpu > UINT16_MAX)))
		return NULL;
	row->pid = is_interrupt ? PID_UNKNOWN : (int)pid;
	if (*at == 'i' || is_interrupt)
		row->call.origin.context = CONTEXT_HARDIRQ;
	at += *at == 'i';

	row->call.origin.cpu = cpu;
	row->call.start *= NSEC_PER_USEC;
	row->call.duration = delta * NSEC_PER_USEC;
	return !*at || strchr(BLANKS, *at) ? at : NULL;
}

/* KFT may add the frame pointer and three arguments. */
static bool parse_row(const char *line, struct row *row)
{
	const char *at = parse_numbers(line, row);
	uint64_t ignored;

	if (!at || !scan_symbol(&at, &row->func) || !scan_symbol(&at, &row->caller))
		return false;
	/* A short number is a column of some other table, such as the pid in kd's tree. */
	if (!row->func.length && strcspn(row->func.name, BLANKS) < 8 && row->func.name[1] != 'x')
		return false;
	while (scan_hex(&at, &ignored))
		;
	return is_at_end(at);
}

static bool begins_record(const char *line)
{
	struct row row;

	return parse_row(line, &row);
}

static bool identify(const char *line, struct identity *identity)
{
	*identity = (struct identity){ .value = hash_text(line, strlen(line)) };
	return begins_record(line);
}

/*
 * Emit the innermost open call. If it has no exit, it lasts until the stop if it
 * was open then, and otherwise only as long as its callees.
 */
static void end_top_call(struct text *text, struct stack *stack, bool at_stop)
{
	struct call call = stack->calls[--stack->count];

	if (call.flags & CALL_UNFINISHED) {
		call.duration = call.self;
		if (at_stop && stack->count < stack->still_open)
			call.duration = max_u64(excess(state_of(text)->stopped, call.start),
						call.self);
	}
	stack->still_open = min_u64(stack->still_open, stack->count);
	call.self = excess(call.duration, call.self);
	call.origin.time = call.start + call.duration;
	call.depth = stack->count;
	if (stack->count)
		stack->calls[stack->count - 1].self += call.duration;
	emit_call(text->trace, &call);
}

/* Is @call inside @outer? In the last microsecond of @outer, only the call site can tell. */
static bool is_inside(const struct call *outer, const struct call *call)
{
	uint64_t end = outer->start + outer->duration;

	if (call->start < outer->start)
		return false;
	if (call->flags & CALL_UNFINISHED)
		return call->start < end;
	if (call->caller->name == outer->func->name)
		return call->start <= end && call->start + call->duration <= end + NSEC_PER_USEC;
	return call->start < end && call->start + call->duration <= end;
}

/*
 * Returns how many of the stack's calls enclose @call.
 *
 * KFT loses the exit of a function that enters or leaves interrupt context. So a
 * row with no exit has ended if a call further out is the caller of @call. A row
 * that cannot have lasted until the stop encloses only the rows that name it as
 * their caller.
 */
static size_t find_level(const struct stack *stack, const struct call *call)
{
	bool has_caller = false;
	size_t level = 0;

	for (size_t i = 0; i < stack->count; i++) {
		const struct call *outer = &stack->calls[i];
		bool has_exit = !(outer->flags & CALL_UNFINISHED);
		bool is_caller = call->caller->name == outer->func->name;

		if (has_exit && !is_inside(outer, call))
			break;
		if (has_exit || is_caller || (i < stack->still_open && !has_caller))
			level = i + 1;
		has_caller |= is_caller;
	}
	return level;
}

static int by_task(const void *a, const void *b)
{
	return descending((*(struct stack * const *)b)->task->id,
			  (*(struct stack * const *)a)->task->id);
}

static void end_run(struct text *text)
{
	void **stacks __free(free) = map_values(&state_of(text)->stacks);

	qsort(stacks, state_of(text)->stacks.count, sizeof(*stacks), by_task);
	for (size_t i = 0; stacks[i]; i++) {
		struct stack *stack = stacks[i];

		while (stack->count)
			end_top_call(text, stack, true);
		free(stack->calls);
	}
	map_free(&state_of(text)->stacks, free);
	*state_of(text) = (struct kft){};
}

static void announce(struct text *text, const struct task *task)
{
	struct event start = { .origin = { .task = task, .time = state_of(text)->started },
			       .kind = "kfi_start" };

	event_add(&start, "run", NULL, state_of(text)->run);
	event_add(&start, "mintime", NULL, state_of(text)->mintime);
	emit_event(text->trace, &start);
	state_of(text)->is_announced = true;
}

static enum line_kind take_row(struct text *text, struct row *row)
{
	struct names *names = &text->trace->names;
	struct task *task = names_task(names, text->instance, row->pid, row->call.origin.cpu);
	struct kft *kft = text->state;
	struct stack *stack = map_get_or_make(&kft->stacks, task->id, 0, sizeof(*stack));
	struct call *call = &row->call;

	if (row->pid == PID_UNKNOWN)
		names_set_comm(names, task, "<interrupts>");
	if (!kft->is_announced)
		announce(text, task);

	stack->task = task;
	call->origin.task = task;
	call->func = func_of_symbol(text->trace, &row->func, true);
	call->caller = func_of_symbol(text->trace, &row->caller, false);
	call->start += kft->started;
	call->flags |= CALL_EXACT_START | (kft->mintime && !call->duration ? CALL_UNFINISHED : 0);
	kft->stopped = max_u64(kft->stopped, call->start + call->duration);

	for (size_t level = find_level(stack, call); stack->count > level;)
		end_top_call(text, stack, false);
	if (stack->count == DEPTH_MAX) {
		/*
		 * An open call may have ended with no record. A finished one is certain, so
		 * the row is bad.
		 */
		if (!(stack->calls[DEPTH_MAX - 1].flags & CALL_UNFINISHED))
			return LINE_BAD;
		end_top_call(text, stack, false);
	}
	stack->calls = grow_array(stack->calls, stack->count, sizeof(*stack->calls));
	if ((call->flags & CALL_UNFINISHED) && row->pid != PID_UNKNOWN &&
	    stack->still_open == stack->count)
		stack->still_open++;
	stack->calls[stack->count++] = *call;
	return LINE_RECORD;
}

static bool has_number_after(const char *line, const char *words, uint64_t unit, uint64_t *number)
{
	return scan_literal(&line, words) && scan_time(&line, unit, number);
}

static void take_header(struct text *text, const char *line)
{
	struct kft *kft = text->state;
	uint64_t number;

	if (has_number_after(line, "Kernel Instrumentation Run ID", 1, &number)) {
		end_run(text);
		kft->run = number;
	} else if (has_number_after(line, "Number of entries after filters =", 1, &number)) {
		text->expected += number;
	} else if (strstr(line, "This log is partial")) {
		emit_loss(text->trace, "it was exported from a trace that was not whole");
	} else if (strstr(line, "usecs minimum execution time")) {
		has_number_after(line, "", NSEC_PER_USEC, &kft->mintime);
	} else if (!has_number_after(line, "Logging started at", NSEC_PER_USEC, &kft->started)) {
		has_number_after(line, "Logging stopped at", NSEC_PER_USEC, &kft->stopped);
	}
}

static enum line_kind take(struct text *text, char *line)
{
	struct row row;

	if (parse_row(line, &row))
		return take_row(text, &row);
	take_header(text, line);
	return parse_numbers(line, &row) ? LINE_BAD : LINE_OTHER;
}

static void begin(struct text *text)
{
	text->state = must_have(calloc(1, sizeof(struct kft)));
}

static void end(struct text *text)
{
	end_run(text);
	free(text->state);
}

const struct syntax kft_syntax = {
	.name = "KFT log",
	.format = FORMAT_KFT,
	.begins_record = begins_record,
	.identify = identify,
	.begin = begin,
	.take = take,
	.end = end,
};
