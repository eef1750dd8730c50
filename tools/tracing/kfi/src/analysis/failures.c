// SPDX-License-Identifier: GPL-2.0
/*
 * Where each error began.
 *
 * A call's error comes from the last of its own callees that returned the same one. A
 * deeper call does not count, since some function between them has succeeded. Nor does a
 * callee that was given the error. If there is no such callee, the call is the origin.
 * Every other failure beneath it ends there, and has a path of its own.
 */
#include <errno.h>

#include "analysis/failure_groups.h"

/* The driver core calls a bus's probe from one of these, whichever is not inlined. */
static const char * const probers[] = {
	"call_driver_probe", "really_probe", "__driver_probe_device",
};

/* The calls of theirs that fail a probe. The errors of others, as of runtime PM, are ignored. */
static const char * const probe_steps[] = { "*probe*", "*dma_configure", "pinctrl_bind_pins" };

static const char * const initcallers[] = { "do_one_initcall" };

/**
 * struct callees - the state of an open visit: the failures beneath it that may matter yet
 * @same: the best cause so far
 * @other: the last failure after @same that is no cause
 */
struct callees {
	struct failure	*same;
	struct failure	*other;
};

/* The deepest call on the path that has surely returned the error */
const struct failure *failure_origin(const struct failure *failure)
{
	while (failure->cause && !failure->cause->is_doubtful)
		failure = failure->cause;
	return failure;
}

/* Has the function of @origin made its error from the earlier one? */
bool failure_is_translation(const struct failure *origin)
{
	return origin->earlier && origin->earlier->turn && origin->earlier->turn->is_translation;
}

static bool is_one_of(const struct func *func, const char * const *globs, size_t count)
{
	return func && source_name_matches(func->name, globs, count);
}

static bool fails_initcall(const struct node *node)
{
	return is_one_of(node->func, initcallers, ARRAY_SIZE(initcallers));
}

static bool fails_probe(const struct node *node)
{
	return is_one_of(node->func, probers, ARRAY_SIZE(probers)) ||
	       (is_one_of(node->caller, probers, ARRAY_SIZE(probers)) &&
		is_one_of(node->func, probe_steps, ARRAY_SIZE(probe_steps)));
}

static bool is_on_path(const struct failure *failure, bool (*test)(const struct node *node))
{
	while (failure && !test(&failure->node))
		failure = failure->cause;
	return failure;
}

/* A function with no type may leave any number in the register, and most are no errno. */
static bool is_stray(const struct failure *failure)
{
	return !failure->node.values.type && !error_name(failure->node.values.error);
}

/* The dispatcher above a system call says nothing, so such a path is made to begin at its entry. */
static bool begin_at_syscall(struct failure **failure)
{
	struct failure **entry = failure, *above = *failure;

	while (*entry && !syscall_of((*entry)->node.func->name))
		entry = &(*entry)->cause;
	if (!*entry)
		return false;

	if (entry != failure) {
		*failure = *entry;
		*entry = NULL;
		failure_free(above);
	}
	return true;
}

/* No caller has returned the error of @failure, which this takes over. It may be NULL. */
static void finish(struct grouping *grouping, const struct visit *visit, struct failure *failure,
		   enum fate otherwise)
{
	enum fate fate = otherwise;

	if (!failure || failure->is_doubtful) {
		failure_free(failure);
		return;
	}

	if (begin_at_syscall(&failure))
		fate = FATE_USER;
	else if (is_on_path(failure, fails_initcall))
		fate = FATE_INITCALL;
	else if (is_on_path(failure, fails_probe))
		fate = FATE_PROBE;

	if (fate == otherwise && is_stray(failure))
		failure_free(failure);
	else
		grouping_add(grouping, failure, task_at(visit->task, visit->tree_end), fate);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the tree */
static struct failure *copy_of(const struct failure *failure)
{
	struct failure *copy;

