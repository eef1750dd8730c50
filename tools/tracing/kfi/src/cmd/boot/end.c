// SPDX-License-Identifier: GPL-2.0
/*
 * Where a boot ends.
 *
 * Events go on being logged until the trace is read, which may be days later. So
 * the boot ends with its run, or with the last block of a config that has several.
 * Without a kfi_stop record it ends when the kernel runs init, or else with the
 * last call or the last initcall of the boot's own task.
 */
#include <string.h>

#include "cmd/boot/boot.h"

/*
 * A worker logs kfi_stop once it has logged the open calls, which can take a tenth of a
 * second. The kernel says that it runs init just after the stop, and that is still the boot.
 */
static uint64_t end_of_run(const struct boot *boot, const struct event *stop)
{
	const uint64_t length = excess(event_number(stop, "stopped_at"),
				       event_number(stop, "started_at"));

	if (!length || !boot->run_start)
		return stop->origin.time;
	return min_u64(max_u64(boot->run_start + length, boot->init_at), stop->origin.time);
}

void boot_follow_runs(struct boot *boot, const struct event *event)
{
	const char *text = event_text(event, "msg");

	if (!strcmp(event->kind, "kfi_start")) {
		boot->is_over |= boot->end && event_number(event, "block") <= boot->block;
		boot->run_start = event->origin.time;
	} else if (!strcmp(event->kind, "kfi_stop") && !boot->is_over) {
		boot->end = max_u64(boot->end, end_of_run(boot, event));
		boot->run_start = 0;
		boot->block = event_number(event, "block");
		boot->is_over = !strcmp(event_text(event, "stopped_by"), "to_userspace");
	} else if (!boot->init_at && skip_prefix(text, "Run ") &&
		   strstr(text, " as init process")) {
		boot->init_at = event->origin.time;
	}
}

static uint64_t end_of_step(const struct step *step)
{
	return max_u64(step->start, step->end);
}

/* Returns 0 if the trace has neither calls nor steps. */
static uint64_t last_activity(const struct boot *boot)
{
	uint64_t own = 0, any = 0;

	for (size_t i = 0; i < boot->call_count; i++)
		own = max_u64(own, boot->calls[i]->visit.end);
	for (size_t i = 0; i < boot->step_count; i++) {
		const struct step *step = boot->steps[i];

		any = max_u64(any, end_of_step(step));
		if (step->task->pid != 1)
			continue;
		/* The boot hung or crashed in this step, so it lasts as long as the trace. */
		own = step->is_unfinished ? UINT64_MAX : max_u64(own, end_of_step(step));
	}
	return own ?: any;
}

static void cut_steps(struct boot *boot)
{
	size_t kept = 0;

	for (size_t i = 0; i < boot->step_count; i++) {
		struct step *step = boot->steps[i];

		if (step->start > boot->end) {
			free(step);
			continue;
		}
		if (step->is_unfinished || step->end > boot->end) {
			step->end = boot->end;
			step->is_unfinished = true;
		}
		boot->steps[kept++] = step;
	}
	boot->step_count = kept;
}

/* Drop the trees that begin after the boot, which belong to later runs. */
static void cut_calls(struct boot *boot)
{
	size_t kept = 0;

	for (size_t i = 0; i < boot->call_count;) {
		size_t after = boot->calls[i]->after, dropped = i - kept;
		bool is_late = boot->calls[i]->visit.node.start > boot->end;

		for (; i < after; i++) {
			struct boot_call *call = boot->calls[i];

			if (is_late) {
				boot_call_free(call);
				continue;
			}
			call->index -= dropped;
			call->after -= dropped;
			boot->calls[kept++] = call;
		}
	}
	boot->call_count = kept;
}

static void cut_texts(struct timed_text *list, size_t *count, uint64_t end)
{
	size_t kept = 0;

	for (size_t i = 0; i < *count; i++) {
		if (list[i].time <= end)
			list[kept++] = list[i];
	}
	*count = kept;
}

/* Once the trace is read, set the end of the boot and drop everything after it. */
void boot_cut(struct boot *boot, const struct trace_facts *facts)
{
	uint64_t end = boot->end ?: boot->init_at ?: last_activity(boot);

	boot->end = max_u64(boot->start, min_u64(end, facts->last));
	cut_steps(boot);
	cut_calls(boot);
	cut_texts(boot->phases, &boot->phase_count, boot->end);
	cut_texts(boot->messages, &boot->message_count, boot->end);
}
