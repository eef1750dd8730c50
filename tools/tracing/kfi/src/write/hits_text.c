// SPDX-License-Identifier: GPL-2.0
/* The findings about watches, as text that is made from their JSON */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "write/write.h"

#define LINE_WIDTH	100
#define FRAMES_MAX	16

static bool has_text(const json_object *object, const char *key, const char *text)
{
	return !strcmp(text_at(object, key), text);
}

static size_t count_at(const json_object *object, const char *key)
{
	return member(object, key) ? json_object_array_length(member(object, key)) : 0;
}

/* Print a text from the trace between two of our own. */
static void put_between(const char *before, const char *text, const char *after)
{
	fputs(before, stdout);
	put_text(text);
	fputs(after, stdout);
}

/* Print the items from @first up to @end, which are frames or calls, on as few lines as fit. */
static void print_list(const char *label, const json_object *items, size_t first, size_t end,
		       const char *separator)
{
	size_t column = printf("%s%s", label, first ? " ..." : "");

	for (size_t i = first; i < end; i++) {
		json_object *item = json_object_array_get_idx(items, i);
		const char *text = member(item, "text") ? text_at(item, "text") :
							  json_object_get_string(item);

		column += printf("%s", i ? separator : "");
		if (i > first && column + strlen(text) + 3 > LINE_WIDTH)
			column = printf("\n%*s", (int)strlen(label), "") - 1;
		put_between(" ", text, "");
		column += 1 + strlen(text);
	}
	if (end < json_object_array_length(items))
		printf("%s ...", separator);
	putchar('\n');
}

static void print_stack(const char *label, const json_object *place)
{
	const size_t count = count_at(place, "stack");

	if (count > 1)
		print_list(label, member(place, "stack"), 0, min_u64(count, FRAMES_MAX), " <");
}

/* The task that an interrupt happened to find on the CPU is not named. */
static void put_place(const json_object *place)
{
	if (has_text(place, "context", "task")) {
		put_text(text_at(place, "task"));
		if (json_object_get_int(member(place, "pid")) != PID_UNKNOWN)
			printf("-%s", text_at(place, "pid"));
	} else {
		fputs(has_text(place, "context", "softirq") ? "a softirq" :
		      has_text(place, "context", "hardirq") ? "a hard interrupt" : "an NMI",
		      stdout);
	}
	printf(" on CPU %" PRIu64, number_at(place, "cpu"));
	if (member(place, "time_ns"))
		printf(", at %s", show_timestamp(number_at(place, "time_ns")).text);
}

static void end_with_count(const json_object *finding)
{
	if (number_at(finding, "count") > 1)
		printf("; the first of %" PRIu64 " like it", number_at(finding, "count"));
	putchar('\n');
}

static void put_source(const json_object *object)
{
	const char *caller = text_at(object, "caller");

	if (has_text(object, "source", "pointer")) {
		put_between(*caller ? "the pointer was set by " : "found in the pointer",
			    caller, "");
		return;
	}
	put_between(has_text(object, "source", "result") ? "returned by " : "given to ",
		    text_at(object, "function"), "");
	if (*caller)
		put_between(has_text(object, "source", "result") ? " to " : " by ", caller, "");
}

/* Has @earlier, which may be NULL, shown where the object of @finding came from? */
static bool has_same_object(const json_object *finding, const json_object *earlier)
{
	json_object *taken = member(member(finding, "object"), "taken");

	return taken && json_object_equal(taken, member(member(earlier, "object"), "taken"));
}

static void print_object(const json_object *finding, const json_object *earlier)
{
	const json_object *object = member(finding, "object");
	const json_object *taken = member(object, "taken"), *freed = member(object, "freed");

	if (freed) {
		fputs(has_text(freed, "state", "until") ? "   Released" : "   Freed", stdout);
		if (member(freed, "caller"))
			put_between(" by ", text_at(freed, "caller"), ",");
		fputs(" in ", stdout);
		put_place(freed);
		putchar('\n');
		print_stack("     Stack:", freed);
	} else if (has_text(finding, "kind", "use_after_free")) {
		puts("   The trace does not show who freed it");
	}
	if (!object)
		return;

	printf("   Object %" PRIu64 ": ", number_at(object, "number"));
	if (has_same_object(finding, earlier)) {
		puts("as above");
		return;
	}
	if (!taken && !member(object, "caller") && !member(object, "function"))
		fputs("the trace does not show where it came from", stdout);
	else
		put_source(object);
	/* Without a caller, the record is only of where the pointer was looked at. */
	if (taken && (member(object, "caller") || member(object, "function"))) {
		fputs(", in ", stdout);
		put_place(taken);
	}
	putchar('\n');
	print_stack("     Stack:", taken);
}

