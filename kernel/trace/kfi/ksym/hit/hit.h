/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An access to a watched variable, on its way from the exception to the buffers.
 * Other directories include only this header.
 */
#ifndef _KFI_KSYM_HIT_H
#define _KFI_KSYM_HIT_H

#include <linux/irq_work.h>
#include <linux/static_call.h>

#include "watch.h"

/**
 * struct ksym_hit - what the architecture knows of an access
 * @slot: the register that fired
 * @regs: the registers of the code that made the access, just after it
 * @ip: the address of the instruction; on x86, of the one after it
 * @old: the value before
 * @new: the value after
 * @mode: the kind of access; KSYM_EITHER if the CPU does not tell
 * @context: the flags and the preempt count of that code, as records have them
 * @nr_frames: the depth of its stack once that has been unwound, and 0 before
 * @view: the object that was accessed, if the watch moves
 */
struct ksym_hit {
	struct ksym_slot	*slot;
	struct pt_regs		*regs;
	unsigned long		ip;
	u64			old;
	u64			new;
	enum ksym_mode		mode;
	unsigned int		context;
	unsigned int		nr_frames;
	struct ksym_view	view;
};

/**
 * struct ksym_consumer - an instance that records watches
 * @base: the ways in which it records them
 * @group: the watches that it records; NULL for a moment after it is added
 */
struct ksym_consumer {
	struct kfi_consumer	base;
	struct ksym_group	*group;
};

extern struct kfi_consumers ksym_consumers;

static __always_inline struct ksym_group *ksym_group_of(const struct kfi_consumer *consumer)
{
	return READ_ONCE(container_of_const(consumer, struct ksym_consumer, base)->group);
}

/* perf records the watches of the top level. */
static __always_inline bool ksym_perf_records(const struct ksym_group *group)
{
	return READ_ONCE(ksym_consumers.perf) && group == &ksym_watches;
}

/* An event's triggers run while its buffer is off, and one of them may switch the buffer on. */
static __always_inline bool ksym_is_recorded(const struct ksym_group *group)
{
	const struct kfi_consumer *consumer;

	kfi_for_each_consumer(consumer, &ksym_consumers) {
		const struct trace_event_file *event = READ_ONCE(consumer->events[0]);

		if (ksym_group_of(consumer) != group)
			continue;
		if (!READ_ONCE(consumer->tr->buffer_disabled) ||
		    (event && (READ_ONCE(event->flags) & EVENT_FILE_FL_TRIGGER_MODE)))
			return true;
	}
	return ksym_perf_records(group);
}

/* In the debug exception: read the watched bytes, or 0 if they have been unmapped. */
static __always_inline u64 ksym_read(const struct ksym_slot *slot)
{
	u64 value;

	ksym_fetch(slot->address, slot->piece->range.len, &value);
	return value;
}

/* What a hit adds to &ksym_value.hits */
#define KSYM_ONE_HIT	BIT_ULL(32)

/*
 * In the debug exception, after the access: read the new value, and save it for the next
 * hit. Sets *@old to the value that it replaces. @hits is the count that this hit has left.
 */
static __always_inline u64 ksym_update_value(const struct ksym_hit *hit, s64 hits, u64 *old)
{
	const struct ksym_slot *slot = hit->slot;
	struct ksym_value *value = slot->value;
	u64 new;

	/* Read again after losing a race, so that a slow CPU does not put back a stale value. */
	*old = READ_ONCE(value->last);
	do {
		new = ksym_read(slot);
	} while (unlikely(!try_cmpxchg(&value->last, old, new)));

	/* That still happens if the old value has come back meanwhile, or the watch has moved. */
	if ((unlikely(hits != atomic64_read(&value->hits)) && new != ksym_read(slot)) ||
	    (slot->piece->moves && hit->view.state != atomic64_read(&slot->watch->object.state)))
		WRITE_ONCE(value->is_doubtful, true);
	return new;
}

/* The record flags of the interrupted code. The handler itself counts as an NMI. */
static __always_inline unsigned int ksym_context(bool irqs_off)
{
	unsigned int context = tracing_gen_ctx_irq_test(irqs_off ? TRACE_FLAG_IRQS_OFF : 0);
	unsigned int outer = preempt_count() - NMI_OFFSET - HARDIRQ_OFFSET;

	if (!(outer & NMI_MASK))
		context &= ~(TRACE_FLAG_NMI << 16);
	if (!(outer & HARDIRQ_MASK))
		context &= ~(TRACE_FLAG_HARDIRQ << 16);
	return context;
}

/*
 * The two hooks by which a hit calls upwards. watches.c sets the function of the
 * first, which runs its worker. event.c sets the second, which fires the tracepoint.
 */
extern struct irq_work ksym_kick;
DECLARE_STATIC_CALL(ksym_send_to_perf, void (const struct ksym_access_entry *entry));

/* hit.c */
void ksym_save_value(const struct ksym_slot *slot);
void ksym_take_hit(struct ksym_hit *hit);
void ksym_end_watch(struct ksym_watch *watch, enum ksym_note end, const struct ksym_hit *cause);

/* log.c */
extern const char ksym_mode_names[KSYM_EITHER + 1][sizeof_field(struct ksym_access_entry, mode)];
void ksym_log_hit(struct ksym_hit *hit);
void ksym_log_note(const struct ksym_watch *watch, enum ksym_note note,
		   const struct ksym_hit *cause);
void ksym_log_object(const struct ksym_watch *watch, const struct ksym_view *view,
		     enum ksym_fate fate, const struct ksym_cause *cause, unsigned int context);
void ksym_log_unseen(const struct ksym_hit *change);

/* unwind.c */
unsigned int ksym_unwind(struct pt_regs *regs, unsigned long ip, unsigned long *frames,
			 unsigned int size);
unsigned long *ksym_stack_of(struct ksym_hit *hit);

/* unseen.c */
void ksym_take_unseen(struct ksym_hit *change);
void ksym_check_last_value(struct ksym_watch *watch);
bool ksym_may_have_changed(struct ksym_watch *watch);
void ksym_find_unseen(struct ksym_watch *watch);

/* object.c */
bool ksym_object_admits(struct ksym_hit *hit);
void ksym_object_offer(struct ksym_watch *watch, unsigned long root,
		       const struct ksym_cause *cause);
void ksym_object_follow(struct ksym_watch *watch, const struct ksym_hit *hit);
void ksym_object_end(struct ksym_watch *watch, const struct ksym_view *view, enum ksym_phase phase,
		     const struct ksym_cause *cause);
void ksym_object_drop(struct ksym_watch *watch, const struct ksym_view *view, enum ksym_fate fate);

/* move.c */
void ksym_move_here(struct ksym_watch *watch);
void ksym_move_everywhere(struct ksym_watch *watch);
void ksym_move_soon(void);
void ksym_move_init(void);

/* allocator.c */
bool ksym_is_allocator(struct ksym_hit *hit);
void ksym_find_freer(struct ksym_cause *cause);

/*
 * Fill in the object of @hit. Returns false if the register that fired is still on an
 * object that the watch has left, and is to be moved. Call this before anything else
 * looks at a hit.
 */
static __always_inline bool ksym_hit_is_current(struct ksym_hit *hit)
{
	const struct ksym_slot *slot = hit->slot;

	if (likely(!slot->piece->moves))
		return true;
	return ksym_object_get(&slot->watch->object, &hit->view) &&
	       ksym_watches_object(slot->watch, &hit->view) &&
	       slot->address == ksym_address_in(slot, &hit->view);
}

#endif /* _KFI_KSYM_HIT_H */
