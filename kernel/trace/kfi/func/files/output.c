// SPDX-License-Identifier: GPL-2.0
/*
 * kfi's records as text. Tools parse this on targets that have no trace-cmd,
 * so it must show every field; entries.h has what trace-cmd prints.
 */
#include <linux/math64.h>

#include "../../../trace_output.h"
#include "files.h"

#define INDENT_STEP	2
#define INDENT_MAX	256

static void print_us(struct trace_seq *s, u64 ns)
{
	u32 fraction;
	u64 us = div_u64_rem(ns, NSEC_PER_USEC, &fraction);

	trace_seq_printf(s, "%8llu.%03u ", us, fraction);
}

static enum print_line_t print_call(struct trace_iterator *iter, int flags,
				    struct trace_event *event)
{
	const struct kfi_call_entry *call = (const struct kfi_call_entry *)iter->ent;
	const u32 options = kfi_options_in(iter->tr);
	struct trace_seq *s = &iter->seq;
	int indent = 0;

	if (options & KFI_OPT_INDENT)
		indent = min(call->depth * INDENT_STEP, INDENT_MAX);

	print_us(s, call->duration);
	print_us(s, call->self);
	trace_seq_printf(s, "%5u |  %*s", call->depth, indent, "");
	kfi_print_code(iter, call->func, flags);
	kfi_print_values(iter, call);

	if (options & KFI_OPT_CALLER) {
		trace_seq_puts(s, " <-");
		kfi_print_code(iter, call->call_site, flags);
	}
	if (call->flags & KFI_CALL_TAIL)
		trace_seq_puts(s, " (tail call)");
	if (call->flags & KFI_CALL_UNFINISHED)
		trace_seq_puts(s, " (unfinished)");
	kfi_print_error_notes(s, call);

	trace_seq_putc(s, '\n');
	return trace_handle_return(s);
}

static enum print_line_t print_call_raw(struct trace_iterator *iter, int flags,
					struct trace_event *event)
{
	const struct kfi_call_entry *call = (const struct kfi_call_entry *)iter->ent;

	trace_seq_printf(&iter->seq, "%lx %lx %llu %llu %llu %u %x", call->func, call->call_site,
			 call->calltime, call->duration, call->self, call->depth, call->flags);
	kfi_print_raw_values(&iter->seq, call);
	trace_seq_putc(&iter->seq, '\n');
	return trace_handle_return(&iter->seq);
}

static enum print_line_t print_parts(struct trace_iterator *iter, int flags,
				     struct trace_event *event)
{
	const struct kfi_parts_entry *entry = (const struct kfi_parts_entry *)iter->ent;

	trace_seq_printf(&iter->seq, "kfi_parts: sleeping=%llu runnable=%llu preempted=%llu",
			 entry->parts.sleeping, entry->parts.runnable, entry->parts.preempted);
	trace_seq_printf(&iter->seq, " interrupted=%llu duration=%llu\n", entry->parts.interrupted,
			 entry->duration);
	return trace_handle_return(&iter->seq);
}

static enum print_line_t print_dropped(struct trace_iterator *iter, int flags,
				       struct trace_event *event)
{
	const struct kfi_dropped_entry *entry = (const struct kfi_dropped_entry *)iter->ent;

	trace_seq_printf(&iter->seq, "kfi_dropped: calls=%u duration=%llu\n", entry->calls,
			 entry->duration);
	return trace_handle_return(&iter->seq);
}

/* Print the field "func" of a record that is logged some time after the call, at @time. */
static void print_func(struct trace_iterator *iter, unsigned long func, u64 time, int flags)
{
	trace_seq_puts(&iter->seq, " func=");
	if (func)
		kfi_print_code_at(iter, func, time, flags);
	else
		trace_seq_puts(&iter->seq, "0x0");
}

/* The symbol options would make the line too long for a dump, and put blanks in the list. */
static void print_where(struct trace_iterator *iter, const unsigned long *where, size_t room,
			u64 time)
{
	trace_seq_puts(&iter->seq, where[0] ? " where=" : " where=-");
	for (size_t i = 0; i < room && where[i]; i++) {
		if (i)
			trace_seq_putc(&iter->seq, '<');
		kfi_print_code_at(iter, where[i], time, 0);
	}
}

