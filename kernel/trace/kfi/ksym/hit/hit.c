// SPDX-License-Identifier: GPL-2.0
/*
 * The hot path, which decides whether an access is counted and logged.
 *
 * It runs in the debug exception, as an NMI, with the watchpoints off. It may
 * have interrupted any code at all, so nothing here sleeps, locks or allocates.
 * It cannot interrupt itself.
 */
#include "hit.h"

struct kfi_consumers ksym_consumers = { LIST_HEAD_INIT(ksym_consumers.list) };
struct irq_work ksym_kick;

/**
 * ksym_end_watch - make a watch ignore its hits, and log the reason
 * @watch: the watch
 * @end: the reason
 * @cause: the access that brought this about, or NULL
 *
 * Context: Any. The registers are given back later, by a worker.
 */
void ksym_end_watch(struct ksym_watch *watch, enum ksym_note end, const struct ksym_hit *cause)
{
	if (atomic_cmpxchg(&watch->end, KSYM_NOT_ENDED, end) != KSYM_NOT_ENDED)
		return;

	/* "limit N" promises exactly N records, so it gets no note. */
	if (end != KSYM_END_LIMIT)
		ksym_log_note(watch, end, cause);
	irq_work_queue(&ksym_kick);
}

/* Take the present value for the one that the last hit left, since hits may have been missed. */
void ksym_save_value(const struct ksym_slot *slot)
{
	const struct ksym_piece *piece = slot->piece;
	struct ksym_view view;
	u64 last, value;

	if (piece->moves && !ksym_object_get(&slot->watch->object, &view))
		return;

	/* A hit that comes in between has the later value. */
	last = READ_ONCE(slot->value->last);
	ksym_peek(ksym_address_in(slot, &view), piece->range.len, &value);
	cmpxchg(&slot->value->last, last, value);
}

/* Reduce the values of @hit to those of its bit-field, and test them. */
static bool is_wanted(const struct ksym_watch *watch, struct ksym_hit *hit)
{
	const struct ksym_request *request = &watch->request;
	/* A write that leaves a bit-field as it was may have been meant for a neighbour. */
	const bool is_bit_write = request->path.mask && request->mode == KSYM_WRITE;

	hit->old = ksym_field_of(watch, hit->old);
	hit->new = ksym_field_of(watch, hit->new);
	if ((request->options.changed || is_bit_write) && hit->old == hit->new)
		return false;

	return ksym_passes(&request->options.test, hit->new, hit->slot->piece->bits);
}

/**
 * ksym_take_hit - test an access against its watch's options, count it and log it
 * @hit: the access, which ksym_hit_is_current() has accepted
 *
 * Context: The debug exception.
 */
void ksym_take_hit(struct ksym_hit *hit)
{
	struct ksym_watch *watch = hit->slot->watch;
	const struct ksym_options *options = &watch->request.options;
	struct ksym_counts *counts = this_cpu_ptr(watch->counts);
	s64 left = 1;

	if (unlikely(ksym_watch_end(watch)))
		return;
	if (unlikely(!ksym_guard_admits(hit)))
		return;
	if (unlikely(ksym_request_moves(&watch->request)) && !ksym_object_admits(hit))
		return;

	if ((watch->has_condition && !is_wanted(watch, hit)) || !ksym_is_recorded(watch->group)) {
		counts->skipped++;
		return;
	}

	if (options->limit)
		left = atomic64_dec_return(&watch->left);
	if (unlikely(left < 0))
		return;

	ksym_count_hit(counts, hit->ip, hit->mode);
	if (!options->count)
		ksym_log_hit(hit);

	if (unlikely(!left))
		ksym_end_watch(watch, KSYM_END_LIMIT, hit);
}
