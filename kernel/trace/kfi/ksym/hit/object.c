// SPDX-License-Identifier: GPL-2.0
/*
 * The life of the object that a watch is on. A watch has one object at a time:
 *
 *		 a function has an object,
 *		 or the pointer changes		      a free, or "until"
 *	IDLE ------------------> CHANGING --> LIVE ----------------------> FREED...
 *	 ^					|			      |
 *	 |	the pointer changes, or what	|	the memory is	      |
 *	 |	led to the object is freed	|	given out again	      |
 *	 `--------------------------------------'-----------------------------'
 *
 * The registers are on a freed object only with the option "freed". Without it, a watch
 * from a function goes straight on to IDLE. One through a pointer still waits in FREED,
 * so that it does not take the freed object again from the stale pointer.
 *
 * Any CPU can make a step, in any context, with one cmpxchg of the state. Nobody waits: an
 * object that comes while another CPU is taking one has found the watch busy.
 */
#include <linux/kasan.h>
#include <linux/kfence.h>
#include <linux/mm.h>

#include "hit.h"

/* If the pointer keeps changing under a CPU that follows it, the poll will catch up. */
#define FOLLOW_TRIES	3

static s64 with_phase(const struct ksym_view *view, enum ksym_phase phase)
{
	return ksym_number_of(view) << KSYM_PHASE_BITS | phase;
}

/* Go from the state of @view to @phase, unless somebody else has made a step since. */
static bool try_step(struct ksym_watch *watch, const struct ksym_view *view, enum ksym_phase phase)
{
	return atomic64_cmpxchg(&watch->object.state, view->state, with_phase(view, phase)) ==
	       view->state;
}

/* End KSYM_CHANGING. */
static void set_state(struct ksym_watch *watch, s64 state)
{
	/* Pairs with ksym_object_get(), which then finds the place and the values. */
	atomic64_set_release(&watch->object.state, state);
}

static void count(struct ksym_watch *watch, enum ksym_unwatched why)
{
	atomic64_inc(&watch->object.unwatched[why]);
}

static unsigned long as_pointer(u64 value)
{
	return IS_ERR_OR_NULL((void *)value) ? 0 : (unsigned long)kasan_reset_tag((void *)value);
}

/* Note that @link is now at @pointer. Returns false if that is where it was freed. */
static bool is_live(struct ksym_link *link, unsigned long pointer)
{
	if (READ_ONCE(link->pointer) != pointer) {
		WRITE_ONCE(link->is_freed, false);
		WRITE_ONCE(link->pointer, pointer);
	}
	return !READ_ONCE(link->is_freed);
}

/*
 * Follow the pointers from @root to the watched bytes. Returns 0 if one of them is NULL, or
 * is in one of @links that has been freed. @links may be NULL.
 */
static unsigned long resolve(const struct ksym_path *path, unsigned long root,
			     struct ksym_link *links)
{
	unsigned long pointer = root;
	unsigned int i;
	u64 next;

	for (i = 0; i + 1 < path->nr_pointers; i++) {
		if ((links && !is_live(&links[i], pointer)) || !pointer ||
		    !ksym_object_peek(pointer + path->offsets[i], sizeof(void *), &next))
			return 0;
		pointer = as_pointer(next);
	}
	return pointer ? pointer + path->offsets[i] : 0;
}

/* Fill in the root and the address of a watch through a pointer. */
static void resolve_pointer(struct ksym_watch *watch, struct ksym_place *place)
{
	u64 root;

	ksym_peek(watch->range.start, sizeof(void *), &root);
	place->root = as_pointer(root);
	place->address = resolve(&watch->request.path, place->root, watch->object.links);
}

