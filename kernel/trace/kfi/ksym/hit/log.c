// SPDX-License-Identifier: GPL-2.0
/*
 * Writes the records of hits, and those about a watch and its objects, for every consumer
 * of the watch's group. The rules at the top of hit.c apply.
 */
#include <linux/ring_buffer.h>

#include "../../ftrace_hooks.h"
#include "hit.h"

const char ksym_mode_names[KSYM_EITHER + 1][sizeof_field(struct ksym_access_entry, mode)] = {
	[KSYM_READ]	= "R",
	[KSYM_WRITE]	= "W",
	[KSYM_EITHER]	= "RW",
};

DEFINE_STATIC_CALL_NULL(ksym_send_to_perf, void (const struct ksym_access_entry *entry));

static void count_refusal(const struct ksym_watch *watch, struct trace_array *tr)
{
	if (kfi_refusal_is_loss(tr))
		this_cpu_inc(watch->counts->lost);
}

/* The entry and the event have the same fields. */
static __always_inline void fill_access(void *record, const void *source)
{
	const struct ksym_hit *hit = source;
	const struct ksym_slot *slot = hit->slot;
	struct ksym_access_entry *entry = record;

	entry->addr = slot->address;
	entry->ip = hit->ip;
	entry->old = hit->old;
	entry->new = hit->new;
	entry->len = slot->piece->range.len;
	memcpy(entry->mode, ksym_mode_names[hit->mode], sizeof(entry->mode));
	memcpy(entry->name, slot->piece->name, sizeof(entry->name));
	memcpy(entry->comm, current->comm, sizeof(entry->comm));
	entry->object = ksym_number_of(&hit->view);
	entry->origin = hit->view.place.origin;
	entry->bits = slot->piece->bits;
	entry->is_signed = slot->watch->request.options.test.is_signed;
	entry->percpu = slot->piece->range.percpu;
	entry->freed = ksym_phase_of(&hit->view) >= KSYM_FREED;
}

static void write_stack(struct trace_array *tr, struct ksym_hit *hit)
{
	const unsigned long *frames = ksym_stack_of(hit);

	if (!kfi_write_stack(tr, frames, hit->nr_frames, hit->context))
		count_refusal(hit->slot->watch, tr);
}

/* Would the event code do no more for @file than to write its record? */
static __always_inline bool is_plain(const struct trace_event_file *file)
{
	const unsigned long extras = EVENT_FILE_FL_FILTERED | EVENT_FILE_FL_SOFT_DISABLED |
				     EVENT_FILE_FL_TRIGGER_MODE | EVENT_FILE_FL_TRIGGER_COND |
				     EVENT_FILE_FL_PID_FILTER;

	return !(READ_ONCE(file->flags) & extras) &&
	       !(file->tr->trace_flags & (TRACE_ITER_STACKTRACE | TRACE_ITER_USERSTACKTRACE));
}

static bool ignores_task(struct trace_event_file *file)
{
	return kfi_event_is_logged(file) && (file->flags & EVENT_FILE_FL_PID_FILTER) &&
	       trace_event_ignore_this_pid(file);
}

static __always_inline void log_for(const struct kfi_consumer *consumer, struct ksym_hit *hit)
{
	const struct ksym_options *options = &hit->slot->watch->request.options;
	struct trace_event_file *file = READ_ONCE(consumer->events[0]);
	struct kfi_hit_record record = {
		.type		= TRACE_KSYM_ACCESS,
		.size		= sizeof(struct ksym_access_entry),
		.context	= hit->context,
		.regs		= hit->regs,
		.source		= hit,
	};
	bool stack = options->stack;
	enum kfi_outcome outcome;

	if (file && is_plain(file)) {
		record.type = file->event_call->event.type;
		outcome = kfi_write_entry(consumer->tr, &record, fill_access);
	} else if (unlikely(options->all) && ignores_task(file)) {
		/* The event code would drop the record, so write the tracer's entry instead. */
		outcome = kfi_write_entry(consumer->tr, &record, fill_access);
	} else {
		outcome = kfi_write_record(consumer, &record, fill_access, NULL, &stack);
	}

	if (unlikely(outcome == KFI_REFUSED))
		count_refusal(hit->slot->watch, consumer->tr);
	else if (unlikely(stack) && outcome == KFI_WRITTEN)
		write_stack(consumer->tr, hit);

	/* If the kfi tracer runs there, this first logs the calls that are open. */
	if (unlikely(options->stop) && outcome != KFI_UNWANTED)
		tracer_tracing_off(consumer->tr);
}

