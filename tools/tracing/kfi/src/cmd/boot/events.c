// SPDX-License-Identifier: GPL-2.0
/* Collecting a boot's steps, phases and messages from the initcall and printk events */
#include <string.h>

#include "cmd/boot/boot.h"
#include "read/lines/lines.h"

struct step *boot_add_step(struct boot *boot, struct step step)
{
	struct step *kept = must_have(malloc(sizeof(*kept)));

	*kept = step;
	kept->name = names_text(&boot->names, step.name);
	boot->steps = grow_array(boot->steps, boot->step_count, sizeof(struct step *));
	boot->steps[boot->step_count++] = kept;
	return kept;
}

static void begin_initcall(struct boot *boot, const struct event *event)
{
	const struct step step = {
		.kind = STEP_INITCALL,
		.name = event_text(event, "func"),
		.task = event->origin.task,
		.start = event->origin.time,
		.is_unfinished = true,
	};
	struct step *open = map_get(&boot->open, step.task->id, 0);

	/* The end of the previous initcall was lost. It ended no later than now. */
	if (open) {
		open->end = max_u64(open->start, step.start);
		open->is_unfinished = false;
	}
	map_put(&boot->open, step.task->id, 0, boot_add_step(boot, step));
}

static void end_initcall(struct boot *boot, const struct event *event)
{
	struct step *step = map_remove(&boot->open, event->origin.task->id, 0);

	if (!step || strcmp(step->name, event_text(event, "func")) != 0)
		return;
	step->end = max_u64(step->start, event->origin.time);
	step->is_unfinished = false;
	step->has_result = true;
	step->result = (int64_t)event_number(event, "ret");
}

/* With initcall_debug: "probe of DEVICE returned N after N usecs" */
static bool take_probe(struct boot *boot, const char *text, const struct origin *origin)
{
	char *name __free(free) = NULL;
	const char *device = skip_prefix(text, "probe of "), *at = strstr(text, " returned ");
	struct step step = { .kind = STEP_PROBE, .task = origin->task, .has_result = true };
	uint64_t error, duration;

	if (!device || !at || at < device)
		return false;
	name = must_have(strndup(device, at - device));

	/* The driver core prints an error with its sign inverted. */
	scan_literal(&at, "returned");
	scan_literal(&at, "-");
	if (!scan_number(&at, &error) || !scan_literal(&at, "after") ||
	    !scan_time(&at, NSEC_PER_USEC, &duration))
		return false;

	step.name = name;
	step.start = excess(origin->time, duration);
	step.end = origin->time;
	step.result = -(int64_t)(error & INT32_MAX);
	boot_add_step(boot, step);
	return true;
}

static void add_timed_text(struct boot *boot, struct timed_text **list, size_t *count,
			   uint64_t time, const char *text)
{
	*list = grow_array(*list, *count, sizeof(**list));
	(*list)[(*count)++] = (struct timed_text){ time, names_text(&boot->names, text) };
}

static void take_message(struct boot *boot, const char *text, const struct origin *origin)
{
	bool is_about_initcall = skip_prefix(text, "calling  ") ||
				 (skip_prefix(text, "initcall ") && strstr(text, " usecs"));

	if (*text && !is_about_initcall && !take_probe(boot, text, origin))
		add_timed_text(boot, &boot->messages, &boot->message_count, origin->time, text);
}

/* The initcall level "console" is only a short part of start_kernel(), not a phase. */
void boot_take_event(void *data, const struct event *event)
{
	const char *level = strcmp(event->kind, "initcall_level") ? "" : event_text(event, "level");
	struct boot *boot = data;

	boot_follow_runs(boot, event);
	boot_see_task(boot, event->origin.task,
		      is_wait_record(event) ? event_number(event, "start") : event->origin.time);
	if (!strcmp(event->kind, "initcall_start"))
		begin_initcall(boot, event);
	else if (!strcmp(event->kind, "initcall_finish"))
		end_initcall(boot, event);
	else if (!strcmp(event->kind, "console"))
		take_message(boot, event_text(event, "msg"), &event->origin);
	else if (*level && strcmp(level, "console") != 0)
		add_timed_text(boot, &boot->phases, &boot->phase_count, event->origin.time, level);
}