/* Fill in the page of @place. Returns false, and counts that, if it must not be watched. */
static bool accept(struct ksym_watch *watch, struct ksym_place *place)
{
	const struct ksym_range bytes = { place->address, watch->len };
	const struct kfi_consumer *consumer;
	bool ok = true;

	/* Each record changes the instance that gets it. */
	kfi_for_each_consumer(consumer, &ksym_consumers) {
		if (in_range(bytes.start, (unsigned long)consumer->tr, sizeof(*consumer->tr)))
			ok = false;
	}
	for (unsigned int i = 0; i < watch->nr_pieces; i++) {
		const struct ksym_piece *piece = &watch->pieces[i];

		if (piece->moves && !IS_ALIGNED(bytes.start + piece->offset, piece->range.len))
			ok = false;
	}
	if (ok && ksym_object_is_safe(&bytes, watch->request.mode, &place->pfn))
		return true;

	count(watch, KSYM_REFUSED);
	return false;
}

/* Go from KSYM_CHANGING to a new object at @place. @before is the state before that. */
static void take(struct ksym_watch *watch, const struct ksym_view *before,
		 const struct ksym_place *place, const struct ksym_cause *cause,
		 unsigned int context)
{
	const struct ksym_view view = {
		with_phase(before, KSYM_LIVE) + BIT(KSYM_PHASE_BITS), *place
	};

	watch->object.place = *place;
	for (unsigned int i = 0; i < watch->nr_pieces; i++) {
		struct ksym_piece *piece = &watch->pieces[i];

		if (!piece->moves)
			continue;
		ksym_peek(place->address + piece->offset, piece->range.len, &piece->value.last);
		WRITE_ONCE(piece->value.is_doubtful, false);
	}

	/* The record must come before that of any hit. */
	ksym_log_object(watch, &view, KSYM_FATE_TAKEN, cause, context);
	set_state(watch, view.state);
	ksym_move_everywhere(watch);
}

/* Is this the object that "when" and "nth" ask for? */
static bool is_chosen(struct ksym_watch *watch, unsigned long root, const struct ksym_cause *cause)
{
	const struct ksym_options *options = &watch->request.options;
	const struct ksym_when *when = &options->when;
	u64 member;

	if (cause->fails_test)
		return false;
	if (when->test.kind && !when->arg &&
	    (!ksym_object_peek(root + when->offset, when->len, &member) ||
	     !ksym_passes(&when->test, member, when->len * BITS_PER_BYTE)))
		return false;
	return !options->nth || atomic64_inc_return(&watch->object.passed) == options->nth;
}

static void offer(struct ksym_watch *watch, unsigned long root, const struct ksym_cause *cause,
		  unsigned int context)
{
	struct ksym_place place = { .root = root, .origin = cause->ip };
	struct ksym_view view;

	if (ksym_object_get(&watch->object, &view) && view.place.root == root) {
		/* No hook tells when a pool gives its object out again; this does. */
		if (ksym_phase_of(&view) != KSYM_GIVEN_BACK)
			return;
		ksym_object_drop(watch, &view, KSYM_FATE_REUSED);
		ksym_object_get(&watch->object, &view);
	}

	/* An object from before the recording could keep the watch busy all through it. */
	if (!ksym_is_recorded(watch->group))
		return;

	if (!is_chosen(watch, root, cause)) {
		count(watch, KSYM_SKIPPED);
		return;
	}

	if (ksym_phase_of(&view) == KSYM_IDLE) {
		place.address = resolve(&watch->request.path, root, NULL);
		if (!accept(watch, &place))
			return;
		if (try_step(watch, &view, KSYM_CHANGING)) {
			take(watch, &view, &place, cause, context);
			return;
		}
	}
	count(watch, KSYM_BUSY);
}

/**
 * ksym_object_offer - the function of a watch has been given an object, or returns one
 * @watch: the watch
 * @root: the argument or the result. NULL and errors are not objects.
 * @cause: the call
 *
 * Context: Any.
 */
