// SPDX-License-Identifier: GPL-2.0
/* kfi why: choosing the slowest calls, and printing an explanation of each */
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

#include "cmd/why/blocked.h"
#include "commands.h"

#define DEFAULT_CALLS	5
#define CALLS_MAX	1000

/* One of the slowest calls so far. The name of its task may be known only at the end. */
struct slow_call {
	uint64_t		weight;
	const struct task	*task;
	uint64_t		named_at;
	json_object		*explanation;
};

/**
 * struct why - the options and the state of the command
 * @io: the input and the output
 * @selection: the calls that are candidates; beneath a candidate, every call counts
 * @wanted: how many calls to show
 * @awake: leave out the time for which tasks slept
 * @with_unfinished: unfinished calls are candidates too
 * @trace: the input
 * @slowest: the slowest calls so far, the slowest first
 * @count: the number of @slowest
 * @unfinished: the number of calls that were skipped for being unfinished
 * @blocked: the tasks that slept in no call of the trace
 * @paths: the merged tree of the candidate that is being walked
 */
struct why {
	struct io_options	io;
	struct selection	selection;
	uint64_t		wanted;
	bool			awake;
	bool			with_unfinished;
	struct trace		*trace;
	struct slow_call	*slowest;
	size_t			count;
	uint64_t		unfinished;
	struct blocked_tasks	blocked;
	struct paths		paths;
};