static noinline void log_for_perf(const struct ksym_hit *hit)
{
	struct ksym_access_entry entry;

	fill_access(&entry, hit);
	static_call_cond(ksym_send_to_perf)(&entry);
}

/* Write the record of @hit for each consumer of its group. */
void ksym_log_hit(struct ksym_hit *hit)
{
	const struct ksym_group *group = hit->slot->watch->group;
	const struct kfi_consumer *consumer;

	kfi_for_each_consumer(consumer, &ksym_consumers) {
		if (ksym_group_of(consumer) == group)
			log_for(consumer, hit);
	}
	if (unlikely(ksym_perf_records(group)))
		log_for_perf(hit);
}

static void write_note(struct trace_array *tr, const struct ksym_watch *watch, enum ksym_note note,
		       const struct ksym_hit *cause)
{
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct ksym_note_entry *entry;

	entry = kfi_begin_entry(buffer, TRACE_KSYM_NOTE, sizeof(*entry),
				cause ? cause->context : tracing_gen_ctx());
	if (!entry) {
		count_refusal(watch, tr);
		return;
	}

	entry->addr = ksym_range_on(&watch->range, smp_processor_id());
	entry->ip = cause ? cause->ip : 0;
	strscpy_pad(entry->name, watch->pieces[0].name);
	strscpy_pad(entry->reason, ksym_note_reason(note));
	strscpy_pad(entry->text, ksym_note_text(note));
	entry->blind_ns = ksym_guard_blind_ns(&watch->guard);
	kfi_commit_entry(buffer);
}

static bool is_logging(const struct kfi_consumer *consumer)
{
	return READ_ONCE(consumer->selected) ||
	       kfi_event_is_logged(READ_ONCE(consumer->events[0]));
}

static bool logs_watch(const struct kfi_consumer *consumer, const struct ksym_watch *watch)
{
	return ksym_group_of(consumer) == watch->group && is_logging(consumer);
}

/* Any context. Log that @watch has ended, paused or resumed. @cause may be NULL. */
void ksym_log_note(const struct ksym_watch *watch, enum ksym_note note,
		   const struct ksym_hit *cause)
{
	const struct kfi_consumer *consumer;

	guard(preempt_notrace)();

	kfi_for_each_consumer(consumer, &ksym_consumers) {
		if (logs_watch(consumer, watch))
			write_note(consumer->tr, watch, note, cause);
	}
}

static void write_unseen(struct trace_array *tr, const struct ksym_hit *change)
{
	const struct ksym_slot *slot = change->slot;
	const struct ksym_piece *piece = slot->piece;
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct ksym_unseen_entry *entry;

	entry = kfi_begin_entry(buffer, TRACE_KSYM_UNSEEN, sizeof(*entry), change->context);
	if (!entry) {
		count_refusal(slot->watch, tr);
		return;
	}

	entry->addr = ksym_address_in(slot, &change->view);
	entry->object = ksym_number_of(&change->view);
	entry->old = change->old;
	entry->new = change->new;
	entry->len = piece->range.len;
	entry->copy = piece->range.percpu ? slot->cpu : -1;
	memcpy(entry->name, piece->name, sizeof(entry->name));
	entry->bits = piece->bits;
	entry->is_signed = slot->watch->request.options.test.is_signed;
	kfi_commit_entry(buffer);
}

/* With interrupts off: log a change that no hit has explained. */
void ksym_log_unseen(const struct ksym_hit *change)
{
	const struct ksym_watch *watch = change->slot->watch;
	const struct kfi_consumer *consumer;

	kfi_for_each_consumer(consumer, &ksym_consumers) {
		if (!logs_watch(consumer, watch))
			continue;
		write_unseen(consumer->tr, change);
		if (watch->request.options.stop)
			tracer_tracing_off(consumer->tr);
	}
}

