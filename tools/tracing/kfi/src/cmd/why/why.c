// SPDX-License-Identifier: GPL-2.0
/* kfi why: the hits of watches, and then the slowest calls with an explanation of each */
#include <inttypes.h>
#include <stdio.h>

#include "cmd/why/blocked.h"
#include "commands.h"

#define DEFAULT_CALLS	5
#define CALLS_MAX	1000

/* An idle call with less time than this besides its sleep has done nothing worth a look. */
#define IDLE_REST_MAX	NSEC_PER_MSEC

/**
 * struct slow_call - one of the slowest calls so far
 * @weight: the time by which it is ranked, without the tracer's part
 * @is_idle: it only waited for work, and comes after all other calls
 * @task: its task, which is valid until the trace is read again
 * @named_at: the time of the task's name, which may be known only at the end of the trace
 * @span: its time
 * @level: the number of calls around it
 * @explanation: the result
 * @chain: its waits, once the trace is read
 */
struct slow_call {
	uint64_t		weight;
	bool			is_idle;
	const struct task	*task;
	uint64_t		named_at;
	struct span		span;
	unsigned int		level;
	json_object		*explanation;
	struct chain		chain;
};

/**
 * struct why - the options and the state of the command
 * @io: the input and the output
 * @selection: the calls that are candidates; beneath a candidate, every call counts
 * @wanted: how many calls to show, and how many findings about watches
 * @awake: leave out the time for which tasks slept
 * @with_unfinished: unfinished calls are candidates too
 * @with_idle: rank calls that wait for work like any other
 * @trace: the input
 * @timeline: its waits
 * @sources: the tracer's own time in it, and its names
 * @slowest: the slowest calls so far, the slowest first
 * @count: the number of @slowest
 * @unfinished: the number of calls that were skipped for being unfinished
 * @has_demoted: a call has been ranked lower for waiting for work
 * @blocked: the tasks that slept in no call of the trace
 * @hits: the hits of watches
 * @paths: the merged tree of the candidate that is being walked
 */
struct why {
	struct io_options	io;
	struct selection	selection;
	uint64_t		wanted;
	bool			awake;
	bool			with_unfinished;
	bool			with_idle;
	struct trace		*trace;
	struct timeline		timeline;
	struct sources		sources;
	struct slow_call	*slowest;
	size_t			count;
	uint64_t		unfinished;
	bool			has_demoted;
	struct blocked_tasks	blocked;
	struct hits		hits;
	struct paths		paths;
};

