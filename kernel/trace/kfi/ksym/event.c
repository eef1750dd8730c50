// SPDX-License-Identifier: GPL-2.0
/*
 * The ksym:access event, for perf, event filters and triggers.
 *
 * Enabling it arms the watches, and that can fail, so it has a reg function of
 * its own. Only perf is served by the tracepoint. An instance's event is
 * written directly, because a stack or a stop follows only if the filter kept it.
 */
#include <linux/perf_event.h>
#include <linux/ring_buffer.h>
#include <linux/trace_events.h>

#include "log.h"
#include "users.h"
#include "watches.h"

static int ksym_event_reg(struct trace_event_call *call, enum trace_reg type, void *data);

#define trace_event_reg ksym_event_reg
#define CREATE_TRACE_POINTS
#include <trace/events/ksym.h>
#undef trace_event_reg

static_assert(sizeof(struct trace_event_raw_access) == sizeof(struct ksym_access_entry));

/* Returns false if the record was built elsewhere, for a filter or a trigger, and found no room. */
static bool commit(struct trace_event_buffer *record, const struct ksym_hit *hit)
{
	struct trace_array *tr = record->trace_file->tr;
	struct trace_buffer *buffer = record->buffer;
	int cpu = smp_processor_id();
	unsigned long dropped = ring_buffer_dropped_events_cpu(buffer, cpu);
	bool is_on = buffer == tr->array_buffer.buffer && ring_buffer_record_is_on(buffer);

	trace_buffer_unlock_commit_regs(tr, buffer, record->event, hit->context, hit->regs);
	return is_on && dropped == ring_buffer_dropped_events_cpu(buffer, cpu);
}

/* Unlike trace_event_buffer_commit(), this leaves out tp_printk, whose lock a hit may be under. */
enum ksym_outcome ksym_write_event(struct trace_event_file *file, const struct ksym_hit *hit)
{
	enum event_trigger_type triggers = ETT_NONE;
	enum ksym_outcome outcome = KSYM_UNWANTED;
	struct trace_event_buffer record;
	struct ksym_access_entry *entry;

	if (trace_trigger_soft_disabled(file))
		return KSYM_UNWANTED;
	if ((file->flags & EVENT_FILE_FL_PID_FILTER) && trace_event_ignore_this_pid(file))
		return KSYM_UNWANTED;

	entry = trace_event_buffer_reserve(&record, file, sizeof(*entry));
	if (!entry)
		return KSYM_REFUSED;

	tracing_generic_entry_update(&entry->ent, event_access.event.type, hit->context);
	ksym_fill_record(entry, hit);

	if (!__event_trigger_test_discard(file, record.buffer, record.event, entry, &triggers))
		outcome = commit(&record, hit) ? KSYM_WRITTEN : KSYM_REFUSED;
	if (triggers)
		event_triggers_post_call(file, triggers);
	return outcome;
}

void ksym_tell_perf(const struct ksym_hit *hit)
{
	struct ksym_access_entry entry;

	ksym_fill_record(&entry, hit);
	trace_access(&entry);
}

static int add_perf_user(struct trace_event_call *call)
{
	int ret = trace_event_reg(call, TRACE_REG_PERF_REGISTER, NULL);

	if (ret)
		return ret;

	ret = kfi_error_to_errno(ksym_add_perf_user());
	if (ret)
		trace_event_reg(call, TRACE_REG_PERF_UNREGISTER, NULL);
	return ret;
}

static int ksym_event_reg(struct trace_event_call *call, enum trace_reg type, void *data)
{
	struct trace_event_file *file = data;

	switch (type) {
	case TRACE_REG_REGISTER:
		return kfi_error_to_errno(ksym_add_user(file->tr, file));
	case TRACE_REG_UNREGISTER:
		ksym_remove_user(file->tr, file);
		return 0;
	case TRACE_REG_PERF_REGISTER:
		return add_perf_user(call);
	case TRACE_REG_PERF_UNREGISTER:
		ksym_remove_perf_user();
		fallthrough;
	default:
		return trace_event_reg(call, type, data);
	}
}

/* perf lets anybody count an event, but counting this one takes the debug registers. */
static int perf_permitted(struct trace_event_call *call, struct perf_event *event)
{
	return event->parent ? 0 : kfi_error_to_errno(ksym_check_permission());
}

static int __init ksym_event_init(void)
{
	event_access.perf_perm = perf_permitted;
	return 0;
}
early_initcall(ksym_event_init);
