// SPDX-License-Identifier: GPL-2.0
/*
 * Following one call down to where its time went.
 *
 * The calls beneath it are merged by path, so that a thousand short calls of one
 * function outweigh one longer call of another. From the top, the path follows the
 * heaviest branch, as long as that branch outweighs its parent's self time and is a
 * fair part of the whole.
 */
#include "analysis/explain.h"
#include "analysis/profile.h"

/* The path ends before a branch that has less than 1/LEAST_PART of the whole time. */
#define LEAST_PART	5

static uint64_t self_time_in(const struct branch *branch, bool awake)
{
	return branch->self - (awake ? branch->slept : 0);
}

/* Returns NULL if the self time, or the time of lost calls, outweighs every child. */
static const struct branch *heaviest_child(const struct branch *branch, bool awake)
{
	uint64_t most = max_u64(self_time_in(branch, awake), branch->missing);
	const struct branch *heaviest = NULL;

	for (size_t i = 0; i < branch->child_count; i++) {
		if (time_in(branch->children[i], awake) > most) {
			heaviest = branch->children[i];
			most = time_in(heaviest, awake);
		}
	}
	return heaviest;
}

/* Does the call only pass on a system call or an exception, without saying which one? */
bool only_dispatches(const struct node *node)
{
	static const char * const dispatchers[] = {
		"x64_sys_call", "ia32_sys_call", "do_syscall_64", "do_el0_svc*", "el0_svc_common",
		"invoke_syscall",
	};

	return node->self < node->duration / 2 &&
	       source_name_matches(node->func->name, dispatchers, ARRAY_SIZE(dispatchers));
}

/* Does @func do nothing but wait? Then its caller is the function that explains the wait. */
bool only_waits(const struct func *func)
{
	static const char * const waiters[] = {
		"*wait_for_com*", "mutex_lock*", "__mutex_lock*", "mutex_optimistic_spin",
		"down", "down_*", "__down*", "rwsem_down_*", "rwsem_optimistic_spin",
		"*_spin_on_owner", "osq_lock", "*rt_mutex_slowlock*", "rt_spin_lock",
		"rtlock_slowlock*", "*rwbase_*_lock*",
	};

	if (source_name_matches(func->name, waiters, ARRAY_SIZE(waiters)))
		return true;

	switch (func->role) {
	case ROLE_IDLE:
	case ROLE_SCHEDULE:
	case ROLE_SLEEP:
	case ROLE_PREEMPT:
	case ROLE_MAY_PREEMPT:
		return true;
	default:
		return false;
	}
}

/*
 * Find the largest part of the time of @end. A wait is attributed to @waiter, the
 * function that asked for it, since it is no news that schedule() slept.
 */
static void find_cause(struct explanation *result, const struct branch *end,
		       const struct branch *waiter, bool in_interrupt, bool awake)
{
	const struct {
		const char	*kind;
		uint64_t	time;
		bool		is_wait;
	} parts[] = {
		{ in_interrupt ? "interrupted" : "running",
		  excess(end->self, end->slept + end->queued + end->preempted + end->stolen +
				    end->unproven), false },
		{ "unproven", end->unproven, false },
		{ "sleeping", awake ? 0 : end->slept, true },
		{ "runnable", end->queued, true },
		{ "preempted", end->preempted, true },
		{ "interrupted", end->stolen, false },
		{ "unknown", end->missing, false },
		{ "spread", heaviest_child(end, awake) ? time_in(end, awake) : 0, false },
	};
	/* Begin with "unproven" if no running time is proven, even for a call of zero duration. */
	size_t most = !parts[0].time && !in_interrupt;

	for (size_t i = 1; i < ARRAY_SIZE(parts); i++) {
		if (parts[i].time > parts[most].time)
			most = i;
	}
	result->kind = parts[most].kind;
	result->cause = (struct finding){
		parts[most].is_wait ? waiter->func : end->func, end->count, parts[most].time
	};
}

/*
 * Find a function that has the most self time but is on no heavy path, like a
 * widely used helper.
 */
static void find_most_self(struct explanation *result, const struct paths *paths,
			   const struct branch *end, bool awake)
{
	void **branches __free(free) = map_values(&paths->branches);
	const struct tally *top = NULL;
	struct profile profile = {};

	for (size_t i = 0; branches[i]; i++) {
		const struct branch *branch = branches[i];
		struct tally *tally = profile_tally(&profile, branch->func, NULL);

		tally->self += self_time_in(branch, awake);
		tally->durations.count += branch->count;
		if (!top || tally->self > top->self ||
		    (tally->self == top->self && tally->func->id < top->func->id))
			top = tally;
	}

	if (top && top->self - top->self / 10 > self_time_in(end, awake))
		result->most_self = (struct finding){ top->func, top->durations.count, top->self };
	profile_free(&profile);
}

/**
 * explain - find where the time of one call went
 * @paths: holds that call and the calls beneath it
 * @awake: leave out the time for which the task slept
 *
 * Return: the explanation, which points into @paths. The caller frees its @steps.
 */
struct explanation explain(struct paths *paths, bool awake)
{
	const struct branch *root = paths->trunk.children[0], *waiter = root, *step = root, *end;
	struct explanation result = {};
	bool in_interrupt = false;

	paths_sort(paths);
	do {
		result.steps = grow_array(result.steps, result.step_count, sizeof(struct branch *));
		result.steps[result.step_count++] = step;
		in_interrupt |= step != root && step->is_interrupt;
		if (!only_waits(step->func))
			waiter = step;
		end = step;
		step = heaviest_child(step, awake);
	} while (step && time_in(step, awake) >= time_in(root, awake) / LEAST_PART);
	find_cause(&result, end, waiter, in_interrupt, awake);
	find_most_self(&result, paths, end, awake);
	return result;
}