static void read_options(struct why *why, int argc, char **argv)
{
	const struct option_row options[] = {
		INPUT_OPTION(&why->io),
		OUTPUT_OPTION(&why->io),
		INSTANCE_OPTION(&why->io),
		JSON_OPTION(&why->io),
		{ 'n', "limit", "N", take_number, &why->wanted, "the N slowest calls (default 5)" },
		{ 0, "running", NULL, take_flag, &why->awake, "leave the time asleep out" },
		{ 0, "unfinished", NULL, take_flag, &why->with_unfinished,
		  "calls that never returned too, and blocked tasks" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi why [OPTION...] [FILE]",
		.about = "Follow each of the slowest calls down its heaviest path, to the\n"
			 "function that used the time or slept it.",
		.options = options,
		.more_options = selection_options(&why->selection),
		.examples = "  kfi why                     the five slowest calls in trace.dat\n"
			    "  kfi why -f sys_fsync -n 1   the slowest fsync\n"
			    "  kfi why --running           on a whole system, where tasks wait\n"
			    "  kfi why --unfinished -t dd  where a task is stuck\n",
	};

	take_input_operand(&why->io, parse_options(&usage, argc, argv));
	if (!why->wanted || why->wanted > CALLS_MAX)
		usage_error("--limit takes 1 to %d", CALLS_MAX);
}

static uint64_t weight_of(const struct why *why, const struct node *node)
{
	return node->duration - (why->awake ? node->sleeping : 0);
}

/* These functions only dispatch a system call or an exception, and do not say which one. */
static const char * const dispatchers[] = {
	"x64_sys_call", "ia32_sys_call", "do_syscall_64", "do_el0_svc*", "el0_svc_common*",
	"invoke_syscall*",
};

static bool is_dispatcher(const struct func *func)
{
	for (size_t i = 0; i < ARRAY_SIZE(dispatchers); i++) {
		if (!fnmatch(dispatchers[i], func->name, 0))
			return true;
	}
	return false;
}

/*
 * Look beneath the idle loop and the dispatchers, unless --func is given. An idle
 * CPU is not slow, but its interrupts can be.
 */
static bool is_passed_over(const struct why *why, const struct node *node)
{
	return !why->selection.funcs.words.count &&
	       (node->func->role == ROLE_IDLE ||
		(node->self < node->duration / 2 && is_dispatcher(node->func)));
}

/* The outermost calls that pass the filters are the candidates. */
static bool enter(void *data, struct visit *visit)
{
	const struct node *node = &visit->node;
	struct why *why = data;

	if (visit->parent && visit->parent->state) {
		visit->state = paths_add(&why->paths, visit->parent->state, visit);
		return true;
	}

	selection_apply(&why->selection, visit, trace_facts(why->trace)->first);
	if (!visit->is_selected || is_passed_over(why, node))
		return true;
	if ((node->flags & CALL_UNFINISHED) && !why->with_unfinished) {
		why->unfinished++;
		return true;
	}
	if (why->count == why->wanted &&
	    weight_of(why, node) <= why->slowest[why->count - 1].weight)
		return false;
	visit->state = paths_add(&why->paths, NULL, visit);
	return true;
}

static void leave(void *data, struct visit *visit)
{
	const struct node *node = &visit->node;
	struct why *why = data;
	struct slow_call call = { weight_of(why, node), visit->task, visit->tree_end, NULL };
	size_t at;

	if (!visit->state || (visit->parent && visit->parent->state))
		return;

	call.explanation = new_result();
	add_explanation(call.explanation, &why->paths, why->awake);
	paths_free(&why->paths);
	if (!trace_facts(why->trace)->untimed)
		add_number(call.explanation, "start_ns", node->start);
	add_flag(call.explanation, "unfinished", node->flags & CALL_UNFINISHED);

	if (why->count == why->wanted)
		json_object_put(why->slowest[--why->count].explanation);
	for (at = why->count++; at && why->slowest[at - 1].weight < call.weight; at--)
		why->slowest[at] = why->slowest[at - 1];
	why->slowest[at] = call;
}

static void take_event(void *data, const struct event *event)
{
	blocked_take_event(&((struct why *)data)->blocked, event);
}

/* A blocked task is an answer, even from a trace with no calls. */
static void choose_blocked(struct why *why)
{
	const struct trace_facts *facts = trace_facts(why->trace);

	blocked_choose(&why->blocked, &why->selection, why->trace,
		       why->with_unfinished ? why->wanted : 0);
	if (!facts->calls && why->blocked.left_out && !why->with_unfinished)
		die("%s has no calls; --unfinished shows where its tasks are blocked", facts->path);
	if (!why->blocked.count)
		selection_check(&why->selection, why->trace);
}

static void print(const struct why *why, const json_object *blocked)
{
	bool has_unproven = false;

	trace_print_summary(why->trace);
	for (size_t i = 0; i < why->count; i++) {
		const struct task task = task_at(why->slowest[i].task, why->slowest[i].named_at);

		char *label __free(free) = task_label(&task);

		add_text(why->slowest[i].explanation, "label", label);
		print_explanation(why->slowest[i].explanation, i + 1);
		has_unproven |= is_unproven(why->slowest[i].explanation);
	}
	if (why->with_unfinished)
		blocked_print(blocked, why->blocked.left_out);
	if (has_unproven)
		print_unproven_hint();
	if (why->unfinished)
		printf("\n%s# %" PRIu64 " call%s never returned; see --unfinished%s\n",
		       style(STYLE_FAINT), why->unfinished, plural(why->unfinished),
		       style(STYLE_PLAIN));
}

int why_main(int argc, char **argv)
{
	struct why why = { .wanted = DEFAULT_CALLS };
	const struct visitor visitor = {
		.enter = enter, .leave = leave, .event = take_event, .data = &why,
	};
	struct json_object *result __free(json) = new_result();
	json_object *calls;

	read_options(&why, argc, argv);
	why.slowest = must_have(calloc(why.wanted, sizeof(*why.slowest)));
	why.trace = trace_open(&why.io);
	forest_walk(why.trace, &visitor);
	choose_blocked(&why);

	trace_describe(why.trace, result);
	calls = add_array(result, "calls");
	for (size_t i = 0; i < why.count; i++) {
		const struct task task = task_at(why.slowest[i].task, why.slowest[i].named_at);

		add_task(why.slowest[i].explanation, &task);
		json_object_array_add(calls, why.slowest[i].explanation);
	}
	blocked_describe(&why.blocked, add_array(result, "blocked"));

	redirect_output(why.io.output);
	if (why.io.json)
		print_json(result);
	else
		print(&why, member(result, "blocked"));

	blocked_free(&why.blocked);
	free(why.slowest);
	selection_free(&why.selection);
	trace_close(why.trace);
	return EXIT_SUCCESS;
}
