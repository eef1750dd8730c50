// SPDX-License-Identifier: GPL-2.0
/*
 * Following one call down to where its time went.
 *
 * The calls beneath it are merged by path, so that a thousand short calls of a
 * function outweigh one longer call of another. From the top, the path takes
 * the heaviest branch, as long as that outweighs the function's own time and
 * is a fair part of the whole.
 */
#include <string.h>

#include "analysis/profile.h"
#include "cmd/why/explain.h"

/* A branch with less than one part in so many of the whole explains nothing. */
#define LEAST_PART	5

static uint64_t weight_of(const struct branch *branch, bool awake)
{
	return branch->total - (awake ? branch->sleeping : 0);
}

static uint64_t own_weight_of(const struct branch *branch, bool awake)
{
	return branch->self - (awake ? branch->slept : 0);
}

/* Returns NULL if the function itself outweighs them all. */
static const struct branch *heaviest_child(const struct branch *branch, bool awake)
{
	uint64_t most = max_u64(own_weight_of(branch, awake), branch->missing);
	const struct branch *heaviest = NULL;

	for (size_t i = 0; i < branch->child_count; i++) {
		if (weight_of(branch->children[i], awake) > most) {
			heaviest = branch->children[i];
			most = weight_of(heaviest, awake);
		}
	}
	return heaviest;
}

/* Its caller is the one that knows what for. */
bool only_waits(const struct func *func)
{
	switch (func->role) {
	case ROLE_IDLE:
	case ROLE_SCHEDULE:
	case ROLE_SLEEP:
	case ROLE_PREEMPT:
	case ROLE_MAY_PREEMPT:
		return true;
	default:
		return strstr(func->name, "wait_for_com");
	}
}

static void add_step(json_object *path, const struct branch *branch, bool awake)
{
	json_object *step = add_object(path, NULL);

	add_func(step, branch->func);
	add_number(step, "count", branch->count);
	add_number(step, "time_ns", weight_of(branch, awake));
	add_number(step, "total_ns", branch->total);
	add_number(step, "self_ns", branch->self);
	add_flag(step, "interrupt", branch->is_interrupt);
	add_flag(step, "wait", only_waits(branch->func));
}

/* That schedule() slept is no news, so a wait is put down to @waiter, which called for it. */
static void add_cause(json_object *call, const struct branch *end, const struct branch *waiter,
		      bool in_interrupt, bool awake)
{
	const struct {
		const char	*kind;
		uint64_t	time;
		bool		is_wait;
	} parts[] = {
		{ in_interrupt ? "interrupted" : "running",
		  end->self - end->slept - end->preempted - end->unproven, false },
		{ "unproven", end->unproven, false },
		{ "sleeping", awake ? 0 : end->slept, true },
		{ "preempted", end->preempted, true },
		{ "unknown", end->missing, false },
		{ "spread", heaviest_child(end, awake) ? weight_of(end, awake) : 0, false },
	};
	json_object *cause = add_object(call, "cause");
	/* Even a call that took no time is not said to have run without proof. */
	size_t most = !parts[0].time && !in_interrupt;

	for (size_t i = 1; i < ARRAY_SIZE(parts); i++) {
		if (parts[i].time > parts[most].time)
			most = i;
	}
	add_func(cause, parts[most].is_wait ? waiter->func : end->func);
	add_text(cause, "kind", parts[most].kind);
	add_text(cause, "in", end->func->name);
	add_number(cause, "count", end->count);
	add_number(cause, "time_ns", parts[most].time);
	add_share(cause, "percent", parts[most].time, number_at(call, "time_ns"));
}

/* A helper that is called from everywhere can take the most time, and be on no heavy path. */
static void add_spread(json_object *call, const struct paths *paths, const struct branch *end,
		       bool awake)
{
	void **branches __free(free) = map_values(&paths->branches);
	const struct tally *top = NULL;
	struct profile profile = {};
	json_object *spread;

	for (size_t i = 0; branches[i]; i++) {
		const struct branch *branch = branches[i];
		struct tally *tally = profile_tally(&profile, branch->func, NULL);

		tally->self += own_weight_of(branch, awake);
		tally->durations.count += branch->count;
		if (!top || tally->self > top->self ||
		    (tally->self == top->self && tally->func->id < top->func->id))
			top = tally;
	}

	if (top && top->self - top->self / 10 > own_weight_of(end, awake)) {
		spread = add_object(call, "most_self");
		add_func(spread, top->func);
		add_number(spread, "count", top->durations.count);
		add_number(spread, "time_ns", top->self);
		add_share(spread, "percent", top->self, number_at(call, "time_ns"));
	}
	profile_free(&profile);
}

/**
 * explain - add "name", the times, "path", "cause" and perhaps "most_self" to @call
 * @paths: of that one call
 * @awake: sleep does not count
 * @call: an object
 */
void explain(struct paths *paths, bool awake, json_object *call)
{
	const struct branch *root = paths->trunk.children[0], *waiter = root, *end = root;
	bool in_interrupt = false;
	json_object *path;

	paths_sort(paths);
	add_func(call, root->func);
	add_number(call, "time_ns", weight_of(root, awake));
	add_number(call, "duration_ns", root->total);
	add_number(call, "running_ns",
		   root->total - root->sleeping - root->interrupted - root->unknown);
	add_number(call, "sleeping_ns", root->sleeping);
	add_number(call, "interrupted_ns", root->interrupted);
	add_number(call, "unknown_ns", root->unknown);

	path = add_array(call, "path");
	for (const struct branch *step = root;
	     step && weight_of(step, awake) >= weight_of(root, awake) / LEAST_PART;
	     step = heaviest_child(step, awake)) {
		add_step(path, step, awake);
		in_interrupt |= step != root && step->is_interrupt;
		if (!only_waits(step->func))
			waiter = step;
		end = step;
	}
	add_cause(call, end, waiter, in_interrupt, awake);
	add_spread(call, paths, end, awake);
}
