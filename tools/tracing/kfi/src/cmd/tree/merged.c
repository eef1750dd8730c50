// SPDX-License-Identifier: GPL-2.0
/* The calls merged by path, the heaviest branch first */
#include <inttypes.h>
#include <stdio.h>

#include "cmd/tree/tree.h"

#define MARGIN	41

static void print_task(const struct branch *branch)
{
	const struct task task = task_at(branch->task, branch->named_at);

	char *label __free(free) = task_label(&task);

	print_heading(label);
}

static struct time_parts parts_of(const struct branch *branch)
{
	return (struct time_parts){
		branch->total, branch->sleeping, branch->interrupted, branch->runnable,
		branch->unknown
	};
}

static void print_branch(const struct tree_options *options, const struct branch *branch,
			 unsigned int level, uint64_t whole)
{
	put_time(branch->total);
	printf("%5.1f%% ", 100.0 * (double)branch->total / (double)(whole ?: 1));
	put_time(branch->self);
	printf("%9" PRIu64 " ", branch->count);
	put_parts(options, parts_of(branch));
	put_name(level, branch->has_unknown_callers, branch->func->name);
	put_note(branch->is_interrupt, "interrupt");
	put_waits(branch->slept, branch->queued, branch->preempted, branch->stolen);
	put_note(branch->unfinished, "%" PRIu64 " unfinished", branch->unfinished);
	putchar('\n');
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void print_children(const struct tree_options *options, const struct branch *parent,
			   unsigned int level, uint64_t whole)
{
	const uint64_t levels = options->depth ?: UINT64_MAX;

	for (size_t i = 0; i < parent->child_count && level < levels; i++) {
		const struct branch *branch = parent->children[i];

		if (branch->task)
			print_task(branch);
		else
			print_branch(options, branch, level, whole);
		print_children(options, branch, level + !branch->task, whole);
	}
	if (parent->missing)
		put_missing(options, MARGIN, level, parent->missing);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void put_children(const struct branch *parent, uint64_t levels)
{
	for (size_t i = 0; i < parent->child_count && levels; i++) {
		struct json_object *object __free(json) = new_result();
		const struct branch *branch = parent->children[i];

		if (branch->task) {
			const struct task task = task_at(branch->task, branch->named_at);

			add_task(object, &task);
		} else {
			add_func(object, branch->func);
		}
		add_number(object, "count", branch->count);
		add_number(object, "total_ns", branch->total);
		add_number(object, "self_ns", branch->self);
		add_parts(object, parts_of(branch));
		add_number(object, "missing_ns", branch->missing);
		add_number(object, "unfinished", branch->unfinished);
		add_flag(object, "interrupt", branch->is_interrupt);
		add_flag(object, "unknown_callers", branch->has_unknown_callers);

		fputs(i ? ",\n" : "\n", stdout);
		put_json_up_to(object, "children");
		put_children(branch, levels - !branch->task);
		fputs("]}", stdout);
	}
}

void list_paths(struct tree_options *options, struct trace *trace)
{
	struct paths paths = { .by_task = options->by_task };
	const struct visitor visitor = {
		.enter = paths_enter,
		.data = &paths,
		.selection = &options->selection,
	};
	struct json_object *head __free(json) = new_result();

	forest_walk(trace, &visitor);
	selection_check(&options->selection, trace);
	paths_sort(&paths);

	redirect_output(options->io.output);
	if (options->io.json) {
		trace_describe(trace, head);
		put_json_up_to(head, "paths");
		put_children(&paths.trunk, options->depth ?: UINT64_MAX);
		puts("\n]}");
	} else {
		trace_print_summary(trace);
		printf("%s%11s %6s %11s %9s ", style(STYLE_FAINT), "TOTAL", "SHARE", "SELF",
		       "COUNT");
		put_last_titles(options);
		print_children(options, &paths.trunk, 0, paths.trunk.total);
	}
	paths_free(&paths);
}