void ksym_object_offer(struct ksym_watch *watch, unsigned long root,
		       const struct ksym_cause *cause)
{
	const unsigned int context = tracing_gen_ctx();

	root = as_pointer(root);
	if (!root || ksym_watch_end(watch))
		return;

	guard(irqsave)();
	pause_graph_tracing();
	offer(watch, root, cause, context);
	unpause_graph_tracing();
}

/* Is the watch to leave @view, now that the pointers lead to @address? */
static bool must_follow(struct ksym_watch *watch, const struct ksym_view *view,
			unsigned long address, bool was_written)
{
	const enum ksym_phase phase = ksym_phase_of(view);

	if (phase == KSYM_CHANGING || !READ_ONCE(watch->object.is_attached))
		return false;

	/* The same address is a new object if it is written after the old one has gone. */
	if (was_written && phase == KSYM_GIVEN_BACK && address == view->place.address)
		return true;
	if (address == READ_ONCE(watch->object.resolved))
		return was_written && address && phase == KSYM_IDLE;

	if (phase < KSYM_FREED || !watch->request.options.freed)
		return true;

	/* Nobody hears of the free of a busy object, so it must not be taken later. */
	WRITE_ONCE(watch->object.resolved, address);
	if (address)
		count(watch, KSYM_BUSY);
	return false;
}

static noinline void take_pointee(struct ksym_watch *watch, const struct ksym_view *before,
				  struct ksym_place *place, const struct ksym_hit *write,
				  unsigned int context)
{
	struct ksym_cause cause = { .ip = write ? write->ip : 0 };

	if (write && watch->request.options.stack)
		cause.nr_frames = ksym_unwind(write->regs, write->ip, cause.frames,
					      ARRAY_SIZE(cause.frames));
	place->origin = cause.ip;
	take(watch, before, place, &cause, context);
}

/* Returns true if the pointers have to be read again. */
static bool follow_once(struct ksym_watch *watch, const struct ksym_hit *write,
			unsigned int context)
{
	struct ksym_place place;
	struct ksym_view view;

	ksym_object_get(&watch->object, &view);
	resolve_pointer(watch, &place);
	if (!must_follow(watch, &view, place.address, write))
		return false;
	if (!try_step(watch, &view, KSYM_CHANGING))
		return true;

	if (ksym_phase_of(&view) == KSYM_LIVE)
		ksym_log_object(watch, &view, KSYM_FATE_LEFT, NULL, context);

	WRITE_ONCE(watch->object.resolved, place.address);
	if (place.address && accept(watch, &place))
		take_pointee(watch, &view, &place, write, context);
	else
		set_state(watch, with_phase(&view, KSYM_IDLE));

	/* A CPU that wrote the pointer meanwhile either sees this state, or has its write seen. */
	smp_mb();
	return true;
}

/**
 * ksym_object_follow - put a watch on the object that its pointers lead to now
 * @watch: a watch through a pointer
 * @hit: the hit on the first pointer, one on the object that they no longer lead to, or NULL
 *
 * Context: Any.
 */
void ksym_object_follow(struct ksym_watch *watch, const struct ksym_hit *hit)
{
	const struct ksym_hit *write = hit && hit->slot->piece->is_pointer ? hit : NULL;
	const unsigned int context = hit ? hit->context : tracing_gen_ctx();

	guard(irqsave)();

	/* Even the same addresses may be new objects now. */
	for (unsigned int i = 0; write && i < ARRAY_SIZE(watch->object.links); i++)
		WRITE_ONCE(watch->object.links[i].is_freed, false);

	pause_graph_tracing();
	for (unsigned int i = 0; i < FOLLOW_TRIES && follow_once(watch, write, context); i++)
		write = NULL;
	ksym_move_here(watch);
	unpause_graph_tracing();
}

static bool can_stay(const struct ksym_watch *watch, const struct ksym_view *view,
		     enum ksym_phase phase)
{
	const void *address = (const void *)view->place.address;