static void print_unseen(const json_object *finding)
{
	printf(" changed unseen%s\n", style(STYLE_PLAIN));
	fputs("   Noticed", stdout);
	if (member(finding, "copy"))
		printf(" in the copy of CPU %" PRIu64, number_at(finding, "copy"));
	if (member(finding, "time_ns"))
		printf(" at %s", show_timestamp(number_at(finding, "time_ns")).text);
	end_with_count(finding);

	puts("   The writer is unknown. It may be DMA, a write through another mapping,");
	puts(member(finding, "suggested_watch") ? "   or another CPU that wrote to this copy." :
	     member(finding, "object") ? "   or a CPU that did not yet watch the object." :
					 "   or a write while the watch was paused.");
	if (member(finding, "suggested_watch"))
		put_between("   To catch another CPU, watch ", text_at(finding, "suggested_watch"),
			    "\n");
}

static void print_access(const json_object *finding, const json_object *earlier)
{
	const bool has_changed = number_at(finding, "changed");
	const size_t open = count_at(finding, "open_calls");

	fputs(has_text(finding, "mode", "R") ? " read" :
	      has_changed ? " written" :
	      has_text(finding, "mode", "W") ? " written again" : " accessed", stdout);
	if (has_text(finding, "kind", "use_after_free"))
		fputs(" after the free", stdout);
	put_between(" by ", member(finding, "culprit") ? text_at(finding, "culprit") :
							 "an unknown function", "");
	if (member(finding, "through"))
		put_between(", through ", text_at(finding, "through"), "");
	printf("%s\n   In ", style(STYLE_PLAIN));
	put_place(finding);
	end_with_count(finding);

	if (!member(finding, "culprit") && count_at(finding, "stack") < 2)
		puts("   The hit has no stack; the watch's option 'stack' shows the caller");
	if (number_at(finding, "follows_unseen"))
		puts("   It came after the unseen change, and did not cause it");
	print_stack("   Stack:", finding);
	print_object(finding, earlier);
	if (open)
		print_list("   Open calls:", member(finding, "open_calls"),
			   excess(open, FRAMES_MAX), open, " >");
	if (member(finding, "calls_before"))
		print_list("   Calls before:", member(finding, "calls_before"), 0,
			   count_at(finding, "calls_before"), ",");
}

static void print_hit(const json_object *findings, size_t index)
{
	const json_object *finding = json_object_array_get_idx(findings, index);
	const json_object *earlier = index ? json_object_array_get_idx(findings, index - 1) : NULL;

	printf("\n%zu. %s", index + 1, style(STYLE_BOLD));
	put_between("", text_at(finding, "watch"), ": ");
	if (number_at(finding, "changed"))
		put_between("", text_at(finding, "old_text"), " -> ");
	put_between("", text_at(finding, "new_text"), ",");
	if (has_text(finding, "kind", "unseen")) {
		print_unseen(finding);
		print_object(finding, earlier);
	} else {
		print_access(finding, earlier);
	}
}

static void put_objects(FILE *out, const char *watch, const json_object *objects)
{
	static const char * const others[][2] = {
		{ "busy", "found it busy" }, { "skipped", "skipped" },
		{ "refused", "refused" }, { "missed", "missed" },
	};

	fprintf(out, "The watch on %s followed %" PRIu64 " object%s", watch,
		number_at(objects, "watched"), plural(number_at(objects, "watched")));
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		if (number_at(objects, others[i][0]))
			fprintf(out, "; %" PRIu64 " %s", number_at(objects, others[i][0]),
				others[i][1]);
	}
	fputc('\n', out);
}

static void put_watch(FILE *out, const json_object *row)
{
	char *watch __free(free) = escape_text(text_at(row, "watch"), true);
	char *copy __free(free) = escape_text(text_at(row, "watch_on_copy"), true);

	if (!number_at(row, "hits"))
		fprintf(out, "The trace has no hit on %s\n", watch);
	if (member(row, "objects"))
		put_objects(out, watch, member(row, "objects"));
	if (*copy && !number_at(row, "unseen"))
		fprintf(out,
			"Writes to another CPU's copy of %s are not seen; for those, watch %s\n",
			watch, copy);
}

/* Print what hits_describe_watches() and hits_describe_findings() have added to @result. */
void hits_print(const json_object *result)
{
	char *notes __free(free) = NULL;
	const uint64_t left_out = number_at(result, "hits_left_out");
	size_t size;
	FILE *out = must_have(open_memstream(&notes, &size));

	for (size_t i = 0; i < count_at(result, "hits"); i++)
		print_hit(member(result, "hits"), i);

	if (left_out)
		fprintf(out, "%" PRIu64 " more finding%s; see --limit\n", left_out,
			plural(left_out));
	for (size_t i = 0; i < count_at(result, "watches"); i++)
		put_watch(out, json_object_array_get_idx(member(result, "watches"), i));
	if (fclose(out))
		must_have(NULL);
	if (*notes)
		printf("\n%s", notes);
}