static enum print_line_t print_wait(struct trace_iterator *iter, int flags,
				    struct trace_event *event)
{
	const struct kfi_wait_entry *wait = (const struct kfi_wait_entry *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, "kfi_wait: since=%llu sleeping=%llu runnable=%llu", wait->since,
			 wait->sleeping, wait->runnable);
	trace_seq_printf(s, " state=%c woken_by=%.*s", wait->state[0], (int)sizeof(wait->woken_by),
			 wait->woken_by);
	print_func(iter, wait->func, wait->since + wait->sleeping, flags);
	print_where(iter, wait->where, ARRAY_SIZE(wait->where), wait->since + wait->sleeping);
	trace_seq_printf(s, " device=%.*s waker_awake=%llu waker_runnable=%llu waker_slept=%llu",
			 (int)sizeof(wait->device), wait->device, wait->waker_awake,
			 wait->waker_runnable, wait->waker_slept);
	trace_seq_printf(s, " waker_seen=%llu waker_queued=%llu waker_napped=%llu",
			 wait->waker_seen, wait->waker_queued, wait->waker_napped);
	trace_seq_printf(s, " waker_cpu=%d waker_pid=%d waker_comm=%.*s\n", wait->waker_cpu,
			 wait->waker_pid, (int)sizeof(wait->waker_comm), wait->waker_comm);
	return trace_handle_return(s);
}

static enum print_line_t print_delay(struct trace_iterator *iter, int flags,
				     struct trace_event *event)
{
	const struct kfi_delay_entry *delay = (const struct kfi_delay_entry *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, "kfi_delay: since=%llu duration=%llu reason=%.*s", delay->since,
			 delay->duration, (int)sizeof(delay->reason), delay->reason);
	trace_seq_printf(s, " held=%llu held_by=%.*s", delay->held, (int)sizeof(delay->held_by),
			 delay->held_by);
	print_func(iter, delay->func, delay->since, flags);
	trace_seq_printf(s, " holder_cpu=%d holder_pid=%d holder_comm=%.*s\n", delay->holder_cpu,
			 delay->holder_pid, (int)sizeof(delay->holder_comm), delay->holder_comm);
	return trace_handle_return(s);
}

static enum print_line_t print_start(struct trace_iterator *iter, int flags,
				     struct trace_event *event)
{
	const struct kfi_start_entry *start = (const struct kfi_start_entry *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, "kfi_start: run=%u block=%u started_at=%llu started_by=%.*s",
			 start->run, start->block, start->started_at,
			 (int)sizeof(start->started_by), start->started_by);
	print_func(iter, start->func, start->started_at, flags);
	trace_seq_printf(s, " mintime=%llu", start->mintime);
	trace_seq_printf(s, " cost_kept=%u cost_level=%u cost_inside=%u cost_dropped=%u",
			 start->cost_kept, start->cost_level, start->cost_inside,
			 start->cost_dropped);
	trace_seq_printf(s, " hides_calls=%u hooks_schedule=%u has_parts=%u all_tasks=%u",
			 start->hides_calls, start->hooks_schedule, start->has_parts,
			 start->all_tasks);
	trace_seq_printf(s, " counts_dropped=%u\n", start->counts_dropped);
	return trace_handle_return(s);
}

static enum print_line_t print_cost(struct trace_iterator *iter, int flags,
				    struct trace_event *event)
{
	const struct kfi_cost_entry *cost = (const struct kfi_cost_entry *)iter->ent;

	trace_seq_printf(&iter->seq, "kfi_cost: run=%u cost_kept=%u cost_level=%u", cost->run,
			 cost->cost_kept, cost->cost_level);
	trace_seq_printf(&iter->seq, " cost_inside=%u cost_dropped=%u\n", cost->cost_inside,
			 cost->cost_dropped);
	return trace_handle_return(&iter->seq);
}

static enum print_line_t print_stop(struct trace_iterator *iter, int flags,
				    struct trace_event *event)
{
	const struct kfi_stop_entry *stop = (const struct kfi_stop_entry *)iter->ent;
	struct trace_seq *s = &iter->seq;

	trace_seq_printf(s, "kfi_stop: run=%u block=%u started_at=%llu stopped_at=%llu",
			 stop->run, stop->block, stop->started_at, stop->stopped_at);
	trace_seq_printf(s, " stopped_by=%.*s", (int)sizeof(stop->stopped_by), stop->stopped_by);
	print_func(iter, stop->func, stop->stopped_at, flags);
	for (enum kfi_counter i = 0; i < KFI_NR_COUNTERS; i++)
		trace_seq_printf(s, " %s=%llu", kfi_counter_name(i), stop->counts.value[i]);
	trace_seq_putc(s, '\n');
	return trace_handle_return(s);
}

static enum print_line_t print_module(struct trace_iterator *iter, int flags,
				      struct trace_event *event)
{
	const struct kfi_module_entry *mod = (const struct kfi_module_entry *)iter->ent;

