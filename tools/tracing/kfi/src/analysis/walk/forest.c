// SPDX-License-Identifier: GPL-2.0
/*
 * Building trees from the calls of a trace, and walking them.
 *
 * Each task has an array of the calls whose caller has not returned yet, in the
 * order of return. A call at depth 0 completes a tree, which is then walked and
 * discarded, so memory does not grow with the trace. Only the first trees are held
 * back for a while, since later records may show how to interpret their waits; see
 * waits/evidence.c.
 */
#include <string.h>

#include "analysis/walk/walk.h"

#define DEFAULT_MEMORY	(48UL << 20)

/* No tree is walked until this many calls have been read, or the trace has ended. */
#define LOOKAHEAD	32768

/* Deeper than any kernel's call stack. It bounds the recursion of the walk. */
#define DEPTH_MAX	1024

/**
 * struct task_calls - the state of one task
 * @task: the task
 * @nodes: its calls
 * @finished: the number of nodes at the start of @nodes whose trees have been walked
 * @off_cpu: its spans off the CPU
 * @samples: the samples of its stack that no walked tree has had
 * @walked_to: the end of its last tree that has been walked
 */
struct task_calls {
	const struct task	*task;
	struct node_array	nodes;
	uint32_t		finished;
	struct off_cpu		off_cpu;
	struct samples		samples;
	uint64_t		walked_to;
};

/**
 * struct bounds - the time in which the remaining children of a call must fit
 * @from: the end of the previous child
 * @to: the end of the parent
 * @needed: the sum of the durations of the remaining children
 */
struct bounds {
	uint64_t	from;
	uint64_t	to;
	uint64_t	needed;
};

/* With @in_order, a complete tree that waits to be visited, or a gap if @calls is NULL */
struct root {
	uint64_t		start;
	struct task_calls	*calls;
	uint32_t		index;
};

/* A complete tree that is held back by the look-ahead. It ends before the index @end. */
struct held_tree {
	struct task_calls	*calls;
	uint32_t		end;
};

/**
 * struct forest - the state of a walk
 * @names: the functions and tasks of the trace
 * @facts: the facts of the trace, so far
 * @visitor: the analysis
 * @overheads: those of the visitor, if this walk is to fill them in; else NULL
 * @timeline: that of the visitor, or @own_timeline once the overheads need one; else NULL
 * @own_timeline: the waits, for a visitor that has no use for them
 * @store: the memory of all nodes
 * @evidence: which waits the trace would show
 * @last_switches: for switch_is_repeated()
 * @holders: the task on each CPU, for waits/off_cpu.c
 * @last_loss: the time of the last loss of records, on any CPU
 * @tasks: a struct task_calls for each task
 * @last: a cache of the last lookup in @tasks, or NULL
 * @held: the trees that the look-ahead holds back, in the order of their return
 * @held_count: the number of @held
 * @roots: with @in_order, the trees and gaps to visit
 * @root_count: the number of @roots
 * @visited: how many of @roots have been visited
 * @gaps: with @in_order, the gaps that @roots refers to
 * @gap_count: the number of @gaps
 * @incomplete: the number of calls that have calls missing beneath them
 */
struct forest {
	struct names			*names;
	const struct trace_facts	*facts;
	const struct visitor		*visitor;
	struct overheads		*overheads;
	struct timeline			*timeline;
	struct timeline			own_timeline;
	struct store			store;
	struct evidence			evidence;
	struct map			last_switches;
	struct map			holders;
	uint64_t			last_loss;
	struct map			tasks;
	struct task_calls		*last;
	struct held_tree		*held;
	size_t				held_count;
	struct root			*roots;
	size_t				root_count;
	size_t				visited;
	struct gap			*gaps;
	size_t				gap_count;
	uint64_t			incomplete;
};

static struct task_calls *calls_of(struct forest *forest, const struct task *task)
{
	if (!forest->last || forest->last->task != task) {
		forest->last = map_get_or_make(&forest->tasks, (uintptr_t)task, 0,
					       sizeof(struct task_calls));
		forest->last->task = task;
	}
	return forest->last;
}

/*
 * Durations are exact, but a start may be computed from a timestamp, or come from
 * another CPU's clock. Move the start as little as is needed for the calls to nest.
 * Returns the end of the call.
 */
static uint64_t fit_node(struct node *node, struct bounds *bounds)
{
	node->start = min_u64(node->start, excess(bounds->to, bounds->needed));
	node->start = max_u64(node->start, bounds->from);
	bounds->from = min_u64(node->start + node->duration, bounds->to);
	bounds->needed = excess(bounds->needed, node->duration);
	return bounds->from;
}

