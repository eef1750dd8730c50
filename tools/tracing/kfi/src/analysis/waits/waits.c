// SPDX-License-Identifier: GPL-2.0
/*
 * Dividing the time of a call into sleep, waiting for a CPU, interrupts, running,
 * and what the trace cannot tell.
 *
 * If the kfi tracer has measured the parts of the calls, those count, and what the
 * children do not explain is in the self time. The rest of this file is for other traces.
 *
 * The context switches in a call, which off_cpu.c has assigned to it, always count.
 * Where the trace may lack switches, the self time of the scheduler's functions
 * counts as a wait too. The remaining time counts as running only if evidence.c
 * finds that a wait would have been recorded. Otherwise it is unproven.
 */
#include "analysis/waits/waits.h"

/* If a function that only sometimes waits has this much self time, it has waited. */
#define WAIT_CERTAIN	NSEC_PER_MSEC

/**
 * struct callees - what the children of a call show
 * @have_waited: the task left its CPU in one of the children
 * @have_switch: a child is part of a context switch, so the task left its CPU in the parent
 */
struct callees {
	bool	have_waited;
	bool	have_switch;
};

/* Does @func call the scheduler only for a task that is still runnable? */
static bool preempts(const struct func *func)
{
	return func && (func->role == ROLE_PREEMPT || func->role == ROLE_MAY_PREEMPT ||
			func->role == ROLE_RESCHEDULE);
}

/* Where the format has no call sites, only the parent shows why schedule() was called. */
static void turn_into_preemption(struct node *schedule)
{
	schedule->preempted += schedule->slept;
	schedule->runnable += schedule->slept;
	schedule->displaced += schedule->slept;
	schedule->sleeping -= min_u64(schedule->sleeping, schedule->slept);
	schedule->slept = 0;
}

/* Start the sums of @node with those of its children. */
static struct callees sum_callees(struct store *store, struct node_array *nodes, struct node *node)
{
	struct callees callees = {};

	node->sleeping = 0;
	node->runnable = 0;
	node->displaced = 0;
	node->interrupted = 0;
	for (uint32_t next = node->first_child; next != NO_NODE;) {
		struct node *child = store_at(store, nodes, next);

		next = child->next;
		if (child->is_wait_by_name && child->func->role == ROLE_SCHEDULE &&
		    preempts(node->func))
			turn_into_preemption(child);
		node->flags &= child->flags | ~CALL_COSTED;
		node->sleeping += child->sleeping;
		node->runnable += child->runnable;
		node->displaced += child->displaced;
		/* On PREEMPT_RT, even a softirq can wait. */
		if (child->context > node->context) {
			node->interrupted += child->duration - child->sleeping - child->runnable;
			continue;
		}
		node->interrupted += child->interrupted;
		node->unknown += child->unknown;
		callees.have_waited |= child->sleeping || child->queued || child->preempted;
		callees.have_switch |= child->func->role == ROLE_SWITCH;
	}
	return callees;
}

/* Is the whole self time of a call with no recorded switch a wait? */
static bool waits_by_name(const struct node *node, struct callees callees, struct proof proof)
{
	switch (node->func->role) {
	case ROLE_SCHEDULE:
	case ROLE_SLEEP:
	case ROLE_PREEMPT:
		if (callees.have_waited && !callees.have_switch)
			return false;
		return node->self >= (proof.has_switches ? WAIT_CERTAIN : WAIT_MIN);
	case ROLE_MAY_PREEMPT:
		if (proof.has_switches)
			return false;
		return callees.have_switch || (!callees.have_waited && node->self >= WAIT_CERTAIN);
	default:
		return false;
	}
}

static bool is_proven(const struct node *node, struct callees callees, struct proof proof)
{
	/* An interrupt handler cannot sleep. */
	if (node->context != CONTEXT_TASK)
		return true;
	if (node->flags & CALL_UNSURE)
		return false;
	if (proof.has_switches)
		return true;
	/* Some of the scheduler's entries, such as preempt_schedule(), cannot be hooked. */
	if (callees.have_switch)
		return false;
	return proof.has_every_wait || (proof.has_schedule && node->func->role == ROLE_SPIN);
}

