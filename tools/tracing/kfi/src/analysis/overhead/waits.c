// SPDX-License-Identifier: GPL-2.0
/*
 * The tracer's part of each wait.
 *
 * A sleep that a task ended is longer by the tracer's time in that task meanwhile, and by
 * the tracer's part of that task's own waits. A wait for a CPU or a lock is longer by the
 * tracer's time in the holder. A sleep that a timer or a device ended would have been as long
 * without the tracer, and nothing is known of a wait that has no record.
 *
 * Tasks that take turns on a CPU are different. The scheduler ends a turn, however much of it
 * went to the tracer. But the task that waits needs more turns for its own tracing, so the
 * tracer has the same share of the wait as it had of that task's time just before.
 *
 * A waker's waits end before the sleep that it ends. So the waits of all tasks are
 * settled in the order of their ends, and each needs only those before it.
 */
#include "analysis/overhead/internal.h"

/* A span that begins or ends inside a wait is followed through this many tasks. */
#define HOPS_MAX	12

/* The records of one switch differ by less than this. */
#define SWITCH_MAX	(50 * NSEC_PER_USEC)

/* A task has had a turn if it ran for 1/TURN_PART of its wait. Its last TURN_END counts. */
#define TURN_PART	8
#define TURN_END	(100 * NSEC_PER_USEC)

/* Returns the index of the first of @count holds or pieces that ends after @time. */
#define FIRST_AFTER(list, count, time) ({			\
	size_t low = 0, high = (count);				\
								\
	while (low < high) {					\
		const size_t middle = low + (high - low) / 2;	\
								\
		if ((list)[middle].end > (time))		\
			high = middle;				\
		else						\
			low = middle + 1;			\
	}							\
	low;							\
})

static uint64_t waited_until(const struct account *account, uint64_t time)
{
	const size_t at = FIRST_AFTER(account->holds, account->hold_count, time);

	return (at ? account->holds[at - 1].waited : 0) +
	       (at < account->hold_count ? excess(time, account->holds[at].start) : 0);
}

static uint64_t awake_between(const struct account *account, uint64_t from, uint64_t to)
{
	return excess(to - waited_until(account, to), from - waited_until(account, from));
}

static uint64_t paid_until(const struct account *account, uint64_t time)
{
	const size_t at = FIRST_AFTER(account->pieces, account->piece_count, time);
	const uint64_t before = at ? account->pieces[at - 1].sum : 0;
	const struct piece *piece = at < account->piece_count ? &account->pieces[at] : NULL;

	if (!piece || time <= piece->start)
		return before;
	return before + share(piece->sum - before, awake_between(account, piece->start, time),
			      awake_between(account, piece->start, piece->end));
}

/* The tracer's time in the task itself */
static uint64_t paid_between(const struct account *account, uint64_t from, uint64_t to)
{
	return min_u64(excess(paid_until(account, to), paid_until(account, from)),
		       awake_between(account, from, to));
}

static struct overhead in_holds(const struct account *account, uint64_t from, uint64_t to,
				unsigned int hops);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than HOPS_MAX */