static bool takes_overheads(const struct forest *forest)
{
	return forest->overheads && forest->facts->is_correctable;
}

static void begin_root(struct forest *forest, struct task_calls *calls, struct visit *root)
{
	if (calls->samples.count)
		samples_assign(root, calls->samples);
	if (takes_overheads(forest) && forest->overheads->takes_claims)
		root->claim = claim_new(forest->overheads, forest->timeline, root->task,
					&root->node, NULL);
}

static void begin_child(struct forest *forest, const struct visit *parent, struct visit *child)
{
	if (parent->samples.count)
		samples_assign(child, parent->samples);
	if (parent->claim)
		child->claim = claim_new(forest->overheads, forest->timeline, child->task,
					 &child->node, parent->claim);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than DEPTH_MAX */
static uint32_t walk(struct forest *forest, struct task_calls *calls, uint32_t index,
		     const struct visit *parent, struct bounds *bounds)
{
	const struct visitor *visitor = forest->visitor;
	struct visit visit = {
		.node = *store_at(&forest->store, &calls->nodes, index),
		.task = calls->task,
		.parent = parent,
		.level = parent ? parent->level + 1 : 0,
		.is_selected = true,
		.selected_parent = parent,
	};
	const struct node *node = &visit.node;
	struct bounds inside;
	bool is_entered;

	visit.end = fit_node(&visit.node, bounds);
	visit.tree_end = parent ? parent->tree_end : visit.end;
	if (parent)
		begin_child(forest, parent, &visit);
	else
		begin_root(forest, calls, &visit);
	if (visitor->selection)
		selection_apply(visitor->selection, &visit, forest->facts->first);
	is_entered = visit.is_selected;
	if (is_entered && !visitor->enter(visitor->data, &visit))
		return node->next;

	inside = (struct bounds){
		node->start, visit.end, node->duration - node->self - node->missing
	};
	for (uint32_t child = node->first_child; child != NO_NODE;)
		child = walk(forest, calls, child, &visit, &inside);
	if (is_entered && visitor->leave)
		visitor->leave(visitor->data, &visit);
	return node->next;
}

static uint32_t walk_tree(struct forest *forest, struct task_calls *calls, uint32_t index)
{
	struct bounds bounds = { .from = calls->walked_to, .to = UINT64_MAX };

	/* The clock has restarted, as in two logs that were joined. */
	if (bounds.from > store_at(&forest->store, &calls->nodes, index)->start + NSEC_PER_SEC / 10)
		bounds.from = 0;
	if (takes_overheads(forest))
		overheads_take_tree(forest->overheads, forest->timeline, calls->task,
				    &forest->store, &calls->nodes, index);
	index = walk(forest, calls, index, NULL, &bounds);
	calls->walked_to = bounds.from;
	return index;
}

static void add_root(struct forest *forest, struct root root)
{
	forest->roots = grow_array(forest->roots, forest->root_count, sizeof(*forest->roots));
	forest->roots[forest->root_count++] = root;
}

/*
 * The trees in the first @count nodes of the task are complete. Divide their time,
 * and walk them or, with @in_order, queue them.
 */
static void finish_trees(struct forest *forest, struct task_calls *calls, uint32_t count)
{
	uint64_t start = UINT64_MAX;
	uint32_t first = NO_NODE;

	for (uint32_t i = calls->finished; i < count; i++) {
		struct node *node = store_at(&forest->store, &calls->nodes, i);

		node->may_lack_switches |= node->start < calls->off_cpu.unsure_until;
		waits_divide(&forest->store, &calls->nodes, i, &forest->evidence, calls->task);
	}

	for (uint32_t end = count; end > calls->finished;) {
		struct node *root = store_at(&forest->store, &calls->nodes, end - 1);

		root->next = first;
		first = end - 1;
		end -= root->size;
		/* Within a task, the order of the records is more reliable than their times. */
		start = min_u64(start, root->start);
		if (forest->visitor->in_order)
			add_root(forest, (struct root){ start, calls, first });
	}
	if (forest->visitor->in_order)
		return;

	while (first != NO_NODE)
		first = walk_tree(forest, calls, first);
	if (calls->samples.count)
		samples_forget(&calls->samples, calls->walked_to);
	calls->finished = count < calls->nodes.count ? count : 0;
	if (!calls->finished)
		store_clear(&forest->store, &calls->nodes);
}

static void release_held(struct forest *forest)
{
	for (size_t i = 0; i < forest->held_count; i++)
		finish_trees(forest, forest->held[i].calls, forest->held[i].end);
	free(forest->held);
	forest->held = NULL;
	forest->held_count = 0;
}

/* A call at depth 0 has returned. */
static void end_tree(struct forest *forest, struct task_calls *calls)
{
	if (forest->facts->calls < LOOKAHEAD) {
		forest->held = grow_array(forest->held, forest->held_count, sizeof(*forest->held));
		forest->held[forest->held_count++] =
			(struct held_tree){ calls, calls->nodes.count };
		return;
	}
	if (forest->held)
		release_held(forest);
	finish_trees(forest, calls, calls->nodes.count);
}

static void see_task(struct forest *forest, struct off_cpu *off_cpu, const struct origin *origin)
{
	uint64_t unbroken_since = evidence_unbroken_since(&forest->evidence, origin);

	if (!forest->facts->untimed && !forest->facts->unknown_cpus)
		off_cpu_see(&forest->holders, off_cpu, origin, unbroken_since);
}

/* May the records that belong in front of that of @call have been lost? */
static bool follows_loss(struct forest *forest, const struct call *call)
{
	return call->origin.time &&
	       evidence_unbroken_since(&forest->evidence, &call->origin) == call->origin.time;
}

static void take_call(void *data, const struct call *call)
{
	struct forest *forest = data;
	struct task_calls *calls = calls_of(forest, call->origin.task);
	struct node node = {
		.func = call->func,
		.caller = call->caller,
		.start = call->start,
		.duration = call->duration,
		.self = call->self,
		.sleeping = call->parts.sleeping,
		.runnable = call->parts.runnable,
		.displaced = call->parts.preempted,
		.interrupted = call->parts.interrupted,
		.self_overhead = call->cost_inside,
		.values = call->values,
		.cost_outside = call->cost_outside,
		.run = call->run,
		.cpu = call->origin.cpu,
		.depth = min_u64(call->depth, DEPTH_MAX),
		.flags = call->flags,
		.context = call->origin.context,
	};
	uint32_t hidden;

	evidence_take_call(&forest->evidence, call);
	if (!(call->flags & CALL_SPLIT) && follows_loss(forest, call))
		node.flags |= CALL_PARTS_LOST;
	if ((call->flags & CALL_COUNTED) && !call->dropped && follows_loss(forest, call))
		node.flags &= ~CALL_COSTED;
	/* The record of an unfinished call may be written for a task that sleeps. */
	if (!(call->flags & CALL_UNFINISHED))
		see_task(forest, &calls->off_cpu, &call->origin);
	off_cpu_claim(&calls->off_cpu, call, &node);
	hidden = reorder_begin(&forest->store, &calls->nodes, call);
	nest(&forest->store, &calls->nodes, &node);
	forest->incomplete += !!node.missing;
	reorder_end(&forest->store, &calls->nodes, &node, hidden);
	if (!node.depth && !forest->visitor->in_order)
		end_tree(forest, calls);
}

static struct off_cpu *off_cpu_of(struct forest *forest, const struct event *event,
				  const char *pid)
{
	return &calls_of(forest, event_task(forest->names, event, pid))->off_cpu;
}

static void take_switch(struct forest *forest, const struct event *event)
{
	struct task_calls *prev = calls_of(forest, event_task(forest->names, event, "prev_pid"));
	struct task_calls *next = calls_of(forest, event_task(forest->names, event, "next_pid"));
	struct timeline *timeline = forest->timeline;
	struct absence absence;

	if (forest->facts->untimed) {
		prev->off_cpu.has_untimed = true;
		return;
	}
	see_task(forest, &prev->off_cpu, &event->origin);
	absence = off_cpu_switch(&forest->holders, &prev->off_cpu, &next->off_cpu, event);
	/* The task may have run in between, in records that are lost. */
	if (absence.left < forest->last_loss)
		absence = (struct absence){};
	if (timeline)
		timeline_take_switch(timeline, prev->task, next->task, event, &absence);
}

static void take_wakeup(struct forest *forest, const struct event *event)
{
	struct task_calls *woken = calls_of(forest, event_task(forest->names, event, "pid"));

	if (off_cpu_wake(&woken->off_cpu, event) && forest->timeline)
		timeline_take_wakeup(forest->timeline, woken->task, event);
}

static void take_event(void *data, const struct event *event)
{
	struct forest *forest = data;
	struct timeline *timeline;

	if (!forest->timeline && takes_overheads(forest))
		forest->timeline = &forest->own_timeline;
	timeline = forest->timeline;

	evidence_take_event(&forest->evidence, event);
	if (switch_is_whole(event) && !switch_is_repeated(&forest->last_switches, event))
		take_switch(forest, event);
	else if (is_wakeup(event))
		take_wakeup(forest, event);
	/* A banner of function_graph shows that the task left its CPU, at an unknown time. */
	else if (!strcmp(event->kind, "graph_switch"))
		off_cpu_of(forest, event, "prev_pid")->known_from = event->origin.time;
	else if (is_sample(event))
		samples_take(&calls_of(forest, event->origin.task)->samples, forest->names, event);
	else if (timeline && is_wait_record(event))
		timeline_take_record(timeline, forest->names, event);
	else if (timeline && !strcmp(event->kind, "kfi_start"))
		timeline_take_start(timeline, event);
	else if (timeline)
		timeline_take_handler(timeline, forest->names, event);
	if (forest->visitor->event)
		forest->visitor->event(forest->visitor->data, event);
}

static void take_gap(void *data, const struct gap *gap)
{
	struct forest *forest = data;

	evidence_take_gap(&forest->evidence, gap);
	forest->last_loss = max_u64(forest->last_loss, gap->time + 1);
	if (!forest->visitor->gap)
		return;
	if (!forest->visitor->in_order) {
		forest->visitor->gap(forest->visitor->data, gap);
		return;
	}
	add_root(forest, (struct root){ gap->time, NULL, forest->gap_count });
	forest->gaps = grow_array(forest->gaps, forest->gap_count, sizeof(*forest->gaps));
	forest->gaps[forest->gap_count++] = *gap;
}

static uint64_t rank_of(const struct task_calls *calls)
{
	return calls ? calls->task->id + 1 : 0;
}

static int by_task(const void *a, const void *b)
{
	return descending(rank_of(*(struct task_calls * const *)b),
			  rank_of(*(struct task_calls * const *)a));
}

static int by_entry(const void *a, const void *b)
{
	const struct root *first = a, *second = b;

	return descending(second->start, first->start) ?:
	       descending(rank_of(second->calls), rank_of(first->calls)) ?:
	       descending(second->index, first->index);
}

/*
 * With @in_order, a visitor can use these two functions to visit a tree in the
 * middle of another.
 */
bool forest_has_tree_before(const struct forest *forest, uint64_t time)
{
	return forest->visited < forest->root_count && forest->roots[forest->visited].start < time;
}

void forest_visit_next_tree(struct forest *forest)
{
	const struct root *root = &forest->roots[forest->visited++];

	if (root->calls)
		walk_tree(forest, root->calls, root->index);
	else
		forest->visitor->gap(forest->visitor->data, &forest->gaps[root->index]);
}

static void free_calls(void *data)
{
	struct task_calls *calls = data;

	free(calls->nodes.pages);
	free(calls->off_cpu.list);
	free(calls->samples.list);
	free(calls);
}

/* Read the trace, warn about what it lacks, and show its calls to @visitor. */
void forest_walk(struct trace *trace, const struct visitor *visitor)
{
	void **tasks __free(free) = NULL;
	struct forest forest = {
		.names = trace_names(trace),
		.facts = trace_facts(trace),
		.evidence.facts = trace_facts(trace),
		.visitor = visitor,
		.overheads = visitor->overheads && !visitor->overheads->is_settled ?
			     visitor->overheads : NULL,
		.timeline = visitor->timeline,
		.store.frames_max = (visitor->memory ?: DEFAULT_MEMORY) / sizeof(struct frame) + 1,
	};
	const struct sink sink = { take_call, take_event, take_gap, &forest };

	trace_read(trace, &sink);
	trace_note_incomplete(trace, forest.incomplete);
	if (!visitor->is_quiet)
		trace_warn(trace);

	release_held(&forest);
	tasks = map_values(&forest.tasks);
	qsort(tasks, forest.tasks.count, sizeof(*tasks), by_task);
	for (size_t i = 0; tasks[i]; i++)
		finish_trees(&forest, tasks[i], ((struct task_calls *)tasks[i])->nodes.count);

	if (forest.root_count)
		qsort(forest.roots, forest.root_count, sizeof(*forest.roots), by_entry);
	if (visitor->begin)
		visitor->begin(visitor->data, &forest);
	while (forest.visited < forest.root_count)
		forest_visit_next_tree(&forest);

	if (takes_overheads(&forest)) {
		/* Without times, no wait can be laid beside the calls of another task. */
		overheads_settle(forest.overheads,
				 forest.facts->untimed ? &(struct timeline){} : forest.timeline);
		claims_pay(forest.overheads);
	}

	timeline_free(&forest.own_timeline);
	map_free(&forest.tasks, free_calls);
	map_free(&forest.last_switches, free);
	map_free(&forest.holders, free);
	evidence_free(&forest.evidence);
	store_free(&forest.store);
	free(forest.roots);
	free(forest.gaps);
}
