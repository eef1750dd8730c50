// SPDX-License-Identifier: GPL-2.0
/*
 * Counting the failures that have the same path and fate, and ranking those groups.
 *
 * An interrupt can hide from the kernel that a callee was the last call of its caller.
 * So whether a turn is a translation is known only at the end of the trace. Until then,
 * the callees of each turn have groups of their own. Those of a translation are then
 * dropped, since their error was not handled, and the others join the rest.
 */
#include <errno.h>
#include <json-c/linkhash.h>
#include <stdio.h>

#include "analysis/failure_groups.h"

/* These are the kernel's own. */
#define ERESTARTSYS		512
#define ERESTARTNOINTR		513
#define ERESTARTNOHAND		514
#define ERESTART_RESTARTBLOCK	516

/* Programs get these in the ordinary course of searching, polling and waiting. */
static const uint16_t routine_errors[] = {
	ENOENT, ENOTDIR, ENOTTY, ENODATA, EAGAIN, EINPROGRESS, ECHILD, EINTR,
	ERESTARTSYS, ERESTARTNOINTR, ERESTARTNOHAND, ERESTART_RESTARTBLOCK,
};

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree */
void failure_free(struct failure *failure)
{
	if (!failure)
		return;
	failure_free(failure->cause);
	failure_free(failure->earlier);
	free(failure);
}

static void group_free(struct failure_group *group)
{
	failure_free(group->first);
	free(group);
}

static void free_key(struct lh_entry *entry)
{
	free(lh_entry_k(entry));
}

struct grouping grouping_begin(void)
{
	return (struct grouping){ .by_key = must_have(lh_kchar_table_new(64, free_key)) };
}

static uint64_t func_and_error(const struct node *node)
{
	return (uint64_t)node->func->id << 16 | node->values.error;
}

/* The one turn for these two functions and their errors */
struct error_turn *grouping_turn(struct grouping *grouping, const struct node *callee,
				 const struct node *caller)
{
	return map_get_or_make(&grouping->found.turns, func_and_error(callee),
			       func_and_error(caller), sizeof(struct error_turn));
}

static char *key_of(const struct failure *failure, enum fate fate)
{
	char *key;
	size_t size;
	FILE *out = must_have(open_memstream(&key, &size));

	fprintf(out, "%d %p", fate, (void *)failure->turn);
	for (; failure; failure = failure->cause ?: failure->earlier)
		fprintf(out, " %u=%u%s", failure->node.func->id, failure->node.values.error,
			!failure->earlier ? "" : failure->may_be_given ? "=" : "<");
	return must_have(fclose(out) ? NULL : key);
}

/* One call that has surely returned the error speaks for all. */
static void merge_doubts(struct failure *into, const struct failure *from)
{
	while (into && from) {
		into->is_doubtful &= from->is_doubtful;
		into = into->cause ?: into->earlier;
		from = from->cause ?: from->earlier;
	}
}

/* This takes over @group. It must have begun later than any other of its kind. */
static void add_group(struct grouping *grouping, struct failure_group *group)
{
	struct failures *found = &grouping->found;
	char *key = key_of(group->first, group->fate);
	struct failure_group *older;

	if (lh_table_lookup_ex(grouping->by_key, key, (void **)&older)) {
		older->count += group->count;
		older->last = max_u64(older->last, group->last);
		merge_doubts(older->first, group->first);
		group_free(group);
		free(key);
		return;
	}

	if (lh_table_insert(grouping->by_key, key, group))
		must_have(NULL);
	found->groups = grow_array(found->groups, found->count, sizeof(void *));
	found->groups[found->count++] = group;
}

/* This takes over @failure. */
void grouping_add(struct grouping *grouping, struct failure *failure, struct task task,
		  enum fate fate)
{
	struct failure_group *group = must_have(malloc(sizeof(*group)));

	*group = (struct failure_group){ failure, task, fate, 1, failure->node.start };
	add_group(grouping, group);
}

static void settle_turns(struct grouping *grouping)
{
	const struct failures unsettled = grouping->found;

	lh_table_free(grouping->by_key);
	*grouping = grouping_begin();
	grouping->found.turns = unsettled.turns;

	for (size_t i = 0; i < unsettled.count; i++) {
		struct failure_group *group = unsettled.groups[i];

		if (group->first->turn && group->first->turn->is_translation) {
			group_free(group);
		} else {
			group->first->turn = NULL;
			add_group(grouping, group);
		}
	}
	free(unsettled.groups);
}

static bool is_routine(const struct failure_group *group)
{
	for (size_t i = 0; group->fate == FATE_USER && i < ARRAY_SIZE(routine_errors); i++) {
		if (group->first->node.values.error == routine_errors[i])
			return true;
	}
	return false;
}

/*
 * The error that a program gives up on is its last, but for the search for a helper or
 * for the text of its message. The most frequent are those of its loader.
 */
static int by_weight(const void *a, const void *b)
{
	const struct failure_group *first = *(void * const *)a, *second = *(void * const *)b;

	return descending(second->fate, first->fate) ?:
	       descending(is_routine(second), is_routine(first)) ?:
	       descending(first->last, second->last) ?: descending(first->count, second->count);
}

struct failures grouping_end(struct grouping *grouping)
{
	settle_turns(grouping);
	lh_table_free(grouping->by_key);
	if (grouping->found.count)
		qsort(grouping->found.groups, grouping->found.count, sizeof(void *), by_weight);
	return grouping->found;
}

void failures_free(struct failures *failures)
{
	for (size_t i = 0; i < failures->count; i++)
		group_free(failures->groups[i]);
	free(failures->groups);
	map_free(&failures->turns, free);
}
