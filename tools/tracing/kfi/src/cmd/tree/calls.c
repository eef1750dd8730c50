// SPDX-License-Identifier: GPL-2.0
/*
 * Listing each call in the order of entry. The output can be as long as the trace,
 * so it is streamed.
 */
#include <inttypes.h>
#include <stdio.h>

#include "cmd/tree/tree.h"

#define MARGIN	42

/**
 * struct listing - the state of the listing
 * @options: the command line
 * @trace: the input
 * @level: the number of listed calls that the walk is inside
 * @task: the task of the last call, or NULL
 * @name: the name in the last heading
 * @needs_comma: in JSON, an item has just ended
 */
struct listing {
	const struct tree_options	*options;
	struct trace			*trace;
	unsigned int			level;
	const struct task		*task;
	const char			*name;
	bool				needs_comma;
};

static void begin(void *data, struct forest *forest)
{
	const struct listing *listing = data;
	struct json_object *head __free(json) = new_result();

	(void)forest;
	selection_check_trace(&listing->options->selection, listing->trace);
	redirect_output(listing->options->io.output);
	if (listing->options->io.json) {
		trace_describe(listing->trace, head);
		put_json_up_to(head, "calls");
		return;
	}
	trace_print_summary(listing->trace);
	printf("%s%13s %3s %11s %11s ", style(STYLE_FAINT), "ENTRY", "CPU", "DURATION", "SELF");
	put_last_titles(listing->options);
}

static struct time_parts parts_of(const struct node *node)
{
	return (struct time_parts){
		node->duration, node->sleeping, node->interrupted, node->runnable, node->unknown
	};
}

static void print_call(struct listing *listing, const struct visit *visit)
{
	const struct trace_facts *facts = trace_facts(listing->trace);
	const struct task task = task_at(visit->task, visit->tree_end);
	const struct node *node = &visit->node;

	if (visit->task != listing->task || task.name != listing->name) {
		char *label __free(free) = task_label(&task);

		print_heading(label);
		listing->task = visit->task;
		listing->name = task.name;
	}

	printf("%13s ", facts->untimed ? "-" : show_timestamp(node->start).text);
	if (facts->unknown_cpus)
		fputs("  - ", stdout);
	else
		printf("%3u ", node->cpu);
	put_time(node->duration);
	put_time(node->self);
	put_parts(listing->options, parts_of(node));
	put_name(listing->level, has_unknown_callers(visit), node->func->name);
	if (node->flags & (CALL_ARGS | CALL_RESULT)) {
		char *values __free(free) = call_values_text(listing->trace, node);

		put_text(values);
	}
	put_note(is_interrupt(visit), "interrupt");
	put_note(node->flags & CALL_TAIL, "tail call");
	put_waits(node->slept, node->queued, node->preempted, node->stolen);
	put_note(node->flags & CALL_UNFINISHED, "unfinished");
	put_note(node->flags & CALL_UNSURE, "records were lost meanwhile");
	putchar('\n');
}

static void begin_item(struct listing *listing)
{
	fputs(listing->needs_comma ? ",\n" : "\n", stdout);
	listing->needs_comma = false;
}

static void put_call(struct listing *listing, const struct visit *visit)
{
	struct json_object *call __free(json) = new_result();
	const struct task task = task_at(visit->task, visit->tree_end);
	const struct node *node = &visit->node;

	add_func(call, node->func);
	add_text(call, "caller", node->caller ? node->caller->name : NULL);
	add_task(call, &task);
	if (!trace_facts(listing->trace)->unknown_cpus)
		add_number(call, "cpu", node->cpu);
	add_number(call, "run", node->run);
	if (!trace_facts(listing->trace)->untimed)
		add_number(call, "start_ns", node->start);
	add_number(call, "duration_ns", node->duration);
	add_number(call, "self_ns", node->self);
	add_parts(call, parts_of(node));
	add_number(call, "missing_ns", node->missing);
	add_flag(call, "interrupt", is_interrupt(visit));
	add_flag(call, "tail_call", node->flags & CALL_TAIL);
	add_flag(call, "unfinished", node->flags & CALL_UNFINISHED);
	add_flag(call, "unknown_callers", has_unknown_callers(visit));
	add_flag(call, "unsure", node->flags & CALL_UNSURE);
	add_call_values(call, listing->trace, node);
	begin_item(listing);
	put_json_up_to(call, "children");
}

static bool enter(void *data, struct visit *visit)
{
	struct listing *listing = data;

	if (listing->options->depth && listing->level == listing->options->depth)
		return false;
	if (listing->options->io.json)
		put_call(listing, visit);
	else
		print_call(listing, visit);
	listing->level++;

	/* If SIGPIPE is ignored, stop here once the reader of the pipe has gone. */
	if (ferror(stdout))
		finish_output();
	return true;
}

static void leave(void *data, struct visit *visit)
{
	struct listing *listing = data;

	if (listing->options->io.json)
		fputs("]}", stdout);
	else if (visit->node.missing)
		put_missing(listing->options, MARGIN, listing->level, visit->node.missing);
	listing->needs_comma = true;
	listing->level--;
}

static void mark_gap(void *data, const struct gap *gap)
{
	struct json_object *item __free(json) = new_result();
	struct listing *listing = data;

	if (listing->options->io.json) {
		add_number(item, "gap_ns", gap->time);
		add_signed(item, "cpu", gap->cpu);
		add_number(item, "lost", gap->count);
		begin_item(listing);
		put_json(item);
		listing->needs_comma = true;
		return;
	}

	printf("\n%s" GAP_MARK, style(STYLE_BAD));
	if (gap->count)
		printf("%" PRIu64 " ", gap->count);
	printf("record%s lost", plural(gap->count));
	if (gap->cpu >= 0)
		printf(" on CPU %d before %s", gap->cpu, show_timestamp(gap->time).text);
	printf("%s\n", style(STYLE_PLAIN));
	listing->task = NULL;
}

void list_calls(struct tree_options *options, struct trace *trace)
{
	struct listing listing = { .options = options, .trace = trace };
	const struct visitor visitor = {
		.enter = enter,
		.leave = leave,
		.gap = mark_gap,
		.begin = begin,
		.data = &listing,
		.selection = &options->selection,
		.in_order = true,
	};

	forest_walk(trace, &visitor);
	if (options->io.json)
		puts("\n]}");
	selection_check(&options->selection, trace);
}