	trace_seq_printf(&iter->seq, "kfi_module: name=%.*s text=0x%lx text_size=%u",
			 (int)sizeof(mod->name), mod->name, mod->text, mod->text_size);
	trace_seq_printf(&iter->seq, " init_text=0x%lx init_text_size=%u gone=%u\n",
			 mod->init_text, mod->init_text_size, mod->gone);
	return trace_handle_return(&iter->seq);
}

static enum print_line_t print_pruned(struct trace_iterator *iter, int flags,
				      struct trace_event *event)
{
	trace_seq_puts(&iter->seq, "kfi_pruned: func=");
	kfi_print_code(iter, ((const struct kfi_pruned_entry *)iter->ent)->func, flags);
	trace_seq_putc(&iter->seq, '\n');
	return trace_handle_return(&iter->seq);
}

static enum print_line_t print_sample(struct trace_iterator *iter, int flags,
				      struct trace_event *event)
{
	const struct kfi_sample_entry *sample = (const struct kfi_sample_entry *)iter->ent;

	trace_seq_printf(&iter->seq, "kfi_sample: at=%llu duration=%llu state=%.*s", sample->at,
			 sample->duration, (int)sizeof(sample->state), sample->state);
	print_where(iter, sample->where, ARRAY_SIZE(sample->where), sample->at);
	trace_seq_putc(&iter->seq, '\n');
	return trace_handle_return(&iter->seq);
}

static enum print_line_t print_blocked(struct trace_iterator *iter, int flags,
				       struct trace_event *event)
{
	const struct kfi_blocked_entry *blocked = (const struct kfi_blocked_entry *)iter->ent;

	trace_seq_printf(&iter->seq, "kfi_blocked: state=%c since=%llu duration=%llu",
			 blocked->state[0], blocked->since, blocked->duration);
	trace_seq_printf(&iter->seq, " earlier=%u where=%s comm=%.*s\n", blocked->earlier,
			 blocked->where, (int)sizeof(blocked->comm), blocked->comm);
	return trace_handle_return(&iter->seq);
}

static enum print_line_t print_new_pid(struct trace_iterator *iter, int flags,
				       struct trace_event *event)
{
	const struct kfi_new_pid_entry *entry = (const struct kfi_new_pid_entry *)iter->ent;

	trace_seq_printf(&iter->seq, "kfi_new_pid: pid=%d old_pid=%d\n", entry->pid,
			 entry->old_pid);
	return trace_handle_return(&iter->seq);
}

/* Each kind of record, and how it is printed without and with the raw option */
#define PRINTERS(_type, _trace, _raw) \
	{ .type = _type, .funcs = &(struct trace_event_functions){ .trace = _trace, .raw = _raw } }

static struct trace_event kfi_events[] = {
	PRINTERS(TRACE_KFI_CALL, print_call, print_call_raw),
	PRINTERS(TRACE_KFI_CALL_RESULT, print_call, print_call_raw),
	PRINTERS(TRACE_KFI_CALL_ARGS, print_call, print_call_raw),
	PRINTERS(TRACE_KFI_PARTS, print_parts, print_parts),
	PRINTERS(TRACE_KFI_DROPPED, print_dropped, print_dropped),
	PRINTERS(TRACE_KFI_WAIT, print_wait, print_wait),
	PRINTERS(TRACE_KFI_DELAY, print_delay, print_delay),
	PRINTERS(TRACE_KFI_START, print_start, print_start),
	PRINTERS(TRACE_KFI_COST, print_cost, print_cost),
	PRINTERS(TRACE_KFI_STOP, print_stop, print_stop),
	PRINTERS(TRACE_KFI_MODULE, print_module, print_module),
	PRINTERS(TRACE_KFI_PRUNED, print_pruned, print_pruned),
	PRINTERS(TRACE_KFI_SAMPLE, print_sample, print_sample),
	PRINTERS(TRACE_KFI_BLOCKED, print_blocked, print_blocked),
	PRINTERS(TRACE_KFI_NEW_PID, print_new_pid, print_new_pid),
};

/* The printers are global, so that a snapshot still reads well under another tracer. */
int __init kfi_register_printers(void)
{
	return kfi_register_events(kfi_events, ARRAY_SIZE(kfi_events));
}

void kfi_print_header(struct seq_file *m)
{
	static const char remark[] =
		"A call is listed when it returns, so after the calls that it made.";
	const struct trace_iterator *iter = m->private;

	if (kfi_print_common_header(m, remark))
		seq_printf(m, "DURATION(us)     SELF(us) DEPTH    FUNCTION%s\n",
			   kfi_options_in(iter->tr) & KFI_OPT_CALLER ? " <-CALLER" : "");
}
