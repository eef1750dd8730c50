// SPDX-License-Identifier: GPL-2.0
#include <linux/ring_buffer.h>

#include "../ftrace_hooks.h"
#include "arch/arch.h"
#include "log.h"
#include "users.h"

#define STACK_DEPTH 48

const char ksym_mode_names[KSYM_EITHER + 1][sizeof_field(struct ksym_access_entry, mode)] = {
	[KSYM_READ]	= "R",
	[KSYM_WRITE]	= "W",
	[KSYM_EITHER]	= "RW",
};

static DEFINE_PER_CPU(unsigned long [STACK_DEPTH], ksym_stacks);

static void count_refusal(const struct ksym_watch *watch, struct trace_array *tr)
{
	if (kfi_refusal_is_loss(tr))
		this_cpu_inc(watch->counts->lost);
}

static __always_inline enum kfi_outcome write_entry(struct trace_array *tr,
						    const struct ksym_hit *hit)
{
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct ring_buffer_event *event;
	struct ksym_access_entry *entry;

	event = kfi_reserve(tr, buffer, sizeof(*entry));
	if (unlikely(!event))
		return KFI_REFUSED;

	entry = ring_buffer_event_data(event);
	tracing_generic_entry_update(&entry->ent, TRACE_KSYM_ACCESS, hit->context);
	ksym_fill_record(entry, hit);
	trace_buffer_unlock_commit_nostack(buffer, event);
	return KFI_WRITTEN;
}

static __always_inline void fill_event(void *entry, const void *hit)
{
	ksym_fill_record(entry, hit);
}

/* The stack begins at the access. */
static void write_stack(struct trace_array *tr, struct ksym_hit *hit)
{
	unsigned long *frames = this_cpu_ptr(ksym_stacks);

	/* The unwinder's calls would fill the log of the kfi tracer. */
	if (!hit->nr_frames) {
		pause_graph_tracing();
		hit->nr_frames = ksym_arch_unwind(hit, frames, STACK_DEPTH);
		unpause_graph_tracing();
	}

	if (!kfi_write_stack(tr, frames, hit->nr_frames, hit->context))
		count_refusal(hit->slot->watch, tr);
}

static __always_inline void log_for(const struct ksym_user *user, struct ksym_hit *hit)
{
	const struct ksym_options *options = &hit->slot->watch->request.options;
	struct trace_event_file *event = READ_ONCE(user->event);
	enum kfi_outcome outcome = KFI_UNWANTED;
	struct trace_array *tr = user->tr;
	bool stack = options->stack;

	if (event)
		outcome = kfi_write_event(event, sizeof(struct ksym_access_entry), hit->context,
					  hit->regs, fill_event, hit);

	if (kfi_event_is_logged(event)) {
		/* With this option the core has written the stack of an event. */
		stack &= !(tr->trace_flags & TRACE_ITER_STACKTRACE);
	} else if (READ_ONCE(user->selected)) {
		outcome = write_entry(tr, hit);
		stack |= !!(tr->trace_flags & TRACE_ITER_STACKTRACE);
	} else {
		return;
	}

	if (unlikely(outcome == KFI_REFUSED))
		count_refusal(hit->slot->watch, tr);
	else if (unlikely(stack) && outcome == KFI_WRITTEN)
		write_stack(tr, hit);

	/* The core has the kfi tracer log the open calls first. */
	if (unlikely(options->stop) && outcome != KFI_UNWANTED)
		tracer_tracing_off(tr);
}

void ksym_log_hit(struct ksym_hit *hit)
{
	const struct ksym_group *group = hit->slot->watch->group;
	const struct ksym_user *user;

	ksym_for_each_user(user) {
		if (READ_ONCE(user->group) == group)
			log_for(user, hit);
	}
	if (unlikely(ksym_perf_records(group)))
		ksym_tell_perf(hit);
}

static void write_note(struct trace_array *tr, const struct ksym_watch *watch, enum ksym_note note,
		       const struct ksym_hit *cause)
{
	struct trace_buffer *buffer = kfi_buffer_of(tr);
	struct ring_buffer_event *event;
	struct ksym_note_entry *entry;

	event = trace_buffer_lock_reserve(buffer, TRACE_KSYM_NOTE, sizeof(*entry),
					  cause ? cause->context : tracing_gen_ctx());
	if (!event) {
		count_refusal(watch, tr);
		return;
	}

	entry = ring_buffer_event_data(event);
	entry->addr = ksym_range_on(&watch->range, smp_processor_id());
	entry->ip = cause ? cause->ip : 0;
	strscpy_pad(entry->name, watch->pieces[0].name);
	strscpy_pad(entry->reason, ksym_note_reason(note));
	strscpy_pad(entry->text, ksym_note_text(note));
	entry->blind_ns = ksym_guard_blind_ns(&watch->guard);
	trace_buffer_unlock_commit_nostack(buffer, event);
}

static bool is_logging(const struct ksym_user *user)
{
	return READ_ONCE(user->selected) || kfi_event_is_logged(READ_ONCE(user->event));
}

/* Any context. Say in the logs that @watch has stopped adding to them, or does so again. */
void ksym_log_note(const struct ksym_watch *watch, enum ksym_note note,
		   const struct ksym_hit *cause)
{
	const struct ksym_user *user;

	guard(preempt_notrace)();

	ksym_for_each_user(user) {
		if (READ_ONCE(user->group) == watch->group && is_logging(user))
			write_note(user->tr, watch, note, cause);
	}
}

/*
 * A pause that is still going on has no note of its length yet. Earlier notes
 * may have been overwritten, and a watch may have ended before this log began.
 */
static void write_closing_notes(struct trace_array *tr, const struct ksym_watch *watch)
{
	enum ksym_note end = ksym_watch_end(watch);

	if (ksym_guard_is_paused(&watch->guard) ||
	    (ksym_guard_blind_ns(&watch->guard) && ring_buffer_overruns(kfi_buffer_of(tr))))
		write_note(tr, watch, KSYM_NOTE_BLIND, NULL);
	if (end && end != KSYM_END_LIMIT)
		write_note(tr, watch, end, NULL);
}

/* Any context. The buffer of @tr is about to be switched off. */
void ksym_buffer_freezing(struct trace_array *tr)
{
	const struct ksym_user *user;

	guard(preempt_notrace)();

	ksym_for_each_user(user) {
		const struct ksym_set *set = &READ_ONCE(user->group)->set;

		if (user->tr != tr || !is_logging(user))
			continue;

		for (unsigned int i = 0; i < ARRAY_SIZE(set->watch); i++) {
			const struct ksym_watch *watch = READ_ONCE(set->watch[i]);

			if (watch)
				write_closing_notes(tr, watch);
		}
	}
}
