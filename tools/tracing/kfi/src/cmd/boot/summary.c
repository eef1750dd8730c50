// SPDX-License-Identifier: GPL-2.0
/* The summary of a boot: its phases, its slowest steps, and why they were slow */
#include <string.h>

#include "cmd/boot/boot.h"

/* This many of the slowest steps are also explained with their call path. */
#define PATHS_SHOWN	3

static void add_phases(const struct boot *boot, json_object *rows)
{
	for (size_t i = 0; i < boot->phase_count; i++) {
		uint64_t start = boot->phases[i].time, end = phase_end(boot, i), initcalls = 0;
		json_object *row = add_object(rows, NULL);

		for (size_t at = 0; at < boot->step_count; at++) {
			const struct step *step = boot->steps[at];

			initcalls += step->kind == STEP_INITCALL && step->start >= start &&
				     step->start < end;
		}
		add_text(row, "name", boot->phases[i].text);
		add_number(row, "start_ns", start);
		add_number(row, "duration_ns", excess(end, start));
		add_share(row, "percent", excess(end, start), boot->end - boot->start);
		add_number(row, "initcalls", initcalls);
	}
}

static void add_root_cause(const struct boot *boot, const struct visit *top, json_object *why)
{
	struct chain chain = chain_follow(&boot->timeline, &boot->sources, top->task,
					  (struct span){ top->node.start, top->end }, top->level,
					  false);

	for (size_t i = 0; i < boot->call_count && chain_has_waits(&chain); i++)
		chain_take_call(&chain, &boot->calls[i]->visit);
	add_chain(why, &chain);
	chain_free(&chain);
}

static void add_why(const struct boot *boot, const struct boot_call *top, json_object *row)
{
	const struct task task = task_at(top->visit.task, top->visit.node.start);

	char *label __free(free) = task_label(&task), *cause __free(free) = NULL;
	json_object *why = add_object(row, "why");
	struct paths paths = {};

	for (size_t i = top->index; i < top->after; i++) {
		struct visit *visit = &boot->calls[i]->visit;

		visit->state = explain_add(&paths, i == top->index ? NULL : visit->parent->state,
					   visit, &boot->sources);
	}
	add_explanation(why, &paths, false);
	add_overhead(why, &boot->sources.overheads, top->visit.task, &top->visit.node);
	paths_free(&paths);
	add_text(why, "label", label);
	add_number(why, "start_ns", top->visit.node.start);
	add_flag(why, "unfinished", top->visit.node.flags & CALL_UNFINISHED);
	add_root_cause(boot, &top->visit, why);

	cause = cause_in_words(why);
	add_text(row, "cause", cause);
}

static json_object *add_step(const struct boot *boot, const struct step *step, json_object *rows)
{
	const struct task task = task_at(step->task, step->start);
	json_object *row = add_object(rows, NULL);

	add_text(row, "kind", step_kind_names[step->kind]);
	add_text(row, "name", step->name);
	add_task(row, &task);
	add_number(row, "start_ns", step->start);
	add_number(row, "duration_ns", step->end - step->start);
	add_share(row, "percent", step->end - step->start, boot->end - boot->start);
	add_flag(row, "unfinished", step->is_unfinished);
	if (step->call) {
		add_number(row, "sleeping_ns", step->call->visit.node.sleeping);
		add_number(row, "unknown_ns", step->call->visit.node.unknown);
		add_number(row, "runnable_ns", step->call->visit.node.runnable);
		add_number(row, "interrupted_ns", step->call->visit.node.interrupted);
		add_overhead(row, &boot->sources.overheads, step->task, &step->call->visit.node);
	} else {
		add_number(row, "overhead_ns", 0);
		add_text(row, "overhead", NULL);
	}
	add_number(row, "corrected_ns", step->corrected);
	if (step->has_result)
		add_signed(row, "result", step->result);
	return row;
}

static int by_corrected(const void *a, const void *b)
{
	const struct step *first = *(void * const *)a, *second = *(void * const *)b;

	return descending(first->corrected, second->corrected) ?:
	       descending(second->start, first->start);
}