static void read_options(struct why *why, int argc, char **argv)
{
	const struct option_row options[] = {
		INPUT_OPTION(&why->io),
		OUTPUT_OPTION(&why->io),
		INSTANCE_OPTION(&why->io),
		JSON_OPTION(&why->io),
		{ 'n', "limit", "N", take_number, &why->wanted,
		  "the N slowest calls, and N findings of watches (default 5)" },
		{ 0, "running", NULL, take_flag, &why->awake, "leave the time asleep out" },
		{ 0, "unfinished", NULL, take_flag, &why->with_unfinished,
		  "calls that never returned too, and blocked tasks" },
		{ 0, "idle", NULL, take_flag, &why->with_idle,
		  "on a whole system, count waiting for work too" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi why [OPTION...] [FILE]",
		.about = "Follow each of the slowest calls down its heaviest path, and through\n"
			 "the tasks that it waited for, to the root cause. If the trace has\n"
			 "watches, first say who wrote what.",
		.options = options,
		.more_options = selection_options(&why->selection),
		.examples = "  kfi why                     the five slowest calls in trace.dat\n"
			    "  kfi why -f sys_fsync -n 1   the slowest fsync\n"
			    "  kfi why --running           what keeps the CPUs busy\n"
			    "  kfi why --unfinished -t dd  where a task is stuck\n",
	};

	take_input_operand(&why->io, parse_options(&usage, argc, argv));
	if (!why->wanted || why->wanted > CALLS_MAX)
		usage_error("--limit takes 1 to %d", CALLS_MAX);
}

static uint64_t weight_of(const struct why *why, const struct visit *visit)
{
	const struct node *node = &visit->node;
	const struct overhead overhead =
		overhead_of_call(&why->sources.overheads, visit->task, node);

	return node->duration - overhead.running - overhead.runnable -
	       (why->awake ? node->sleeping : overhead.sleeping);
}

/*
 * Look beneath the idle loop and the dispatchers, unless --func is given. An idle
 * CPU is not slow, but its interrupts can be.
 */
static bool is_passed_over(const struct why *why, const struct node *node)
{
	return !why->selection.funcs.words.count &&
	       (node->func->role == ROLE_IDLE || only_dispatches(node));
}

/* The outermost calls that pass the filters are the candidates. */
static bool enter(void *data, struct visit *visit)
{
	const struct node *node = &visit->node;
	struct why *why = data;

	if (visit->parent && visit->parent->state) {
		visit->state = explain_add(&why->paths, visit->parent->state, visit, &why->sources);
		return true;
	}

	selection_apply(&why->selection, visit, trace_facts(why->trace)->first);
	if (!visit->is_selected || is_passed_over(why, node))
		return true;
	if ((node->flags & CALL_UNFINISHED) && !why->with_unfinished) {
		why->unfinished++;
		return true;
	}
	if (why->count == why->wanted && !why->slowest[why->count - 1].is_idle &&
	    weight_of(why, visit) <= why->slowest[why->count - 1].weight)
		return false;
	visit->state = explain_add(&why->paths, NULL, visit, &why->sources);
	return true;
}

/* Whoever chooses tasks or functions wants to see those, whatever they wait for. */
static bool demotes_idle_calls(const struct why *why)
{
	const struct selection *selection = &why->selection;

	return trace_facts(why->trace)->has_all_tasks && !why->with_idle && !why->awake &&
	       !why->with_unfinished && !selection->tasks.count && !selection->pids.count &&
	       !selection->funcs.words.count && !selection->under.words.count;
}

static void demote_if_idle(struct why *why, struct slow_call *call)
{
	const struct waits waits = timeline_waits(&why->timeline, call->task, call->span.start,
						  call->span.end);
	const struct branch *root = why->paths.trunk.children[0];
	uint64_t idle = idle_time(root, waits, call->span);

	why->has_demoted |= idle > 0;
	idle = min_u64(idle - share(root->overhead.sleeping, idle, root->sleeping), call->weight);
	call->is_idle = call->weight - idle < min_u64(IDLE_REST_MAX, call->weight / 10);
	if (!call->is_idle)
		call->weight -= idle;
}

static bool comes_before(const struct slow_call *a, const struct slow_call *b)
{
	return a->is_idle != b->is_idle ? b->is_idle : a->weight > b->weight;
}

static void leave(void *data, struct visit *visit)
{
	const struct node *node = &visit->node;
	struct why *why = data;
	struct slow_call call = {
		.weight = weight_of(why, visit),
		.task = visit->task,
		.named_at = visit->tree_end,
		.span = { node->start, visit->end },
		.level = visit->level,
	};
	size_t at;

	if (!visit->state || (visit->parent && visit->parent->state))
		return;

	if (demotes_idle_calls(why))
		demote_if_idle(why, &call);
	if (why->count == why->wanted && !comes_before(&call, &why->slowest[why->count - 1])) {
		paths_free(&why->paths);
		return;
	}

	call.explanation = new_result();
	add_explanation(call.explanation, &why->paths, why->awake);
	add_overhead(call.explanation, &why->sources.overheads, visit->task, node);
	paths_free(&why->paths);
	if (!trace_facts(why->trace)->untimed)
		add_number(call.explanation, "start_ns", node->start);
	add_flag(call.explanation, "unfinished", node->flags & CALL_UNFINISHED);

	if (why->count == why->wanted)
		json_object_put(why->slowest[--why->count].explanation);
	for (at = why->count++; at && comes_before(&call, &why->slowest[at - 1]); at--)
		why->slowest[at] = why->slowest[at - 1];
	why->slowest[at] = call;
}

/*
 * The tracer's part of a wait is known only when the whole trace has been read. If any of the
 * chosen calls has such a part, another may be slower, so read the trace and choose again.
 */
static void correct_waits(struct why *why)
{
	bool has_any = false;

	for (size_t i = 0; i < why->count; i++) {
		const struct slow_call *call = &why->slowest[i];

		has_any |= overhead_sum(overhead_of_waits(&why->sources.overheads, call->task,
							  call->span.start, call->span.end)) > 0;
	}
	if (!has_any)
		return;

	while (why->count)
		json_object_put(why->slowest[--why->count].explanation);
	why->unfinished = 0;
	timeline_free(&why->timeline);
	forest_walk(why->trace, &(const struct visitor){
		.enter = enter, .leave = leave, .data = why, .timeline = &why->timeline,
		.is_quiet = true,
	});
}

static bool enter_again(void *data, struct visit *visit)
{
	struct why *why = data;

	for (size_t i = 0; i < why->count; i++)
		chain_take_call(&why->slowest[i].chain, visit);
	return true;
}

/* This may read the trace again, so it must be the last to use the tasks of the slow calls. */
static void follow_waits(struct why *why)
{
	const struct trace_facts *facts = trace_facts(why->trace);
	/* In text, only its timestamp places a call. */
	const bool is_placed = !facts->untimed || facts->format == FORMAT_DAT;
	bool has_waits = false;

	if (why->timeline.shortest)
		warning("the trace has too many waits; those under %s are not followed",
			show_duration(why->timeline.shortest).text);
	if (!is_placed)
		timeline_free(&why->timeline);

	for (size_t i = 0; i < why->count; i++) {
		struct slow_call *call = &why->slowest[i];

		call->chain = chain_follow(&why->timeline, &why->sources, call->task, call->span,
					   call->level, why->awake);
		has_waits |= chain_has_waits(&call->chain);
	}
	if (has_waits)
		forest_walk(why->trace, &(const struct visitor){
			.enter = enter_again, .data = why, .is_quiet = true,
		});
	for (size_t i = 0; i < why->count; i++) {
		add_chain(why->slowest[i].explanation, &why->slowest[i].chain);
		chain_free(&why->slowest[i].chain);
	}
}

static void take_event(void *data, const struct event *event)
{
	struct why *why = data;

	blocked_take_event(&why->blocked, event);
	hits_take_event(&why->hits, event);
}

static void take_gap(void *data, const struct gap *gap)
{
	hits_take_gap(&((struct why *)data)->hits, gap);
}

/* A blocked task or a watch is an answer, even from a trace with no calls. */
static void choose_blocked(struct why *why)
{
	const struct trace_facts *facts = trace_facts(why->trace);

	blocked_choose(&why->blocked, &why->selection, why->trace,
		       why->with_unfinished ? why->wanted : 0);
	if (!facts->calls && trace_has_watches(why->trace))
		return;
	if (!facts->calls && why->blocked.left_out && !why->with_unfinished)
		die("%s has no calls; --unfinished shows where its tasks are blocked", facts->path);
	if (!why->blocked.count)
		selection_check(&why->selection, why->trace);
}

static void print(const struct why *why, const json_object *result)
{
	bool has_unproven = false, has_untraced = false, has_sampled = false;

	trace_print_summary(why->trace);
	hits_print(result);
	if (why->count && trace_has_watches(why->trace))
		print_heading("The slowest calls");
	for (size_t i = 0; i < why->count; i++) {
		print_explanation(why->slowest[i].explanation, i + 1);
		has_unproven |= is_unproven(why->slowest[i].explanation);
		has_untraced |= ends_untraced(why->slowest[i].explanation);
		has_sampled |= has_sampled_steps(why->slowest[i].explanation);
	}
	if (why->with_unfinished)
		blocked_print(member(result, "blocked"), why->blocked.left_out);
	overhead_print(trace_facts(why->trace), member(result, "calls"), result);
	if (has_sampled)
		print_sampled_hint();
	if (has_unproven)
		print_unproven_hint();
	if (has_untraced)
		print_untraced_hint(why->trace);
	if (why->has_demoted) {
		putchar('\n');
		print_comment("waiting for work does not count in the ranking; see --idle");
	}
	if (why->unfinished)
		printf("\n%s# %" PRIu64 " call%s never returned; see --unfinished%s\n",
		       style(STYLE_FAINT), why->unfinished, plural(why->unfinished),
		       style(STYLE_PLAIN));
}

int why_main(int argc, char **argv)
{
	struct why why = { .wanted = DEFAULT_CALLS };
	const struct visitor visitor = {
		.enter = enter, .leave = leave, .event = take_event, .gap = take_gap, .data = &why,
		.timeline = &why.timeline, .overheads = &why.sources.overheads,
	};
	struct json_object *result __free(json) = new_result();
	json_object *calls;

	read_options(&why, argc, argv);
	why.slowest = must_have(calloc(why.wanted, sizeof(*why.slowest)));
	why.trace = trace_open(&why.io);
	why.sources.names = trace_names(why.trace);
	hits_begin(&why.hits, why.trace, &why.selection);
	forest_walk(why.trace, &visitor);
	hits_rank(&why.hits, why.wanted);
	choose_blocked(&why);

	trace_describe(why.trace, result);
	hits_describe_watches(&why.hits, result);
	calls = add_array(result, "calls");
	blocked_describe(&why.blocked, add_array(result, "blocked"));
	correct_waits(&why);
	for (size_t i = 0; i < why.count; i++) {
		const struct task task = task_at(why.slowest[i].task, why.slowest[i].named_at);

		char *label __free(free) = task_label(&task);

		add_task(why.slowest[i].explanation, &task);
		add_text(why.slowest[i].explanation, "label", label);
		json_object_array_add(calls, why.slowest[i].explanation);
	}
	overhead_describe_calls(trace_facts(why.trace), calls, result);
	follow_waits(&why);
	hits_find_history(&why.hits);
	hits_describe_findings(&why.hits, result);

	redirect_output(why.io.output);
	if (why.io.json)
		print_json(result);
	else
		print(&why, result);

	hits_free(&why.hits);
	blocked_free(&why.blocked);
	timeline_free(&why.timeline);
	overheads_free(&why.sources.overheads);
	free(why.slowest);
	selection_free(&why.selection);
	trace_close(why.trace);
	return EXIT_SUCCESS;
}
