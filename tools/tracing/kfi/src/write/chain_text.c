// SPDX-License-Identifier: GPL-2.0
/* Printing the chain of a call's waits: two lines for each step, and the root cause */
#include <stdio.h>
#include <string.h>

#include "write/write.h"

/* A longer chain is shortened in the middle. */
#define STEPS_MAX	5

static bool is(const json_object *step, const char *key, const char *text)
{
	return !strcmp(text_at(step, key), text);
}

static bool is_in_interrupt(const json_object *step)
{
	return is(step, "context", "softirq") || is(step, "context", "hardirq");
}

static bool is_idle(const json_object *step)
{
	return !number_at(step, "pid") && !is_in_interrupt(step) && !member(step, "woke_in") &&
	       is(step, "kind", "unproven");
}

static bool has_path(const json_object *step)
{
	return json_object_array_length(member(step, "path"));
}

/* Returns the words for the task or the interrupt of a step, to free. */
static char *subject_of(const json_object *step)
{
	if (is_in_interrupt(step))
		return format("a %s on CPU %s", text_at(step, "context"), text_at(step, "cpu"));
	return format("%s", text_at(step, "label"));
}

/* Returns the words for what has ended the sleep of a step, to free. */
static char *ending_of(const json_object *step)
{
	const char *handler = text_at(step, "handler");
	const bool is_named = *handler && !number_at(step, "timeout");
	const char *what = is(step, "ended_by", "timer") ? "a timer" :
			   is(step, "ended_by", "interrupt") ? "an interrupt" :
			   member(step, "device") ? "the device " : "a device";

	return format("%s%s%s%s%s", what, text_at(step, "device"), is_named ? " (" : "",
		      is_named ? handler : "", is_named ? ")" : "");
}

/* Returns how @before waited for @step, to free. */
static char *wait_in_words(const json_object *before, const json_object *step)
{
	const struct shown time = show_duration(number_at(before, "corrected_ns"));

	char *who __free(free) = subject_of(step);

	if (is(before, "waits_for", "cpu"))
		return format("Waited %s for a CPU, held by %s", time.text, who);
	if (is(before, "waits_for", "late_timer"))
		return format("Its timer was %s late, on a CPU held by %s", time.text, who);
	if (is(before, "waits_for", "spin"))
		return format("Waited %s for %s, spinning on its lock", time.text, who);
	return format("Waited %s for %s%s%s", time.text, who,
		      member(step, "woke_in") ? ", which woke it in " : "",
		      text_at(step, "woke_in"));
}

/* Returns the root cause as one line, for the caller to free. */
char *root_cause_in_words(const json_object *call)
{
	const json_object *steps = member(call, "chain"), *root = member(call, "root_cause");
	const size_t count = json_object_array_length(steps);
	const json_object *last = json_object_array_get_idx(steps, count - 1);
	const struct shown time = show_duration(number_at(root, "corrected_ns"));
	const bool is_named = member(root, "name") && (has_path(last) || !member(root, "woke_in"));
	const char *place = is_named ? text_at(root, "name") :
			    number_at(root, "traced") ? "user space or unrecorded calls" : "";
	const char *verb = is(root, "kind", "interrupted") && is_in_interrupt(root) ? "ran for" :
			   is(root, "context", "irqs_off") ? "had interrupts off for" :
			   is(root, "kind", "spread") ? "took" : verb_of(text_at(root, "kind"));

	char *who __free(free) = subject_of(root);
	char *ending __free(free) = member(root, "ended_by") ? ending_of(root) : NULL;
	char *samples __free(free) = samples_in_words(root);

	if (is_idle(root))
		return format("the CPU was idle for %s, and slow to wake", time.text);
	return format("%s %s %s%s%s%s%s%s", who, verb, time.text, *place ? " in " : "", place,
		      ending ? ", until " : "", ending ?: "", samples);
}

/* Frees @words. */
static void print_words(char *words)
{
	fputs("   ", stdout);
	put_text(words);
	putchar('\n');
	free(words);
}

void print_chain(const json_object *call)
{
	const json_object *steps = member(call, "chain"), *root = member(call, "root_cause");
	const size_t count = steps ? json_object_array_length(steps) : 0;

	if (count == 1 && member(root, "ended_by")) {
		char *ending __free(free) = ending_of(root);

		print_words(format("Woken by %s, after %s", ending,
				   show_duration(number_at(root, "corrected_ns")).text));
	}
	if (count < 2)
		return;

	for (size_t i = 1; i < count; i++) {
		const json_object *step = json_object_array_get_idx(steps, i);

		if (count > STEPS_MAX + 1 && i > 2 && i + STEPS_MAX - 3 < count) {
			if (i == 3)
				print_words(format("... %zu more tasks", count - STEPS_MAX));
			continue;
		}
		print_words(wait_in_words(json_object_array_get_idx(steps, i - 1), step));
		if (has_path(step))
			print_path_in_a_line(member(step, "path"));
	}
	print_finding("Root cause", root_cause_in_words(call));
}

/* Does the chain end at a task whose calls might have shown more? */
bool ends_untraced(const json_object *call)
{
	const json_object *root = member(call, "root_cause");

	return root && !number_at(root, "traced") && !is_idle(root);
}

void print_untraced_hint(const struct trace *trace)
{
	putchar('\n');
	print_comment(trace_facts(trace)->has_all_tasks ?
		      "a root cause has no calls in the trace; record with fewer filters" :
		      "a root cause was not traced; to see its calls, use 'kfi record --all'");
}
