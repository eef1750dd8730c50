// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the changes of a value that no hit explains, so that the next access is not blamed.
 * DMA makes them, and so does a write to another CPU's copy of a per-CPU variable.
 *
 * Each hit saves the value that it leaves. If memory holds another, either it has changed
 * unseen, or some CPU has just written it and is on its way through the exception. arm64
 * traps before the write, so a hit can rule that out by itself. x86 cannot; there only the
 * poll of ../watches/poll.c finds a change, if it comes before the next hit.
 */
#include <linux/delay.h>
#include <linux/smp.h>

#include "hit.h"

/* The longest that a free waits, and only if the value is not the one that the last hit left */
#define LAST_LOOK_US	100

/**
 * struct sample - one look at some watched bytes
 * @hits: &ksym_value.hits, from before the look
 * @change: the bytes, with the saved value as the old and that in memory as the new
 */
struct sample {
	s64		hits;
	struct ksym_hit	change;
};

/* A watch for reads expects changes. A pause is already known to have missed some. */
static bool sees_writes(const struct ksym_watch *watch)
{
	if (ksym_request_moves(&watch->request) && !READ_ONCE(watch->object.is_attached))
		return false;
	return READ_ONCE(watch->armed) && (watch->request.mode & KSYM_WRITE) &&
	       !ksym_watch_end(watch) && !ksym_guard_is_paused(&watch->guard);
}

/**
 * ksym_take_unseen - count and log a change that is known to have had no hit
 * @change: the bytes, their object, the value that was saved and the one that was found
 *
 * Context: Any, with interrupts off.
 */
void ksym_take_unseen(struct ksym_hit *change)
{
	const struct ksym_piece *piece = change->slot->piece;
	struct ksym_watch *watch = change->slot->watch;
	struct ksym_value *value = change->slot->value;

	/* The allocator writes to freed memory, and may do so before a CPU has been told of it. */
	if (piece->is_pointer || !sees_writes(watch) || ksym_phase_of(&change->view) >= KSYM_FREED)
		return;

	/* Of those who have found the same change, only one logs it. */
	if (READ_ONCE(value->is_doubtful) ||
	    cmpxchg(&value->last, change->old, change->new) != change->old)
		return;

	change->old = ksym_field_of(watch, change->old);
	change->new = ksym_field_of(watch, change->new);
	if (change->old == change->new ||
	    !ksym_passes(&watch->request.options.test, change->new, piece->bits))
		return;

	atomic64_inc(&watch->unseen);
	if (!watch->request.options.count)
		ksym_log_unseen(change);
}

/* Returns false if there is nothing to look at, or an access is being stepped. */
static bool take_sample(struct ksym_slot *slot, struct sample *sample)
{
	const struct ksym_piece *piece = slot->piece;
	struct ksym_hit *change = &sample->change;

	*sample = (struct sample){ .change = { .slot = slot, .context = tracing_gen_ctx() } };
	if (piece->moves && (!ksym_object_get(&slot->watch->object, &change->view) ||
			     ksym_phase_of(&change->view) != KSYM_LIVE))
		return false;

	/* Pairs with the barrier of a hit, which counts itself before it changes the value. */
	sample->hits = atomic64_read_acquire(&slot->value->hits);
	change->old = READ_ONCE(slot->value->last);
	return !(sample->hits % KSYM_ONE_HIT) &&
	       ksym_peek(ksym_address_in(slot, &change->view), piece->range.len, &change->new);
}

/* Call @look for each value of @watch, until it returns true. */
static bool each_value(struct ksym_watch *watch, bool (*look)(struct ksym_slot *slot))
{
	unsigned int cpu;

	for (unsigned int i = 0; sees_writes(watch) && i < watch->nr_pieces; i++) {
		const struct ksym_piece *piece = &watch->pieces[i];

		if (piece->is_pointer)
			continue;

		for_each_online_cpu(cpu) {
			struct ksym_slot *slot = per_cpu_ptr(piece->slots, cpu);

			/* A CPU that is coming up has not saved the value of its copy yet. */
			if (!READ_ONCE(slot->event))
				continue;
			if (look(slot))
				return true;
			if (!piece->range.percpu)
				break;
		}
	}
	return false;
}

static bool is_suspect(struct ksym_slot *slot)
{
	struct ksym_value *value = slot->value;
	struct sample sample;

	if (!take_sample(slot, &sample))
		return false;

	/* A doubt can be settled only when the hits have ceased. */
	if (READ_ONCE(value->is_doubtful))
		return xchg(&value->polled_hits, sample.hits) == sample.hits;
	return sample.change.old != sample.change.new;
}

/* With interrupts off: is there reason to call ksym_find_unseen()? */
bool ksym_may_have_changed(struct ksym_watch *watch)
{
	return each_value(watch, is_suspect);
}

static bool settle(struct ksym_slot *slot)
{
	struct ksym_value *value = slot->value;
	struct sample first, second;

	if (!take_sample(slot, &first) ||
	    (first.change.old == first.change.new && !READ_ONCE(value->is_doubtful)))
		return false;

	/* A CPU takes the exception for a write before it takes an interrupt. */
	kick_all_cpus_sync();

	guard(irqsave)();
	if (!take_sample(slot, &second) || second.hits != first.hits ||
	    second.change.view.state != first.change.view.state)
		return false;

	if (!READ_ONCE(value->is_doubtful))
		ksym_take_unseen(&first.change);
	else if (cmpxchg(&value->last, first.change.old, first.change.new) == first.change.old)
		WRITE_ONCE(value->is_doubtful, false);
	return false;
}

/* Log the changes that @watch has not seen. This waits for the other CPUs, and needs ksym_lock. */
void ksym_find_unseen(struct ksym_watch *watch)
{
	each_value(watch, settle);
}

/*
 * The write that let this CPU free the object may still be in its exception on another. It
 * is neither an unseen change nor a use after free, so give it a moment to become a hit.
 */
static bool take_last_look(struct ksym_slot *slot)
{
	struct sample sample;
	bool is_settled;

	for (unsigned int us = 0; us < LAST_LOOK_US; us++) {
		is_settled = take_sample(slot, &sample);
		if (is_settled ? sample.change.old == sample.change.new :
				 !(sample.hits % KSYM_ONE_HIT))
			return false;
		udelay(1);
		cpu_relax();
	}
	if (is_settled)
		ksym_take_unseen(&sample.change);
	return false;
}

/* With interrupts off: the life of the object of @watch is about to end. */
void ksym_check_last_value(struct ksym_watch *watch)
{
	each_value(watch, take_last_look);
}
