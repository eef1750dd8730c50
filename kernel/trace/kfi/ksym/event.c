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

/* For a filter or a trigger the core builds a record elsewhere, and keeps quiet if it is lost. */
static enum ksym_outcome commit(struct trace_array *tr, struct trace_buffer *buffer,
				struct ring_buffer_event *event, const struct ksym_hit *hit)
{
	bool is_copy = event == __this_cpu_read(trace_buffered_event);
	bool is_on = buffer == tr->array_buffer.buffer;
	int cpu = smp_processor_id();
	unsigned long dropped = 0;

	if (unlikely(is_copy)) {
		is_on = ring_buffer_record_is_on(buffer);
		dropped = ring_buffer_dropped_events_cpu(buffer, cpu);
	}

	trace_buffer_unlock_commit_regs(tr, buffer, event, hit->context, hit->regs);

	if (!is_on || (is_copy && dropped != ring_buffer_dropped_events_cpu(buffer, cpu)))
		return KSYM_REFUSED;
	return KSYM_WRITTEN;
}

/* Unlike trace_event_buffer_commit(), this leaves out tp_printk, whose lock a hit may be under. */
enum ksym_outcome ksym_write_event(struct trace_event_file *file, const struct ksym_hit *hit)
{
	enum event_trigger_type triggers = ETT_NONE;
	enum ksym_outcome outcome = KSYM_UNWANTED;
	struct ring_buffer_event *event;
	struct ksym_access_entry *entry;
	struct trace_buffer *buffer;

	if (trace_trigger_soft_disabled(file))
		return KSYM_UNWANTED;
	if ((file->flags & EVENT_FILE_FL_PID_FILTER) && trace_event_ignore_this_pid(file))
		return KSYM_UNWANTED;

	event = trace_event_buffer_lock_reserve(&buffer, file, event_access.event.type,
						sizeof(*entry), hit->context);
	if (!event)
		return KSYM_REFUSED;

	entry = ring_buffer_event_data(event);
	ksym_fill_record(entry, hit);

	if (!__event_trigger_test_discard(file, buffer, event, entry, &triggers))
		outcome = commit(file->tr, buffer, event, hit);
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
