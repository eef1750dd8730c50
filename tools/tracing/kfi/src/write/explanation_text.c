// SPDX-License-Identifier: GPL-2.0
/* Printing the explanation of a call as a few lines of text */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "write/write.h"

#define WIDTH		100
#define MARGIN		16
#define LINES_MAX	6
#define ARROW		" > "

/* A step that keeps this many tenths of its line's time stays on that line. */
#define SAME_TENTHS	9
/* A part that is under this fraction of a call is not worth a mention. */
#define LEAST_PART	25

static const json_object *step_at(const json_object *path, size_t index)
{
	return json_object_array_get_idx(path, index);
}

/* Returns the first step of the next line. */
static size_t end_of_line(const json_object *path, size_t first)
{
	uint64_t total = number_at(step_at(path, first), "corrected_ns");
	size_t end = first + 1;

	while (end < json_object_array_length(path) &&
	       !number_at(step_at(path, end), "interrupt") &&
	       number_at(step_at(path, end), "corrected_ns") >= total / 10 * SAME_TENTHS)
		end++;
	return end;
}

/* A function that only samples show is in brackets. */
static void print_name(const json_object *step)
{
	fputs(member(step, "sampled") ? "[" : "", stdout);
	put_text(text_at(step, "name"));
	fputs(member(step, "sampled") ? "]" : "", stdout);
}

/* Print the first step, and as many of the last as fit. The inner steps of a wait are left out. */
static void print_line(const json_object *path, size_t first, size_t end)
{
	const json_object *step = step_at(path, first);
	size_t width = MARGIN + strlen(text_at(step, "name")) + strlen(" (1000 calls)" ARROW "...");
	size_t from;

	while (end > first + 1 && number_at(step_at(path, end - 2), "wait") &&
	       number_at(step_at(path, end - 1), "wait"))
		end--;
	for (from = end; from > first + 1; from--) {
		width += strlen(ARROW) + strlen(text_at(step_at(path, from - 1), "name")) +
			 (member(step_at(path, from - 1), "sampled") ? strlen("[]") : 0);
		if (width > WIDTH && from < end)
			break;
	}

	printf("%*s  ", MARGIN - 2, show_duration(number_at(step, "corrected_ns")).text);
	print_name(step);
	if (number_at(step, "count") > 1)
		printf(" (%" PRIu64 " %s)", number_at(step, "count"),
		       number_at(step, "interrupt") ? "interrupts" : "calls");
	else if (number_at(step, "interrupt"))
		fputs(" (interrupt)", stdout);
	fputs(from > first + 1 ? ARROW "..." : "", stdout);
	for (; from < end; from++) {
		fputs(ARROW, stdout);
		print_name(step_at(path, from));
	}
	putchar('\n');
}

void print_path_in_a_line(const json_object *path)
{
	print_line(path, 0, json_object_array_length(path));
}

/* A path of more than LINES_MAX lines is shortened in the middle. */
static void print_path(const json_object *path)
{
	size_t length = json_object_array_length(path), lines = 0, line = 0;

	for (size_t first = 0; first < length; first = end_of_line(path, first))
		lines++;
	for (size_t first = 0; first < length; first = end_of_line(path, first), line++) {
		if (lines <= LINES_MAX || line < 2 || line + LINES_MAX - 3 >= lines)
			print_line(path, first, end_of_line(path, first));
		else if (line == 2)
			printf("%*s...\n", MARGIN, "");
	}
}

/* Returns what to say after a finding that rests on samples, or "". The caller frees it. */
char *samples_in_words(const json_object *finding)
{
	const uint64_t count = number_at(finding, "samples");

	return count ? format(", going by %" PRIu64 " sample%s", count, plural(count)) :
		       format("%s", "");
}

static char *finding_in_words(const json_object *finding, const char *verb)
{
	char *calls __free(free) = format(" in %" PRIu64 " calls", number_at(finding, "count"));
	char *samples __free(free) = samples_in_words(finding);

	return format("%s %s %s (%s%%)%s%s", text_at(finding, "name"), verb,
		      show_duration(number_at(finding, "corrected_ns")).text,
		      text_at(finding, "corrected_percent"),
		      number_at(finding, "count") > 1 ? calls : "", samples);
}

/* Frees @words. */
void print_finding(const char *label, char *words)
{
	printf("   %s: %s", label, style(STYLE_BOLD));
	put_text(words);
	printf("%s\n", style(STYLE_PLAIN));
	free(words);
}

