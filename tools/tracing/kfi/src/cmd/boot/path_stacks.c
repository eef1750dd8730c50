// SPDX-License-Identifier: GPL-2.0
/* The critical path as stacks, with each task's calls on top of the call that waited for it */
#include "cmd/boot/boot.h"

/**
 * struct stacking - the state of the work
 * @boot: the input
 * @stacks: the result
 * @bases: for a hop, the frame beneath the calls of its task
 * @frames: for such a frame and a call, the frame of the call
 */
struct stacking {
	const struct boot	*boot;
	struct stacks		*stacks;
	struct map		bases;
	struct map		frames;
};

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static struct stack *frame_of(struct stacking *stacking, struct stack *base,
			      const struct boot_call *call)
{
	struct stack *frame;

	if (!call)
		return base;

	frame = map_get(&stacking->frames, (uintptr_t)base, (uintptr_t)call);
	if (!frame) {
		frame = stacks_call(stacking->stacks, frame_of(stacking, base, parent_of(call)),
				    &call->visit.node);
		frame->count[0]++;
		map_put(&stacking->frames, (uintptr_t)base, (uintptr_t)call, frame);
	}
	return frame;
}

static struct stack *base_of(const struct stacking *stacking, const struct hop *hop)
{
	return map_get(&stacking->bases, (uintptr_t)hop, 0);
}

/* Returns the frame of a wait of the task in @hop. */
static struct stack *wait_frame(struct stacking *stacking, const struct hop *hop,
				const struct wait *wait)
{
	const struct boot_call *call = boot_call_at(stacking->boot, hop->task, wait_middle(wait));

	return stacks_wait(stacking->stacks, frame_of(stacking, base_of(stacking, hop), call),
			   wait->kind);
}

static void add_hop(struct stacking *stacking, const struct hop *hop)
{
	struct stacks *stacks = stacking->stacks;

	map_put(&stacking->bases, (uintptr_t)hop, 0,
		!hop->waiter ? &stacks->root :
		stacks_agent(stacks, wait_frame(stacking, hop->waiter, hop->reason), hop->reason));
}

/* Where a task is the agent, the time that is its own has gone to a hop. */
static void add_wait(struct stacking *stacking, const struct segment *segment)
{
	const struct wait *wait = segment->wait;
	struct stack *frame = wait_frame(stacking, segment->hop, wait);
	const uint64_t time = segment->end - segment->start;
	uint64_t held = wait->kind == WAIT_SLEEP ? time : min_u64(wait->held, time);
	struct stacks *stacks = stacking->stacks;

	if ((wait->agent == AGENT_TASK || wait->agent == AGENT_IRQS_OFF) &&
	    (!wait->task || wait->task->pid))
		held = 0;
	frame->self[0] += time - held;
	if (!held)
		return;
	frame = stacks_agent_calls(stacks, stacks_agent(stacks, frame, wait), wait);
	frame->self[0] += held;
}

static void add_work(struct stacking *stacking, const struct slice *slice)
{
	struct stack *base = base_of(stacking, slice->segment->hop);
	struct stacks *stacks = stacking->stacks;

	if (slice->call)
		stacks_add_self(stacks, frame_of(stacking, base, slice->call), slice->time);
	else
		stacks_frame(stacks, base, "[no recorded call]", STACK_TASK)->self[0] +=
			slice->time.total;
}

/* The width of @stacks grows by the length of the boot. */
void boot_add_stacks(const struct boot *boot, struct stacks *stacks)
{
	struct stacking stacking = { .boot = boot, .stacks = stacks };

	for (size_t i = 0; i < boot->path.hop_count; i++)
		add_hop(&stacking, boot->path.hops[i]);
	for (size_t i = 0; i < boot->slice_count; i++) {
		if (boot->slices[i].segment->wait)
			add_wait(&stacking, boot->slices[i].segment);
		else
			add_work(&stacking, &boot->slices[i]);
	}
	map_free(&stacking.bases, NULL);
	map_free(&stacking.frames, NULL);
}