static bool write_object(struct trace_array *tr, const struct ksym_watch *watch,
			 const struct ksym_view *view, enum ksym_fate fate,
			 const struct ksym_cause *cause, unsigned int context)
{
	static const char * const fates[KSYM_NR_FATES] = {
		[KSYM_FATE_TAKEN] = "taken",	[KSYM_FATE_FREED] = "freed",
		[KSYM_FATE_UNTIL] = "until",	[KSYM_FATE_REUSED] = "reused",
		[KSYM_FATE_LEFT] = "left",	[KSYM_FATE_COUNTS] = "counts",
	};
	const struct ksym_object *object = &watch->object;
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct ksym_object_entry *entry;

	entry = kfi_begin_entry(buffer, TRACE_KSYM_OBJECT, sizeof(*entry), context);
	if (!entry)
		return false;

	entry->addr = view->place.address;
	entry->ip = cause ? cause->ip : 0;
	entry->object = ksym_number_of(view);
	entry->busy = atomic64_read(&object->unwatched[KSYM_BUSY]);
	entry->skipped = atomic64_read(&object->unwatched[KSYM_SKIPPED]);
	entry->refused = atomic64_read(&object->unwatched[KSYM_REFUSED]);
	entry->missed = ksym_object_missed(object);
	memcpy(entry->name, watch->pieces[0].name, sizeof(entry->name));
	strscpy_pad(entry->state, fates[fate]);
	memcpy(entry->comm, current->comm, sizeof(entry->comm));
	kfi_commit_entry(buffer);

	return !cause || !cause->nr_frames || !watch->request.options.stack ||
	       kfi_write_stack(tr, cause->frames, cause->nr_frames, context);
}

/* With interrupts off: log what has become of the object of @view. @cause may be NULL. */
void ksym_log_object(const struct ksym_watch *watch, const struct ksym_view *view,
		     enum ksym_fate fate, const struct ksym_cause *cause, unsigned int context)
{
	const struct kfi_consumer *consumer;

	if (watch->request.options.count)
		return;

	kfi_for_each_consumer(consumer, &ksym_consumers) {
		if (logs_watch(consumer, watch) &&
		    !write_object(consumer->tr, watch, view, fate, cause, context))
			count_refusal(watch, consumer->tr);
	}
}

static void write_object_counts(struct trace_array *tr, const struct ksym_watch *watch)
{
	const struct ksym_view view = { .state = atomic64_read(&watch->object.state) };

	if (ksym_request_moves(&watch->request) && !watch->request.options.count &&
	    !write_object(tr, watch, &view, KSYM_FATE_COUNTS, NULL, tracing_gen_ctx()))
		count_refusal(watch, tr);
}

/*
 * Repeat what the log may lack about a watch. A pause that is still going on has
 * no note of its length yet, earlier notes may have been overwritten, and the
 * watch may have ended before this log began.
 */
static void write_closing_notes(struct trace_array *tr, const struct ksym_watch *watch)
{
	enum ksym_note end = ksym_watch_end(watch);

	if (ksym_guard_is_paused(&watch->guard) ||
	    (ksym_guard_blind_ns(&watch->guard) && ring_buffer_overruns(kfi_buffer_of(tr))))
		write_note(tr, watch, KSYM_NOTE_BLIND, NULL);
	if (end && end != KSYM_END_LIMIT)
		write_note(tr, watch, end, NULL);
	write_object_counts(tr, watch);
}

/* Any context. The buffer of @tr is about to be switched off. */
void ksym_buffer_freezing(struct trace_array *tr)
{
	const struct kfi_consumer *consumer;
	const struct ksym_group *group;

	guard(preempt_notrace)();

	consumer = kfi_consumer_of(&ksym_consumers, tr);
	group = consumer && is_logging(consumer) ? ksym_group_of(consumer) : NULL;
	for (unsigned int i = 0; group && i < ARRAY_SIZE(group->set.watch); i++) {
		const struct ksym_watch *watch = READ_ONCE(group->set.watch[i]);

		if (watch)
			write_closing_notes(tr, watch);
	}
}
