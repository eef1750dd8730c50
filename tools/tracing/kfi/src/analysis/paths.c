// SPDX-License-Identifier: GPL-2.0
/* Merging trees into one, with a branch for each call path */
#include <string.h>

#include "analysis/paths.h"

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
 * Find or make a child of @parent, identified by @owner and @key. @key is an
 * aligned pointer with flags in its low bits.
 */
static struct branch *child_of(struct paths *paths, struct branch *parent, const void *owner,
			       uintptr_t key)
{
	struct branch *child = map_get_or_make(&paths->branches, (uintptr_t)owner, key,
					       sizeof(*child));

	if (!child->count) {
		parent->children = grow_array(parent->children, parent->child_count,
					      sizeof(struct branch *));
		parent->children[parent->child_count++] = child;
	}
	return child;
}

static void add_whole(struct branch *branch, const struct node *node)
{
	branch->count++;
	branch->total += node->duration;
	branch->sleeping += node->sleeping;
	branch->runnable += node->runnable;
	branch->interrupted += node->interrupted;
	branch->unknown += node->unknown;
}

/* Add a call beneath @parent, or as a root if that is NULL. Returns its branch. */
struct branch *paths_add(struct paths *paths, struct branch *parent, const struct visit *visit)
{
	bool interrupt = is_interrupt(visit), unknown = has_unknown_callers(visit);
	const struct node *node = &visit->node;
	struct branch *branch;

	if (!parent) {
		parent = &paths->trunk;
		add_whole(parent, node);
	}
	if (parent == &paths->trunk && paths->by_task) {
		parent = child_of(paths, parent, visit->task,
				  (uintptr_t)task_name_at(visit->task, visit->tree_end));
		parent->named_at = visit->tree_end;
		parent->task = visit->task;
		add_whole(parent, node);
	}

	branch = child_of(paths, parent, parent, (uintptr_t)node->func | interrupt | unknown << 1);
	branch->func = node->func;
	branch->is_interrupt = interrupt;
	branch->has_unknown_callers = unknown;
	add_whole(branch, node);
	branch->unfinished += node->flags & CALL_UNFINISHED;
	branch->self += node->self;
	branch->slept += node->slept;
	branch->queued += node->queued;
	branch->preempted += node->preempted;
	branch->stolen += node->stolen;
	branch->unproven += node->unproven;
	branch->missing += node->missing;
	return branch;
}

/* The enter() of a visitor whose data is a struct paths */
bool paths_enter(void *paths, struct visit *visit)
{
	const struct visit *parent = visit->selected_parent;

	visit->state = paths_add(paths, parent ? parent->state : NULL, visit);
	return true;
}

static int by_total(const void *a, const void *b)
{
	const struct branch *first = *(struct branch *const *)a,
			    *second = *(struct branch *const *)b;

	return descending(first->total, second->total) ?:
	       first->func ? strcmp(first->func->name, second->func->name) :
			     descending(second->task->id, first->task->id) ?:
			     descending(second->named_at, first->named_at);
}

static void sort_children(struct branch *branch)
{
	if (branch->child_count)
		qsort(branch->children, branch->child_count, sizeof(struct branch *), by_total);
}

/* Sort the children of every branch, with the largest total first. */
void paths_sort(struct paths *paths)
{
	void **branches __free(free) = map_values(&paths->branches);

	sort_children(&paths->trunk);
	for (size_t i = 0; branches[i]; i++)
		sort_children(branches[i]);
}

static void free_branch(void *data)
{
	struct branch *branch = data;

	free(branch->children);
	free(branch);
}

void paths_free(struct paths *paths)
{
	map_free(&paths->branches, free_branch);
	map_free(&paths->samples, free);
	free(paths->trunk.children);
	paths->trunk = (struct branch){};
}