static void infer_waits(struct node *node, struct callees callees, struct proof proof)
{
	const uint64_t waited = node->slept + node->queued + node->preempted;

	if (!waited && waits_by_name(node, callees, proof)) {
		node->is_wait_by_name = true;
		if (preempts(node->func) ||
		    (node->func->role == ROLE_SCHEDULE && preempts(node->caller)))
			node->preempted = node->self;
		else
			node->slept = node->self;
	} else if (!is_proven(node, callees, proof)) {
		node->unproven = node->self - waited;
	}
}

/* Take up to @time out of the self time that is @left. */
static uint64_t take(uint64_t *left, uint64_t time)
{
	time = min_u64(time, *left);
	*left -= time;
	return time;
}

/* The sums of @node are those of its children so far. A call with no parts adds nothing. */
static void take_measured_waits(struct node *node, const struct call_parts *parts)
{
	const uint64_t preempted = excess(parts->preempted, node->displaced);
	uint64_t left = node->self;

	node->slept = take(&left, excess(parts->sleeping, node->sleeping));
	node->queued = take(&left, excess(parts->runnable, node->runnable + preempted));
	node->preempted = take(&left, preempted);
	node->stolen = take(&left, excess(parts->interrupted, node->interrupted));

	/* What seems to be in the self time may have been in the calls that are lost. */
	if (node->missing || (node->flags & CALL_PARTS_LOST)) {
		node->unproven = node->flags & CALL_PARTS_LOST ? node->self : node->self - left;
		node->slept = 0;
		node->queued = 0;
		node->preempted = 0;
		node->stolen = 0;
	}
}

/* Add the node's own waits to its sums, which must then be no less than @parts. */
static void add_up(struct node *node, const struct call_parts *parts)
{
	/* An NMI, or the clock of another CPU, can make the children too long. */
	uint64_t left = node->duration;

	node->sleeping = take(&left, max_u64(node->sleeping + node->slept, parts->sleeping));
	node->runnable = take(&left, max_u64(node->runnable + node->queued + node->preempted,
					     parts->runnable));
	node->displaced = min_u64(max_u64(node->displaced + node->preempted, parts->preempted),
				  node->runnable);
	node->interrupted = take(&left, max_u64(node->interrupted + node->stolen,
						parts->interrupted));
	node->unknown = node->flags & CALL_SPLIT ? 0 :
			take(&left, node->unknown + node->unproven + node->missing);
}

static void divide(struct store *store, struct node_array *nodes, struct node *node,
		   struct evidence *evidence, const struct task *task)
{
	const struct call_parts parts = {
		node->sleeping, node->runnable, node->displaced, node->interrupted
	};
	const struct callees callees = sum_callees(store, nodes, node);
	const struct proof proof = evidence_for(evidence, task, node);

	if (proof.has_parts)
		take_measured_waits(node, &parts);
	else
		infer_waits(node, callees, proof);

	if (node->func->role == ROLE_IDLE) {
		node->slept = node->self - node->stolen;
		node->queued = 0;
		node->preempted = 0;
		node->unproven = 0;
		node->is_wait_by_name = false;
	}
	/* Its count of dropped calls has 32 bits, and may have wrapped. */
	if ((node->flags & CALL_COUNTED) && evidence->facts->countable &&
	    node->self - node->slept - node->queued - node->preempted >= evidence->facts->countable)
		node->flags &= ~CALL_COSTED;
	add_up(node, &parts);
}

/*
 * Set the waits of a node, and their sums. Its children must have been processed already.
 * With CALL_SPLIT, the sums hold the parts from the kernel at first.
 */
void waits_divide(struct store *store, struct node_array *nodes, uint32_t index,
		  struct evidence *evidence, const struct task *task)
{
	struct node *place = store_at(store, nodes, index), copy;

	if (place->first_child == NO_NODE) {
		divide(store, nodes, place, evidence, task);
		return;
	}

	/* Work on a copy, since reading the children may evict the node from memory. */
	copy = *place;
	divide(store, nodes, &copy, evidence, task);
	*store_at(store, nodes, index) = copy;
}
