// SPDX-License-Identifier: GPL-2.0
#include <linux/ring_buffer.h>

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
		outcome = ksym_write_event(event, hit);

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
	const struct ksym_user *user;

	ksym_for_each_user(user)
		log_for(user, hit);
	if (unlikely(READ_ONCE(ksym_perf_users)))
		ksym_tell_perf(hit);
}

static void write_note(struct trace_array *tr, const struct ksym_watch *watch, enum ksym_end end,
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
	strscpy_pad(entry->reason, ksym_end_name(end));
	strscpy_pad(entry->text, ksym_end_text(end));
	trace_buffer_unlock_commit_nostack(buffer, event);
}

/* Any context. Say in the logs that @watch will add no more to them. */
void ksym_log_note(const struct ksym_watch *watch, enum ksym_end end, const struct ksym_hit *cause)
{
	const struct ksym_user *user;

	guard(preempt_notrace)();

	ksym_for_each_user(user) {
		if (READ_ONCE(user->selected) || kfi_event_is_logged(READ_ONCE(user->event)))
			write_note(user->tr, watch, end, cause);
	}
}
