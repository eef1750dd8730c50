// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the steps of a boot.
 *
 * The events report every initcall and probe, however short, with its result.
 * Without events, the steps that were long enough to be recorded are recognised by
 * their place among the calls.
 */
#include <string.h>

#include "cmd/boot/boot.h"

#define PROBE_FUNCTION	"really_probe"
#define PROBE_CALLER	"__driver_probe_device"

/* A timestamp in text is rounded by up to this much. */
#define SLACK		NSEC_PER_USEC

const char * const step_kind_names[] = { "initcall", "probe", "async", "wait", "other" };

/* Is @call a call of the function @name, or of a compiler's clone of it? */
static bool is_named(const struct boot_call *call, const char *name)
{
	const char *rest = call ? skip_prefix(call->visit.node.func->name, name) : NULL;

	return rest && (!*rest || *rest == '.');
}

/* Returns the longest call of the step's function that ends in the step and lies mostly in it. */
static struct boot_call *find_by_span(const struct boot *boot, const struct step *step)
{
	struct boot_call *found = NULL;

	for (size_t i = 0; i < boot->call_count; i++) {
		struct boot_call *call = boot->calls[i];
		const struct node *node = &call->visit.node;

		if (call->visit.task != step->task || call->visit.end < step->start ||
		    node->start > step->end)
			i = call->after - 1;
		else if (call->visit.end <= step->end + SLACK &&
			 node->start + node->duration / 2 >= step->start &&
			 is_named(call, step->kind == STEP_PROBE ? PROBE_FUNCTION : step->name) &&
			 (!found || node->duration > found->visit.node.duration))
			found = call;
	}
	return found;
}

/*
 * Find the call of a probe by who printed its message. Until the kernel has a clock
 * source, the printed duration is in whole ticks, and too coarse to use. But the
 * probe's caller prints the message just after the probe returns.
 */
static struct boot_call *find_by_printer(const struct boot *boot, const struct step *step)
{
	for (size_t i = 0; step->kind == STEP_PROBE && i < boot->call_count; i++) {
		struct boot_call *call = boot->calls[i];

		if (call->visit.task != step->task || call->visit.node.start > step->end) {
			i = call->after - 1;
		} else if (call->visit.end <= step->end + SLACK) {
			if (is_named(call, PROBE_FUNCTION) &&
			    is_named(parent_of(call), PROBE_CALLER))
				return call;
			i = call->after - 1;
		}
	}
	return NULL;
}

static void find_call(struct boot *boot, struct step *step)
{
	struct boot_call *found = find_by_printer(boot, step) ?: find_by_span(boot, step);

	if (!found || found->step)
		return;
	found->step = step;
	step->call = found;
	step->start = found->visit.node.start;
	step->end = found->visit.end;
}

/*
 * Returns the name of the driver's probe function. Descend through the calls with
 * "probe" in their names, as long as each takes at least half of its parent's time.
 */
static const char *probe_name(const struct boot *boot, const struct boot_call *call)
{
	const struct boot_call *last = call;

	for (size_t i = call->index + 1; i < last->after; i++) {
		const struct node *node = &boot->calls[i]->visit.node;

		if (parent_of(boot->calls[i]) == last && strstr(node->func->name, "probe") &&
		    node->duration >= last->visit.node.duration / 2)
			last = boot->calls[i];
	}
	return last->visit.node.func->name;
}

static void add_call_as(struct boot *boot, struct boot_call *call, enum step_kind kind)
{
	const struct node *node = &call->visit.node;

	call->step = boot_add_step(boot, (struct step){
		.kind = kind,
		.name = kind == STEP_PROBE ? probe_name(boot, call) : node->func->name,
		.task = call->visit.task,
		.start = node->start,
		.end = call->visit.end,
		.is_unfinished = node->flags & CALL_UNFINISHED,
		.call = call,
	});
}

/* Is @call the function that @runner was asked to run, rather than a helper or an interrupt? */
static bool is_run_by(const struct boot_call *call, const char *runner)
{
	const struct boot_call *parent = parent_of(call);
	const struct node *node = &call->visit.node;

	if (node->context || only_waits(node->func) || strstr(node->func->name, "printk") ||
	    strstr(node->func->name, "trace_initcall"))
		return false;
	if (!is_named(parent, runner))
		return node->caller && !strcmp(node->caller->name, runner);
	return node->duration >= parent->visit.node.duration / 2;
}

