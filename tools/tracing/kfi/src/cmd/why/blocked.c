// SPDX-License-Identifier: GPL-2.0
/* Where a task is blocked, from its kfi_blocked record */
#include <stdio.h>
#include <string.h>

#include "cmd/why/blocked.h"

#define WIDTH	100
#define MARGIN	"   "
#define ARROW	" > "

/**
 * struct blocked_task - one kfi_blocked record
 * @origin: the task and the time of the record
 * @duration: how long the task had been asleep at the stop, within the run
 * @is_earlier: it blocked before the run began
 * @state: its state letter, as ps shows it
 * @stack: its functions, the innermost first, with "<" between them
 */
struct blocked_task {
	struct origin	origin;
	uint64_t	duration;
	bool		is_earlier;
	char		state[2];
	char		*stack;
};

void blocked_take_event(struct blocked_tasks *tasks, const struct event *event)
{
	const char *where = event_text(event, "where");

	if (strcmp(event->kind, "kfi_blocked") != 0)
		return;

	tasks->list = grow_array(tasks->list, tasks->count, sizeof(*tasks->list));
	tasks->list[tasks->count++] = (struct blocked_task){
		.origin = event->origin,
		.duration = event_number(event, "duration"),
		.is_earlier = event_number(event, "earlier"),
		.state = { *event_text(event, "state") },
		.stack = must_have(strdup(strcmp(where, "-") ? where : "")),
	};
}

static bool stack_matches(const struct blocked_task *task, const struct patterns *patterns)
{
	char *stack __free(free) = must_have(strdup(task->stack));

	for (char *rest = stack, *name; (name = strsep(&rest, "<"));) {
		if (patterns_match_name(patterns, name))
			return true;
	}
	return !patterns->words.count;
}

/* A task that cannot be interrupted is more likely to be stuck than one that waits for input. */
static int by_interest(const void *left, const void *right)
{
	const struct blocked_task *a = left, *b = right;

	if ((*a->state == 'D') != (*b->state == 'D'))
		return *a->state == 'D' ? -1 : 1;
	if (a->duration != b->duration)
		return a->duration > b->duration ? -1 : 1;
	return b->origin.task->pid - a->origin.task->pid;
}

/* Once the trace is read, filter, sort and limit the tasks. --func and --under match the stack. */
void blocked_choose(struct blocked_tasks *tasks, struct selection *selection,
		    const struct trace *trace, size_t limit)
{
	size_t kept = 0;

	for (size_t i = 0; i < tasks->count; i++) {
		const struct blocked_task *task = &tasks->list[i];

		if (task->duration >= selection->min &&
		    selection_has_event(selection, &task->origin, trace_facts(trace)->first) &&
		    stack_matches(task, &selection->funcs) &&
		    stack_matches(task, &selection->under))
			tasks->list[kept++] = *task;
		else
			free(task->stack);
	}

	if (kept)
		qsort(tasks->list, kept, sizeof(*tasks->list), by_interest);
	tasks->count = min_u64(kept, limit);
	tasks->left_out = kept - tasks->count;
	while (kept > tasks->count)
		free(tasks->list[--kept].stack);
}

/* The outermost function comes first, as in the path of a call. */
static void describe_stack(const char *text, json_object *array)
{
	char *stack __free(free) = must_have(strdup(text));
	char *end;

	do {
		const char *name;

		end = strrchr(stack, '<');
		name = end ? end + 1 : stack;
		if (*name)
			add_text(array, NULL, name);
		if (end)
			*end = '\0';
	} while (end);
}

void blocked_describe(const struct blocked_tasks *tasks, json_object *array)
{
	for (size_t i = 0; i < tasks->count; i++) {
		const struct blocked_task *blocked = &tasks->list[i];
		const struct task task = task_at(blocked->origin.task, blocked->origin.time);
		json_object *object = add_object(array, NULL);

		char *label __free(free) = task_label(&task);

		add_task(object, &task);
		add_text(object, "label", label);
		add_text(object, "state", blocked->state);
		add_number(object, "duration_ns", blocked->duration);
		add_flag(object, "before_run", blocked->is_earlier);
		describe_stack(blocked->stack, add_array(object, "stack"));
	}
}

static void print_stack(const json_object *stack)
{
	const size_t length = json_object_array_length(stack);
	size_t width = 0;

	for (size_t i = 0; i < length; i++) {
		const char *name = json_object_get_string(json_object_array_get_idx(stack, i));

		if (width + strlen(ARROW) + strlen(name) > WIDTH && i) {
			putchar('\n');
			width = 0;
		}
		width += printf("%s%s", width ? "" : MARGIN, i ? ARROW : "") + strlen(name);
		put_text(name);
	}
	puts(length ? "" : MARGIN "The trace does not have its stack.");
}

/* @array is from blocked_describe(). */
void blocked_print(const json_object *array, size_t left_out)
{
	for (size_t i = 0; i < json_object_array_length(array); i++) {
		const json_object *task = json_object_array_get_idx(array, i);

		printf("\n%s", style(STYLE_BOLD));
		put_text(text_at(task, "label"));
		printf("%s was blocked for %s %s, in state ", style(STYLE_PLAIN),
		       number_at(task, "before_run") ? "all of the run," : "the run's last",
		       show_duration(number_at(task, "duration_ns")).text);
		put_text(text_at(task, "state"));
		putchar('\n');
		print_stack(member(task, "stack"));
	}
	if (left_out)
		printf("\n%s# %zu more blocked task%s; see --limit and --task%s\n",
		       style(STYLE_FAINT), left_out, plural(left_out), style(STYLE_PLAIN));
}

void blocked_free(struct blocked_tasks *tasks)
{
	for (size_t i = 0; i < tasks->count; i++)
		free(tasks->list[i].stack);
	free(tasks->list);
}