const char *verb_of(const char *kind)
{
	static const char * const verbs[][2] = {
		{ "running", "ran for" },
		{ "sleeping", "slept for" },
		{ "runnable", "waited for a CPU for" },
		{ "preempted", "was preempted for" },
		{ "interrupted", "ran in an interrupt for" },
		{ "spread", "and its many callees took" },
		{ "unknown", "made calls whose records are lost, for" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++) {
		if (!strcmp(kind, verbs[i][0]))
			return verbs[i][1];
	}
	return "took";
}

/* Returns the cause as one line, for the caller to free. */
char *cause_in_words(const struct json_object *call)
{
	const json_object *cause = member(call, "cause");

	return finding_in_words(cause, verb_of(text_at(cause, "kind")));
}

bool is_unproven(const json_object *call)
{
	return !strcmp(text_at(member(call, "cause"), "kind"), "unproven");
}

/* Say how the time was spent, unless nearly all of it was spent in one way. */
static void print_parts(const json_object *call)
{
	static const char * const keys[] = {
		"running_ns", "interrupted_ns", "sleeping_ns", "runnable_ns", "unknown_ns",
	};
	static const char * const words[] = {
		"running", "in interrupts", "asleep", "waiting for a CPU", "unknown",
		"in the tracer", "in waits due to the tracer",
	};
	const json_object *overhead = member(call, "overhead");
	const uint64_t least = max_u64(number_at(call, "corrected_ns") / LEAST_PART, 1);
	uint64_t times[ARRAY_SIZE(words)];
	size_t count = 0, printed = 0;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		times[i] = excess(number_at(call, keys[i]), number_at(overhead, keys[i]));
	times[ARRAY_SIZE(keys)] = number_at(overhead, "running_ns") +
				  number_at(overhead, "interrupted_ns");
	times[ARRAY_SIZE(keys) + 1] = number_at(overhead, "sleeping_ns") +
				      number_at(overhead, "runnable_ns");

	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		count += times[i] >= least;
	if (count < 2)
		return;

	for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
		if (times[i] >= least)
			printf("%s%s %s", printed++ ? ", " : "   Time: ",
			       show_duration(times[i]).text, words[i]);
	}
	putchar('\n');
}

static void print_other_times(const json_object *call)
{
	const uint64_t time = number_at(call, "time_ns");
	const uint64_t corrected = number_at(step_at(member(call, "path"), 0), "corrected_ns");
	const bool lacks_sleep = time != number_at(call, "duration_ns");

	if (lacks_sleep)
		printf(" (%s %s", show_duration(time).text,
		       number_at(call, "unknown_ns") ? "without the known sleep" : "awake");
	if (corrected != time)
		printf("%s%s corrected", lacks_sleep ? ", " : " (", show_duration(corrected).text);
	fputs(lacks_sleep || corrected != time ? ")" : "", stdout);
}

void print_explanation(const json_object *call, size_t rank)
{
	printf("\n%zu. %s", rank, style(STYLE_BOLD));
	put_text(text_at(call, "name"));
	printf("%s %s %s", style(STYLE_PLAIN),
	       number_at(call, "unfinished") ? "was open for" : "took",
	       show_duration(number_at(call, "duration_ns")).text);
	print_other_times(call);
	fputs(" in ", stdout);
	put_text(text_at(call, "label"));
	if (member(call, "start_ns"))
		printf(", from %s", show_timestamp(number_at(call, "start_ns")).text);
	putchar('\n');

	print_path(member(call, "path"));
	if (number_at(call, "time_ns") == number_at(call, "duration_ns"))
		print_parts(call);
	print_finding("Cause", cause_in_words(call));
	if (member(call, "most_self"))
		print_finding("Over all paths",
			      finding_in_words(member(call, "most_self"), "itself took"));
	print_chain(call);
}

/* Does a path of @call have a function that only samples show? */
bool has_sampled_steps(const json_object *call)
{
	const json_object *chain = member(call, "chain");

	for (size_t i = 0; i <= json_object_array_length(chain); i++) {
		const json_object *path = member(i ? step_at(chain, i - 1) : call, "path");

		for (size_t at = 0; at < json_object_array_length(path); at++) {
			if (member(step_at(path, at), "sampled"))
				return true;
		}
	}
	return false;
}

void print_sampled_hint(void)
{
	putchar('\n');
	print_comment("[name] is a pruned function: seen in samples of the stack, not measured");
}

void print_unproven_hint(void)
{
	putchar('\n');
	print_comment("\"took\": the trace lacks the switches that would tell work from a wait");
}
