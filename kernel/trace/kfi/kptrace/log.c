// SPDX-License-Identifier: GPL-2.0
#include "log.h"
#include "scratch.h"

struct kptrace_scratch __percpu *kptrace_scratch __read_mostly;

bool kptrace_anybody_records(void)
{
	const struct kptrace_user *user;

	kptrace_for_each_user(user) {
		if (tracer_tracing_is_on(user->tr))
			return true;
	}
	return READ_ONCE(kptrace_perf_kinds);
}

bool kptrace_anybody_picks_tasks(void)
{
	const struct kptrace_user *user;

	kptrace_for_each_user(user) {
		if (rcu_access_pointer(user->tr->filtered_pids))
			return true;
	}
	return false;
}

/*
 * set_event_notrace_pid leaves out a task's own work, not the interrupts that
 * land on it. A breakpoint counts as an NMI, but belongs to what it has stopped.
 */
bool kptrace_keeps_interrupt(const struct trace_array *tr)
{
	return !rcu_access_pointer(tr->filtered_pids) && !in_task() && !in_nmi();
}

/* What comes after the record, whether or not that was written */
void kptrace_finish_hit(unsigned int duties)
{
	const struct kptrace_user *user;

	if (!(duties & KPTRACE_STOPS) || !READ_ONCE(kptrace_run.freeze))
		return;

	/* The core has the kfi tracer log the open calls first. */
	kptrace_for_each_user(user)
		tracer_tracing_off(user->tr);
}

void kptrace_follow_record(const struct kptrace_hit *hit, struct trace_array *tr,
			   unsigned int context)
{
	if (kptrace_wants_stack(hit, tr))
		kptrace_log_stack(hit, tr, context);
	kptrace_finish_hit(hit->duties);
}

void kptrace_refused(unsigned int duties, struct trace_array *tr)
{
	if (kfi_refusal_is_loss(tr))
		kptrace_count_loss(KPTRACE_LOST);
	kptrace_finish_hit(duties);
}

void *kptrace_reserve_aside(unsigned int duties, unsigned int size)
{
	void *room = kptrace_scratch_get(size);

	if (!room) {
		kptrace_count_loss(KPTRACE_LOST);
		kptrace_finish_hit(duties);
	}
	return room;
}

struct original {
	const struct trace_entry	*entry;
	unsigned int			size;
	enum kptrace_kind		kind;
	unsigned int			context;
};

static __always_inline void copy_fields(void *copy, const void *source)
{
	const struct original *original = source;

	memcpy(copy + sizeof(struct trace_entry), original->entry + 1,
	       original->size - sizeof(struct trace_entry));
}

static enum kfi_outcome write_entry(struct trace_array *tr, const struct original *original)
{
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct ring_buffer_event *event;

	event = trace_buffer_lock_reserve(buffer, kptrace_entry_types[original->kind],
					  original->size, original->context);
	if (!event)
		return KFI_REFUSED;

	copy_fields(ring_buffer_event_data(event), original);
	trace_buffer_unlock_commit_nostack(buffer, event);
	return KFI_WRITTEN;
}

static void send_to_user(const struct kptrace_user *user, const struct kptrace_hit *hit,
			 const struct original *original)
{
	struct trace_event_file *file = READ_ONCE(user->events[original->kind]);
	enum kfi_outcome outcome = KFI_UNWANTED;
	struct trace_array *tr = user->tr;
	bool stack = kptrace_wants_stack(hit, tr);

	if (file)
		outcome = kfi_write_event(file, original->size, original->context, NULL,
					  copy_fields, original);

	/* The event replaces the entry. With this option the core has written its stack. */
	if (kfi_event_is_logged(file))
		stack &= !(tr->trace_flags & TRACE_ITER_STACKTRACE);
	else if (READ_ONCE(user->selected))
		outcome = kptrace_ignores_task(tr) ? KFI_UNWANTED : write_entry(tr, original);
	else
		return;

	if (unlikely(outcome == KFI_REFUSED) && kfi_refusal_is_loss(tr))
		kptrace_count_loss(KPTRACE_LOST);
	if (unlikely(stack) && outcome == KFI_WRITTEN)
		kptrace_log_stack(hit, tr, original->context);
}

static void send_to_perf(const struct original *original)
{
#ifdef CONFIG_PERF_EVENTS
	struct trace_event_call *call = kptrace_events[original->kind];
	void (*probe)(void *call, const struct trace_entry *record, unsigned int size);

	probe = call->class->perf_probe;
	probe(call, original->entry, original->size);
#endif
}

/*
 * Write a record that was built aside for one @user, or for perf if that is NULL.
 * A user that has not asked for its event, or for this task, gets the entry.
 */
void kptrace_send_unasked(const struct kptrace_user *user, const struct kptrace_record *record)
{
	const struct original original = {
		record->entry, record->size, record->kind, record->context
	};
	enum kfi_outcome outcome = KFI_UNWANTED;
	struct trace_event_file *file;

	if (!user) {
		send_to_perf(&original);
		return;
	}

	file = READ_ONCE(user->events[record->kind]);
	if (file && (file->flags & EVENT_FILE_FL_PID_FILTER) && trace_event_ignore_this_pid(file))
		file = NULL;
	if (file)
		outcome = kfi_write_event(file, record->size, record->context, NULL, copy_fields,
					  &original);
	if (!kfi_event_is_logged(file))
		outcome = write_entry(user->tr, &original);
	if (outcome == KFI_REFUSED && kfi_refusal_is_loss(user->tr))
		kptrace_count_loss(KPTRACE_LOST);
}

/* @entry is from kptrace_reserve_aside(), and is given back. */
void kptrace_send_copies(const struct kptrace_hit *hit, enum kptrace_kind kind,
			 struct trace_entry *entry, unsigned int size, unsigned int context)
{
	const struct original original = { entry, size, kind, context };
	const struct kptrace_user *user;

	kptrace_for_each_user(user)
		send_to_user(user, hit, &original);
	if (unlikely(test_bit(kind, &kptrace_perf_kinds)) && !(hit->duties & KPTRACE_SPARE_PERF))
		send_to_perf(&original);

	kptrace_scratch_put(size);
	kptrace_finish_hit(hit->duties);
}
