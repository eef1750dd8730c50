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
	uint64_t total = number_at(step_at(path, first), "time_ns");
	size_t end = first + 1;

	while (end < json_object_array_length(path) &&
	       !number_at(step_at(path, end), "interrupt") &&
	       number_at(step_at(path, end), "time_ns") >= total / 10 * SAME_TENTHS)
		end++;
	return end;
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
		width += strlen(ARROW) + strlen(text_at(step_at(path, from - 1), "name"));
		if (width > WIDTH && from < end)
			break;
	}

	printf("%*s  ", MARGIN - 2, show_duration(number_at(step, "time_ns")).text);
	put_text(text_at(step, "name"));
	if (number_at(step, "count") > 1)
		printf(" (%" PRIu64 " %s)", number_at(step, "count"),
		       number_at(step, "interrupt") ? "interrupts" : "calls");
	else if (number_at(step, "interrupt"))
		fputs(" (interrupt)", stdout);
	fputs(from > first + 1 ? ARROW "..." : "", stdout);
	for (; from < end; from++) {
		fputs(ARROW, stdout);
		put_text(text_at(step_at(path, from), "name"));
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

static char *finding_in_words(const json_object *finding, const char *verb)
{
	char *calls __free(free) = format(" in %" PRIu64 " calls", number_at(finding, "count"));

	return format("%s %s %s (%s%%)%s", text_at(finding, "name"), verb,
		      show_duration(number_at(finding, "time_ns")).text,
		      text_at(finding, "percent"), number_at(finding, "count") > 1 ? calls : "");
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
	static const char * const parts[][2] = {
		{ "running_ns", "running" }, { "interrupted_ns", "in interrupts" },
		{ "sleeping_ns", "asleep" }, { "runnable_ns", "waiting for a CPU" },
		{ "unknown_ns", "unknown" },
	};
	const uint64_t least = max_u64(number_at(call, "duration_ns") / LEAST_PART, 1);
	size_t count = 0, printed = 0;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
		count += number_at(call, parts[i][0]) >= least;
	if (count < 2)
		return;

	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		if (number_at(call, parts[i][0]) >= least)
			printf("%s%s %s", printed++ ? ", " : "   Time: ",
			       show_duration(number_at(call, parts[i][0])).text, parts[i][1]);
	}
	putchar('\n');
}

void print_explanation(const json_object *call, size_t rank)
{
	printf("\n%zu. %s", rank, style(STYLE_BOLD));
	put_text(text_at(call, "name"));
	printf("%s %s %s", style(STYLE_PLAIN),
	       number_at(call, "unfinished") ? "was open for" : "took",
	       show_duration(number_at(call, "duration_ns")).text);
	if (number_at(call, "time_ns") != number_at(call, "duration_ns"))
		printf(" (%s %s)", show_duration(number_at(call, "time_ns")).text,
		       number_at(call, "unknown_ns") ? "without the known sleep" : "awake");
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

void print_unproven_hint(void)
{
	putchar('\n');
	print_comment("\"took\": the trace lacks the switches that would tell work from a wait");
}