static bool is_wait(const struct boot_call *call)
{
	return call && (skip_prefix(call->visit.node.func->name, "async_synchronize_") ||
			is_named(call, "wait_for_device_probe") ||
			is_named(call, "wait_for_initramfs"));
}

static void add_known_steps(struct boot *boot, bool has_initcall_events)
{
	for (size_t i = 0; i < boot->call_count; i++) {
		struct boot_call *call = boot->calls[i];

		if (!call->step && is_named(call, PROBE_FUNCTION))
			add_call_as(boot, call, STEP_PROBE);
		else if (!call->step && !has_initcall_events && is_run_by(call, "do_one_initcall"))
			add_call_as(boot, call, STEP_INITCALL);
		else if (!call->step && is_run_by(call, "async_run_entry_fn"))
			add_call_as(boot, call, STEP_ASYNC);
		else if (!call->step && is_wait(call) && !is_wait(parent_of(call)))
			add_call_as(boot, call, STEP_WAIT);

		if (is_named(call, "do_one_initcall") ||
		    (call->step && call->step->kind == STEP_INITCALL)) {
			for (; call; call = parent_of(call))
				call->has_initcalls = true;
		}
	}
}

/*
 * Make steps of the remaining calls of the first idle task and of init, to cover
 * most of the boot.
 */
static void add_other_steps(struct boot *boot)
{
	for (size_t i = 0; i < boot->call_count; i++) {
		struct boot_call *call = boot->calls[i];
		const struct task *task = call->visit.task;
		const struct node *node = &call->visit.node;
		bool is_left = call->step || node->context || node->func->role == ROLE_IDLE ||
			       (task->pid != 1 && (task->pid || task->cpu)) ||
			       is_named(call, "rest_init") || is_named(call, "do_one_initcall");

		if (!is_left && (call->has_initcalls || (node->flags & CALL_UNFINISHED)))
			continue;
		if (!is_left)
			add_call_as(boot, call, STEP_OTHER);
		i = call->after - 1;
	}
}

static int by_start(const void *a, const void *b)
{
	const struct step *first = *(void * const *)a, *second = *(void * const *)b;

	return descending(second->start, first->start) ?: descending(first->end, second->end) ?:
	       strcmp(first->name, second->name);
}

/* Add the phases before and after the initcalls. If no event named a level, they form one phase. */
static void complete_phases(struct boot *boot)
{
	struct timed_text *phases = must_have(calloc(boot->phase_count + 3, sizeof(*phases)));
	uint64_t first = 0, last = 0;
	size_t count = 0;

	for (size_t i = 0; i < boot->step_count; i++) {
		const struct step *step = boot->steps[i];

		if (step->kind == STEP_INITCALL && step->task->pid == 1) {
			first = last ? first : step->start;
			last = step->end;
		}
	}

	phases[count++] = (struct timed_text){ boot->start, "kernel start" };
	for (size_t i = 0; i < boot->phase_count; i++)
		phases[count++] = boot->phases[i];
	if (last && !boot->phase_count)
		phases[count++] = (struct timed_text){ first, "initcalls" };
	if (last > phases[count - 1].time && last < boot->end)
		phases[count++] = (struct timed_text){ last, "after initcalls" };

	free(boot->phases);
	boot->phases = phases;
	boot->phase_count = count;
}

static void correct(const struct boot *boot, struct step *step)
{
	const struct overhead overhead =
		step->call ? overhead_of_call(&boot->sources.overheads, step->task,
					      &step->call->visit.node) : (struct overhead){};

	step->corrected = excess(step->end - step->start, overhead_sum(overhead));
}

void boot_find_steps(struct boot *boot, const struct trace_facts *facts)
{
	bool has_initcall_events = false;

	for (size_t i = 0; i < boot->step_count; i++) {
		struct step *step = boot->steps[i];

		has_initcall_events |= step->kind == STEP_INITCALL;
		step->start = max_u64(step->start, boot->start);
		find_call(boot, step);
	}
	add_known_steps(boot, has_initcall_events);
	add_other_steps(boot);
	if (!boot->step_count)
		die("%s is not of a boot; boot with kfi=boot, and then run 'kfi read'",
		    facts->path);

	for (size_t i = 0; i < boot->step_count; i++)
		correct(boot, boot->steps[i]);
	qsort(boot->steps, boot->step_count, sizeof(struct step *), by_start);
	complete_phases(boot);
}