/* Add "phases", "slowest" (up to @limit, unless that is 0), "steps", "messages" and the path. */
void boot_describe(const struct boot *boot, uint64_t limit, struct json_object *result)
{
	struct step **steps __free(free) = must_have(calloc(boot->step_count, sizeof(void *)));
	json_object *rows;

	add_phases(boot, add_array(result, "phases"));

	memcpy(steps, boot->steps, boot->step_count * sizeof(void *));
	qsort(steps, boot->step_count, sizeof(void *), by_corrected);
	rows = add_array(result, "slowest");
	for (size_t i = 0; i < boot->step_count && (!limit || i < limit); i++) {
		json_object *row = add_step(boot, steps[i], rows);

		if (steps[i]->call)
			add_why(boot, steps[i]->call, row);
	}

	rows = add_array(result, "steps");
	for (size_t i = 0; i < boot->step_count; i++)
		add_step(boot, boot->steps[i], rows);

	rows = add_array(result, "messages");
	for (size_t i = 0; i < boot->message_count; i++) {
		json_object *row = add_object(rows, NULL);

		add_number(row, "time_ns", boot->messages[i].time);
		add_text(row, "text", boot->messages[i].text);
	}
	boot_describe_path(boot, result);
}

/* Returns the root cause of a row of "slowest" to free, or NULL if its cause says it all. */
char *boot_root_cause(const struct json_object *step)
{
	const json_object *why = member(step, "why");

	if (!why || (json_object_array_length(member(why, "chain")) < 2 &&
		     !member(member(why, "root_cause"), "ended_by")))
		return NULL;
	return root_cause_in_words(why);
}

static void print_root_causes(const json_object *slowest)
{
	static const struct column columns[] = {
		{ "STEP", "name", COLUMN_TEXT, false },
		{ "ROOT CAUSE", "root_cause", COLUMN_TEXT, false },
		{}
	};

	json_object *rows __free(json) = must_have(json_object_new_array());

	for (size_t i = 0; i < json_object_array_length(slowest); i++) {
		const json_object *step = json_object_array_get_idx(slowest, i);

		char *words __free(free) = boot_root_cause(step);
		json_object *row;

		if (!words)
			continue;
		row = add_object(rows, NULL);
		add_text(row, "name", text_at(step, "name"));
		add_text(row, "root_cause", words);
	}
	if (!json_object_array_length(rows))
		return;
	print_heading("What those steps waited for");
	print_table(columns, rows);
}

void boot_print(const struct json_object *result, const struct trace_facts *facts, uint64_t limit)
{
	static const struct column phases[] = {
		{ "START", "start_ns", COLUMN_TIMESTAMP, false },
		{ "DURATION", "duration_ns", COLUMN_DURATION, false },
		{ "SHARE", "percent", COLUMN_SHARE, false },
		{ "INITCALLS", "initcalls", COLUMN_NUMBER, true },
		{ "PHASE", "name", COLUMN_TEXT, false },
		{}
	};
	const struct column steps[] = {
		{ "START", "start_ns", COLUMN_TIMESTAMP, false },
		{ "DURATION", "duration_ns", COLUMN_DURATION, false },
		/* No row has the key "", so that leaves the column out. */
		{ "CORRECTED", facts->is_correctable ? "corrected_ns" : "", COLUMN_DURATION, true },
		{ "SHARE", "percent", COLUMN_SHARE, false },
		{ "RESULT", "result", COLUMN_NUMBER, true },
		{ "PID", "pid", COLUMN_NUMBER, false },
		{ "KIND", "kind", COLUMN_TEXT, false },
		{ "STEP", "name", COLUMN_TEXT, false },
		{ "CAUSE", "cause", COLUMN_TEXT, true },
		{}
	};
	const json_object *slowest = member(result, "slowest");
	bool has_unproven = false, has_sampled = false;

	print_table(phases, member(result, "phases"));
	boot_print_path(result, limit);
	print_heading("The slowest steps; one may lie inside another");
	print_table(steps, slowest);
	print_root_causes(slowest);
	for (size_t i = 0; i < json_object_array_length(slowest); i++) {
		const json_object *why = member(json_object_array_get_idx(slowest, i), "why");

		if (why && i < PATHS_SHOWN)
			print_explanation(why, i + 1);
		has_unproven |= why && is_unproven(why);
		has_sampled |= why && i < PATHS_SHOWN && has_sampled_steps(why);
	}
	overhead_print(facts, slowest, result);
	if (has_sampled)
		print_sampled_hint();
	if (has_unproven)
		print_unproven_hint();
}
