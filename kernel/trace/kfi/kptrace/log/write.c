// SPDX-License-Identifier: GPL-2.0
/*
 * The general path of a record, which builds it in scratch memory and copies it to
 * each consumer, and what follows a record on either path. The events are written
 * directly and not through their tracepoints, because a call stack must follow a
 * record only if the event's filter has kept the record.
 */
#include "internal.h"

struct kptrace_scratch __percpu *kptrace_scratch __read_mostly;

/*
 * Is the current context an interrupt that @tr logs although it ignores the task?
 * set_event_notrace_pid leaves out a task's own work, not the interrupts that land on
 * it. A breakpoint counts as an NMI, but belongs to the code that it has stopped.
 */
bool kptrace_keeps_interrupt(const struct trace_array *tr)
{
	return !rcu_access_pointer(tr->filtered_pids) && !in_task() && !in_nmi();
}

/* The last step of a hit, whether or not its record was written: a stopon's freeze */
void kptrace_finish_hit(unsigned int flags)
{
	const struct kfi_consumer *consumer;

	if (!(flags & KPTRACE_STOPS) || !READ_ONCE(kptrace_run.freeze))
		return;

	/* tracer_tracing_off() lets the kfi tracer log its open calls first. */
	kfi_for_each_consumer(consumer, &kptrace_consumers)
		tracer_tracing_off(consumer->tr);
}

/* The fast path has committed a record that needs a call stack or a freeze after it. */
void kptrace_follow_record(const struct kptrace_hit *hit, struct trace_array *tr,
			   unsigned int context)
{
	if (kptrace_wants_stack(hit, tr))
		kptrace_log_stack(hit, tr, context);
	kptrace_finish_hit(hit->flags);
}

/* The buffer of @tr has refused a record on the fast path. */
void kptrace_refused(unsigned int flags, struct trace_array *tr)
{
	if (kfi_refusal_is_loss(tr))
		kptrace_count_loss(KPTRACE_LOST);
	kptrace_finish_hit(flags);
}

/* Take scratch memory for a record. If there is none, count a loss and finish the hit. */
void *kptrace_reserve_scratch(unsigned int flags, unsigned int size)
{
	void *room = kptrace_scratch_get(size);

	if (!room) {
		kptrace_count_loss(KPTRACE_LOST);
		kptrace_finish_hit(flags);
	}
	return room;
}

/* A record in scratch memory, from which each consumer's copy is made */
struct original {
	const struct trace_entry	*entry;
	struct kfi_hit_record		record;
};

static __always_inline void init_original(struct original *original, enum kptrace_kind kind,
					  const struct trace_entry *entry, unsigned int size,
					  unsigned int context)
{
	original->entry = entry;
	original->record = (struct kfi_hit_record){
		.event = kind,
		.type = kptrace_entry_types[kind],
		.size = size,
		.context = context,
		.source = original,
	};
}

static __always_inline void copy_fields(void *copy, const void *source)
{
	const struct original *original = source;

	memcpy(copy + sizeof(struct trace_entry), original->entry + 1,
	       original->record.size - sizeof(struct trace_entry));
}

static void copy_to_instance(const struct kfi_consumer *consumer, const struct kptrace_hit *hit,
			     const struct kfi_hit_record *record)
{
	bool stack = hit->flags & KPTRACE_LOG_STACK;
	enum kfi_outcome outcome;

	outcome = kfi_write_record(consumer, record, copy_fields, kptrace_ignores_task, &stack);
	if (unlikely(outcome == KFI_REFUSED) && kfi_refusal_is_loss(consumer->tr))
		kptrace_count_loss(KPTRACE_LOST);
	if (unlikely(stack) && outcome == KFI_WRITTEN)
		kptrace_log_stack(hit, consumer->tr, record->context);
}

static void copy_to_perf(enum kptrace_kind kind, const struct trace_entry *entry, unsigned int size)
{
#ifdef CONFIG_PERF_EVENTS
	struct trace_event_call *call = kptrace_events[kind];
	void (*probe)(void *call, const struct trace_entry *record, unsigned int size);

	probe = call->class->perf_probe;
	probe(call, entry, size);
#endif
}

/* Copy @entry to every consumer, give its scratch memory back, and finish the hit. */
void kptrace_write_copies(const struct kptrace_hit *hit, enum kptrace_kind kind,
			  struct trace_entry *entry, unsigned int size, unsigned int context)
{
	const struct kfi_consumer *consumer;
	struct original original;

	init_original(&original, kind, entry, size, context);
	kfi_for_each_consumer(consumer, &kptrace_consumers)
		copy_to_instance(consumer, hit, &original.record);
	if (unlikely(test_bit(kind, &kptrace_consumers.perf)) && !(hit->flags & KPTRACE_SKIP_PERF))
		copy_to_perf(kind, entry, size);

	kptrace_scratch_put(size);
	kptrace_finish_hit(hit->flags);
}

/*
 * Copy a record from scratch memory to one @consumer, or to perf if that is NULL.
 * If the instance has not enabled the record's event, or leaves out the current
 * task, it still gets the record, as the tracer's entry.
 */
void kptrace_write_unfiltered(const struct kfi_consumer *consumer,
			      const struct kptrace_record *record)
{
	enum kfi_outcome outcome = KFI_UNWANTED;
	struct trace_event_file *file;
	struct original original;

	if (!consumer) {
		copy_to_perf(record->kind, record->entry, record->size);
		return;
	}

	init_original(&original, record->kind, record->entry, record->size, record->context);
	file = READ_ONCE(consumer->events[record->kind]);
	if (file && (file->flags & EVENT_FILE_FL_PID_FILTER) && trace_event_ignore_this_pid(file))
		file = NULL;
	if (file)
		outcome = kfi_write_event(file, record->size, record->context, NULL, copy_fields,
					  &original);
	if (!kfi_event_is_logged(file))
		outcome = kfi_write_entry(consumer->tr, &original.record, copy_fields);
	if (outcome == KFI_REFUSED && kfi_refusal_is_loss(consumer->tr))
		kptrace_count_loss(KPTRACE_LOST);
}
