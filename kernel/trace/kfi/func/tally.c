// SPDX-License-Identifier: GPL-2.0
/*
 * What the return callback notes for pruning. It comes here for each call that
 * is not far under mintime, and during a look for every call. The rules at the
 * top of callbacks.c apply.
 */
#include <linux/hash.h>
#include <linux/sched/task_stack.h>

#include "call.h"
#include "prune.h"

#define TRIES	16

/* A task's variable is a long, so it has the time of its preemption in these units. */
#define COARSE_SHIFT	10

/* Interrupts or preemptions this near to each other, as a part of mintime, count as one. */
#define BURST_PART	8

/* Returns NULL if there is no room. Such a function is never pruned. */
struct kfi_tally *kfi_tally_of(struct kfi_prune *prune, unsigned long func)
{
	u32 slot = hash_long(func, KFI_TALLY_BITS);

	for (int try = 0; try < TRIES; try++, slot = (slot + 1) % ARRAY_SIZE(prune->tallies)) {
		struct kfi_tally *tally = &prune->tallies[slot];
		unsigned long owner = READ_ONCE(tally->func) ?: cmpxchg(&tally->func, 0, func);

		if (!owner || owner == func)
			return tally;
	}
	return NULL;
}

/* An edge that finds no room is left to a probe. */
static void note_edge(struct kfi_prune *prune, const struct kfi_tally *caller,
		      const struct kfi_tally *callee)
{
	const u32 edge = KFI_EDGE_USED | FIELD_PREP(KFI_EDGE_CALLER, caller - prune->tallies) |
			 FIELD_PREP(KFI_EDGE_CALLEE, callee - prune->tallies);
	u32 slot = hash_32(edge, KFI_EDGE_BITS);

	for (int try = 0; try < TRIES; try++, slot = (slot + 1) % ARRAY_SIZE(prune->edges)) {
		u32 there = READ_ONCE(prune->edges[slot]) ?: cmpxchg(&prune->edges[slot], 0, edge);

		if (!there || there == edge)
			return;
	}
}

/* The function that the time of @frame would show in, or 0. An interrupt's first has none. */
static unsigned long caller_of(const struct kfi_engine *engine, const struct kfi_frame *frame)
{
	struct kfi_frame caller;

	for (void *top = frame->core; top > (void *)current->ret_stack; top = caller.core) {
		if (!kfi_frame_read(engine, top, &caller) || (*caller.note & KFI_NOTE_HIDDEN))
			continue;
		if (caller.entered < engine->since ||
		    object_is_on_stack(caller.core->retp) != object_is_on_stack(frame->core->retp))
			break;
		return caller.core->func;
	}
	return 0;
}

/* How long the last interrupt of the task that has this CPU went on after @since */
static u64 interrupted_since(const struct kfi_cpu *cpu, u64 since)
{
	const u64 from = max3(cpu->interrupt_from, cpu->switched_at, since);

	return cpu->interrupt_to - min(cpu->interrupt_to, from);
}

/*
 * From the sched_switch probe, in the task that is leaving. The CPU will forget
 * the interrupt that led to a preemption, so that counts as time away.
 */
void kfi_tally_switch(struct kfi_engine *engine, bool preempted)
{
	const u64 mintime = engine->filters.mintime, now = fgraph_clock();
	struct kfi_cpu *cpu = raw_cpu_ptr(engine->cpu);
	const u64 left = now - (now < cpu->interrupt_to + mintime ? interrupted_since(cpu, 0) : 0);
	const u64 ran = left - cpu->switched_at;
	unsigned long *preempted_at;

	cpu->switched_at = now;
	if (!current->ret_stack)
		return;

	preempted_at = fgraph_get_task_var(&engine->gops);
	if (!preempted)
		*preempted_at = 0;
	else if (!*preempted_at || ran > mintime / BURST_PART)
		*preempted_at = left >> COARSE_SHIFT;
	else
		*preempted_at += ran >> COARSE_SHIFT;	/* as if its times away had no break */
}

/* How much of a call was not its doing: its last interrupt, and its last preemption */
static u64 disturbance(struct kfi_engine *engine, u64 entered, u64 now)
{
	const unsigned long preempted_at = *fgraph_get_task_var(&engine->gops);
	struct kfi_cpu *cpu = raw_cpu_ptr(engine->cpu);
	/* If the task was preempted on its way to the callback, it came back after @now. */
	const u64 back = min(cpu->switched_at, now);
	const long away = (unsigned long)(back >> COARSE_SHIFT) - preempted_at;
	u64 time;

	if (!in_task()) {
		if (entered > cpu->interrupt_to + engine->filters.mintime / BURST_PART)
			cpu->interrupt_from = entered;
		cpu->interrupt_from = min(cpu->interrupt_from, entered);
		cpu->interrupt_to = now;
		return 0;
	}

	time = interrupted_since(cpu, entered);
	if (preempted_at && away > 0 && back > entered)
		time += min((u64)away << COARSE_SHIFT, back - entered);
	return min(time, now - entered);
}

/*
 * A call has a large self time. Is that its own, or of a function that is pruned?
 * What a function has shown with nothing pruned explains up to twice as much.
 */
static void judge(struct kfi_engine *engine, struct kfi_tally *tally, u64 entered, u64 self)
{
	const bool is_slow = self >= engine->filters.mintime;
	struct kfi_prune *prune = engine->prune;

	tally->is_culprit |= is_slow && tally->was_pruned;
	if (entered >= READ_ONCE(prune->whole_since)) {
		tally->explained = max(tally->explained, self);
		if (tally->is_awaited || (is_slow && tally->was_pruned))
			WRITE_ONCE(prune->is_found, true);
	} else if (is_slow && self > 2 * tally->explained && entered > tally->answered_at) {
		tally->struck_at = entered;
		/* Pairs with kfi_answer_strikes(). */
		smp_store_release(&prune->has_strikes, true);
		kfi_engine_kick(engine);
	}
}

static bool is_excused(const struct kfi_excuse *excuse, const struct kfi_frame *frame)
{
	return current->pid == READ_ONCE(excuse->pid) && frame->entered <= READ_ONCE(excuse->until);
}

/* The guard is taken. */
void kfi_tally_call(struct kfi_engine *engine, const struct kfi_frame *frame, u64 now)
{
	const u64 mintime = engine->filters.mintime, duration = now - frame->entered;
	const u64 own = duration - disturbance(engine, frame->entered, now);
	const s64 self = min_t(s64, own, duration - (*frame->note & KFI_NOTE_CHILDREN));
	struct kfi_prune *prune = engine->prune;
	struct kfi_tally *tally = kfi_tally_of(prune, frame->core->func);

	if (!tally || is_excused(&prune->worker, frame) || is_excused(&prune->reader, frame))
		return;

	if (READ_ONCE(prune->is_looking)) {
		unsigned long func = caller_of(engine, frame);
		const struct kfi_tally *caller = func ? kfi_tally_of(prune, func) : NULL;

		tally->calls++;
		tally->outermost += !func;
		tally->near += own >= mintime / KFI_FAR_UNDER;
		if (caller)
			note_edge(prune, caller, tally);
	}

	if (own >= mintime)
		tally->held_until = max(tally->held_until, now + KFI_PRUNE_MEMORY);
	if (self >= (s64)(mintime / 2) && !tally->is_scheduler &&
	    !(is_idle_task(current) && in_task()))
		judge(engine, tally, frame->entered, self);
}