static struct overhead in_hold(const struct hold *hold, uint64_t from, uint64_t to,
			       unsigned int hops)
{
	const struct account *agent = hold->agent;
	uint64_t time;

	from = max_u64(from, hold->start);
	to = min_u64(to, hold->end);
	if (!agent || from >= to || hops == HOPS_MAX)
		return (struct overhead){};

	if (hold->is_turn)
		return (struct overhead){
			.runnable = share(hold->of_turn, to - from, hold->end - hold->start)
		};

	time = paid_between(agent, from, to);
	if (hold->kind == WAIT_SLEEP) {
		time += overhead_sum(in_holds(agent, from, to, hops + 1));
		return (struct overhead){ .sleeping = min_u64(time, to - from) };
	}

	/* For the rest of its time awake, the holder may have been on another CPU. */
	time = share(time, hold->held, awake_between(agent, hold->start, hold->end));
	if (hold->kind == WAIT_SPIN)
		return (struct overhead){ .running = time };
	return (struct overhead){ .runnable = time };
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than HOPS_MAX */
static struct overhead in_holds(const struct account *account, uint64_t from, uint64_t to,
				unsigned int hops)
{
	const struct hold *holds = account->holds;
	size_t first = FIRST_AFTER(holds, account->settled, from);
	const size_t end = FIRST_AFTER(holds, account->settled, to);
	struct overhead sum = {};

	if (first < end && holds[first].start < from)
		sum = in_hold(&holds[first++], from, to, hops);
	if (first < end)
		sum = overhead_plus(sum, first ? overhead_minus(holds[end - 1].sum,
								holds[first - 1].sum) :
						 holds[end - 1].sum);
	if (end < account->settled)
		sum = overhead_plus(sum, in_hold(&holds[end], from, to, hops));
	return sum;
}

/* The tracer's time in other tasks, by which the waits of @task between two times are longer */
struct overhead overhead_of_waits(const struct overheads *overheads, const struct task *task,
				  uint64_t from, uint64_t to)
{
	const struct account *account = map_get(&overheads->accounts, task->id, 0);

	return account ? in_holds(account, from, to, 0) : (struct overhead){};
}

/* The same, with the tracer's time in the task itself. The overheads must be settled. */
struct overhead overhead_between(const struct overheads *overheads, const struct task *task,
				 uint64_t from, uint64_t to)
{
	const struct account *account = map_get(&overheads->accounts, task->id, 0);
	struct overhead overhead = overhead_of_waits(overheads, task, from, to);

	overhead.running += account ? paid_between(account, from, to) : 0;
	return overhead;
}

/* No part is larger than that of the call. All are 0 unless the call has CALL_COSTED. */
struct overhead overhead_of_call(const struct overheads *overheads, const struct task *task,
				 const struct node *node)
{
	struct overhead waits = {};

	if (!overheads->is_on || !(node->flags & CALL_COSTED))
		return waits;
	if (overheads->is_settled)
		waits = overhead_of_waits(overheads, task, node->start,
					  node->start + node->duration);
	return (struct overhead){
		min_u64(waits.running + node->overhead / PSEC_PER_NSEC,
			node->duration - node->sleeping - node->runnable),
		min_u64(waits.sleeping, node->sleeping),
		min_u64(waits.runnable, node->runnable),
	};
}

static const struct account *agent_of(struct overheads *overheads, const struct wait *wait)
{
	if (!wait->task || wait->kind == WAIT_LATE ||
	    (wait->kind == WAIT_SLEEP && (wait->agent != AGENT_TASK || wait->task->pid <= 0)))
		return NULL;
	return account_of(overheads, wait->task);
}

static void copy_waits(struct overheads *overheads, struct account *account, struct waits waits)
{
	uint64_t waited = 0;

	account->holds = must_have(calloc(waits.count, sizeof(*account->holds)));
	for (size_t i = 0; i < waits.count; i++) {
		const struct wait *wait = &waits.list[i];

		waited += wait->end - wait->start;
		account->holds[account->hold_count++] = (struct hold){
			.start = wait->start,
			.end = wait->end,
			.held = wait->held,
			.agent = agent_of(overheads, wait),
			.kind = wait->kind,
			.waited = waited,
		};
	}
}

/* Did the holder of the CPU give it back only because it was preempted itself? */
static bool is_turn(const struct hold *hold)
{
	const struct account *agent = hold->agent;
	size_t at;

	if (hold->kind != WAIT_PREEMPTED || !agent)
		return false;
	at = FIRST_AFTER(agent->holds, agent->hold_count, hold->end + SWITCH_MAX);
	return at < agent->hold_count && agent->holds[at].kind == WAIT_PREEMPTED &&
	       agent->holds[at].start > hold->start &&
	       agent->holds[at].start <= hold->end + SWITCH_MAX;
}

static void settle_next(struct account *account)
{
	struct hold *hold = &account->holds[account->settled];
	const struct hold before = account->settled ? hold[-1] : (struct hold){};
	const uint64_t ran_from = max_u64(before.end, excess(hold->start, TURN_END));

	hold->is_turn = is_turn(hold) &&
			hold->start - before.end >= (hold->end - hold->start) / TURN_PART;
	if (hold->is_turn && ran_from < hold->start)
		hold->of_turn = share(hold->end - hold->start,
				      paid_between(account, ran_from, hold->start),
				      hold->start - ran_from);
	hold->sum = overhead_plus(before.sum, in_hold(hold, hold->start, hold->end, 0));
	account->settled++;
}

/* A hold that is to be settled */
struct pending {
	uint64_t	start;
	uint64_t	end;
	struct account	*account;
};

static int by_end(const void *a, const void *b)
{
	const struct pending *first = a, *second = b;

	return descending(second->end, first->end) ?: descending(first->start, second->start);
}

/* Call this once, when every tree has been taken. */
void overheads_settle(struct overheads *overheads, const struct timeline *timeline)
{
	const struct task **tasks __free(free) = timeline_tasks(timeline);
	struct pending *order __free(free) = must_have(calloc(timeline->count + 1, sizeof(*order)));
	size_t count = 0;

	for (size_t i = 0; tasks[i]; i++) {
		struct account *account = account_of(overheads, tasks[i]);

		copy_waits(overheads, account, timeline_waits(timeline, tasks[i], 0, UINT64_MAX));
		for (size_t at = 0; at < account->hold_count; at++)
			order[count++] = (struct pending){
				account->holds[at].start, account->holds[at].end, account
			};
	}

	qsort(order, count, sizeof(*order), by_end);
	for (size_t i = 0; i < count; i++)
		settle_next(order[i].account);
	overheads->is_settled = true;
}