	if (!failure)
		return NULL;
	copy = must_have(malloc(sizeof(*copy)));
	*copy = *failure;
	copy->cause = copy_of(failure->cause);
	copy->earlier = copy_of(failure->earlier);
	return copy;
}

static bool is_callee(const struct node *node, const struct node *caller)
{
	return node->depth == caller->depth + 1 && node->context == caller->context;
}

/*
 * The call of @failure has no cause, and @other is the last failure beneath it. That is worth
 * telling if it is a callee's, or the same error, which a function may pass up in an
 * unsigned result or through a pointer.
 */
static void take_earlier(struct grouping *grouping, struct failure *failure, struct failure *other)
{
	const struct node *node = &failure->node;

	if (is_stray(other))
		return;

	if (is_callee(&other->node, node)) {
		other->turn = grouping_turn(grouping, &other->node, node);
		other->turn->is_translation |= node->flags & CALL_TRANSLATED;
	} else if (other->node.values.error != node->values.error) {
		return;
	}
	failure->earlier = copy_of(other);
}

static bool fails_with(const struct failure *failure, uint16_t error)
{
	return failure && failure->node.values.error == error;
}

/* Was the error at the entry of the call already, and not just a number like it? */
static bool was_given(const struct visit *visit)
{
	const struct callees *around = visit->parent ? visit->parent->state : NULL;
	const struct node *node = &visit->node;
	const unsigned int given = given_in(node->flags);

	/* User space hands no errors to the kernel. */
	if (!given || syscall_of(node->func->name))
		return false;
	/* The first argument may be in the register of a result that the function does not have. */
	if (node->values.error != EPERM || given == GIVEN_STALE ||
	    (given == 1 && !node->values.type))
		return true;
	/* -1 mostly stands for "any" or "none", unless an earlier call has failed with it. */
	return around && (fails_with(around->same, EPERM) || fails_with(around->other, EPERM));
}

/* Returns the failure of a call, with what it takes from @callees; or NULL if it has none. */
static struct failure *judge(struct grouping *grouping, const struct visit *visit,
			     struct callees *callees)
{
	const bool has_cause = callees->same && !callees->same->is_doubtful;
	const bool is_given = !has_cause && was_given(visit);
	const struct node *node = &visit->node;
	struct failure *failure;

	/* With its type known, the function has surely been handed the error. */
	if (!node->values.error || (is_given && node->values.type))
		return NULL;

	failure = must_have(malloc(sizeof(*failure)));
	*failure = (struct failure){ *node, callees->same, .is_doubtful = is_given };
	callees->same = NULL;
	if (!has_cause && !is_given && callees->other) {
		take_earlier(grouping, failure, callees->other);
		/* A path does not fork. */
		if (failure->earlier) {
			failure_free(failure->cause);
			failure->cause = NULL;
		}
	}
	return failure;
}

static struct failure *deepest_of(struct failure *failure)
{
	while (failure->cause)
		failure = failure->cause;
	return failure;
}

/*
 * @failure has the same error as @before, an earlier callee of its caller. If the kernel cannot
 * see arguments, the error may only have been handed on. Returns what is left of @before.
 */
static struct failure *take_giver(struct failure *failure, struct failure *before)
{
	struct failure *origin = deepest_of(failure), *handing;

	/* A second call of one function is another try. */
	if (!before || !(failure->node.flags & CALL_BLIND) || origin->earlier ||
	    failure->node.func == before->node.func)
		return before;

	origin->may_be_given = true;
	handing = deepest_of(before);
	if (!handing->may_be_given) {
		origin->earlier = before;
		return NULL;
	}

	/* Of a series, the first and the last are shown together. */
	origin->earlier = handing->earlier;
	handing->earlier = NULL;
	handing->may_be_given = false;
	return before;
}

/* Give @failure, which this takes over, to the nearest call around @visit. */
static void pass_up(struct grouping *grouping, const struct visit *visit, struct failure *failure)
{
	const struct visit *parent = visit->parent;
	struct callees *callees = parent ? parent->state : NULL;
	const struct node *node = &failure->node;

	if (!callees || node->context != parent->node.context) {
		finish(grouping, visit, failure, node->depth ? FATE_HANDLED : FATE_UNKNOWN);
		return;
	}

	if (is_callee(node, &parent->node) && node->values.error == parent->node.values.error &&
	    !(failure->is_doubtful && callees->same)) {
		finish(grouping, visit, take_giver(failure, callees->same), FATE_HANDLED);
		callees->same = failure;
	} else if (failure->is_doubtful) {
		failure_free(failure);
	} else {
		finish(grouping, visit, callees->other, FATE_HANDLED);
		callees->other = failure;
	}
}

static bool enter(void *data, struct visit *visit)
{
	(void)data;
	visit->state = must_have(calloc(1, sizeof(struct callees)));
	return true;
}

static void leave(void *data, struct visit *visit)
{
	struct callees *callees __free(free) = visit->state;
	struct grouping *grouping = data;
	struct failure *failure = judge(grouping, visit, callees), *other = callees->other;

	finish(grouping, visit, callees->same, FATE_HANDLED);
	if (other && (visit->node.flags & CALL_UNFINISHED) && is_callee(&other->node, &visit->node))
		finish(grouping, visit, other, FATE_UNKNOWN);
	else if (other && !failure)
		pass_up(grouping, visit, other);
	else
		finish(grouping, visit, other, FATE_HANDLED);

	if (failure)
		pass_up(grouping, visit, failure);
}

/* Read @trace. @selection may choose tasks, but must not cut trees apart. */
struct failures failures_find(struct trace *trace, struct selection *selection)
{
	struct grouping grouping = grouping_begin();
	const struct visitor visitor = {
		.enter = enter, .leave = leave, .data = &grouping, .selection = selection
	};

	forest_walk(trace, &visitor);
	return grouping_end(&grouping);
}