	if (!watch->request.options.freed && !ksym_request_has_pointer(&watch->request))
		return false;

	/* Such memory is unmapped at its free, so an access faults by itself. */
	return phase == KSYM_GIVEN_BACK ||
	       !(is_vmalloc_or_module_addr(address) || is_kfence_address(address));
}

/**
 * ksym_object_end - the life of an object is over, or its page has been freed too
 * @watch: the watch
 * @view: the object
 * @phase: KSYM_FREED, or one of the phases after it
 * @cause: the call of "until", or NULL in a hook on a free
 *
 * Context: Any.
 */
void ksym_object_end(struct ksym_watch *watch, const struct ksym_view *view, enum ksym_phase phase,
		     const struct ksym_cause *cause)
{
	const enum ksym_fate fate = cause ? KSYM_FATE_UNTIL : KSYM_FATE_FREED;
	const unsigned int context = tracing_gen_ctx();
	struct ksym_cause freer;

	if (!can_stay(watch, view, phase))
		phase = KSYM_IDLE;

	guard(irqsave)();

	if (ksym_phase_of(view) != KSYM_LIVE) {
		try_step(watch, view, phase);
		return;
	}

	pause_graph_tracing();
	ksym_check_last_value(watch);
	if (!cause)
		ksym_find_freer(&freer);
	unpause_graph_tracing();

	if (try_step(watch, view, phase))
		ksym_log_object(watch, view, fate, cause ?: &freer, context);
	ksym_move_here(watch);
}

/* Any context. Let go of the object of @view, for the reason that @fate gives. */
void ksym_object_drop(struct ksym_watch *watch, const struct ksym_view *view, enum ksym_fate fate)
{
	const unsigned int context = tracing_gen_ctx();

	guard(irqsave)();

	if (try_step(watch, view, KSYM_IDLE) && ksym_watches_object(watch, view))
		ksym_log_object(watch, view, fate, NULL, context);

	if (!ksym_request_has_pointer(&watch->request)) {
		ksym_move_here(watch);
		return;
	}

	/* A later pointer has no register to show whether it is set to the same address again. */
	ksym_object_follow(watch, NULL);
	if (fate == KSYM_FATE_REUSED && watch->request.path.nr_pointers > 1 &&
	    READ_ONCE(watch->object.resolved) == view->place.address)
		count(watch, KSYM_MISSED);
}

/* Only the first pointer has a register, so a change of another is found late. */
static bool is_still_reached(const struct ksym_hit *hit)
{
	struct ksym_watch *watch = hit->slot->watch;
	struct ksym_place place;

	if (!ksym_request_has_pointer(&watch->request) || watch->request.path.nr_pointers == 1)
		return true;

	resolve_pointer(watch, &place);
	return place.address == hit->view.place.address;
}

/**
 * ksym_object_admits - is this an access to the object that a watch is on?
 * @hit: a hit of a watch that moves
 *
 * Context: The debug exception.
 * Return: false for a write to the pointer, and for the accesses of the allocator
 * and of the memory's next owner.
 */
bool ksym_object_admits(struct ksym_hit *hit)
{
	const enum ksym_phase phase = ksym_phase_of(&hit->view);
	struct ksym_watch *watch = hit->slot->watch;

	/* While the watch is being disarmed, its object may have been freed unheard. */
	if (!READ_ONCE(watch->object.is_attached))
		return false;

	if (hit->slot->piece->is_pointer || (phase == KSYM_LIVE && !is_still_reached(hit))) {
		ksym_object_follow(watch, hit);
		return false;
	}

	/* The pages that are allocated in bulk have no tracepoint. */
	if (phase == KSYM_PAGE_FREED && page_ref_count(pfn_to_page(hit->view.place.pfn))) {
		ksym_object_drop(watch, &hit->view, KSYM_FATE_REUSED);
		return false;
	}
	return phase == KSYM_LIVE || !ksym_is_allocator(hit);
}
