// SPDX-License-Identifier: GPL-2.0
/* kfi errors: where each error began */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "write/write.h"

/* What JSON calls each fate, and how text puts it */
static const char * const fates[][2] = {
	[FATE_PROBE]	= { "probe", "failed a probe" },
	[FATE_INITCALL]	= { "initcall", "failed an initcall" },
	[FATE_USER]	= { "user", "reached user space" },
	[FATE_UNKNOWN]	= { "unknown", "left the traced calls" },
	[FATE_HANDLED]	= { "handled", "was handled" },
};

enum link_kind { LINK_TRANSLATED, LINK_GIVEN, LINK_PRECEDED, LINKS };

/* How an earlier failure may have led to an origin: its key in JSON, and the text around it */
static const char * const links[LINKS][3] = {
	[LINK_TRANSLATED] = { "translated_from", "turned from", "" },
	[LINK_GIVEN]	  = { "maybe_given", "after", ", which it may have been given" },
	[LINK_PRECEDED]	  = { "preceded_by", "after", ", which it may have handled" },
};

#define EPROBE_DEFER	517

/**
 * struct errors - the options and the state of the command
 * @io: the input and the output
 * @selection: the tasks
 * @wanted: the errnos of --error, each with any value; empty for all
 * @with_handled: also list the errors that were handled
 * @limit: the most groups to list; 0 is all
 * @trace: the input
 * @handled: the number of handled errors that are not listed
 * @beyond_limit: the number of groups that @limit leaves out
 * @has_unchecked: a listed path has a function whose type is not known
 */
struct errors {
	struct io_options	io;
	struct selection	selection;
	struct map		wanted;
	bool			with_handled;
	uint64_t		limit;
	struct trace		*trace;
	uint64_t		handled;
	uint64_t		beyond_limit;
	bool			has_unchecked;
};

static const char *take_wanted(void *target, const char *value)
{
	char *items __free(free) = format("%s", value);

	for (char *rest = items, *item; (item = strsep(&rest, ","));) {
		if (!parse_error(item))
			return "errors such as EINVAL or 22";
		map_put(target, parse_error(item), 0, target);
	}
	return NULL;
}

static void read_options(struct errors *errors, int argc, char **argv)
{
	const struct option_row options[] = {
		INPUT_OPTION(&errors->io),
		OUTPUT_OPTION(&errors->io),
		INSTANCE_OPTION(&errors->io),
		JSON_OPTION(&errors->io),
		VMLINUX_OPTION(&errors->io),
		{ 'n', "limit", "N", take_number, &errors->limit, "only the first N paths" },
		OPTION_HEADING("Which errors"),
		{ 'a', "handled", NULL, take_flag, &errors->with_handled,
		  "also those that the kernel has dealt with" },
		{ 'e', "error", "ERROR,...", take_wanted, &errors->wanted, "only these" },
		{ 't', "task", "GLOB", take_word, &errors->selection.tasks,
		  "of tasks with this name or pid" },
		{ 'p', "pid", "LIST", take_ranges, &errors->selection.pids, "of these threads" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi errors [OPTION...] [FILE]",
		.about = "Follow each error down to the function in which it first appeared.\n"
			 "The trace is from \"kfi record --failed\", or has results otherwise.",
		.options = options,
		.examples = "  kfi errors                      the errors that were not handled\n"
			    "  kfi errors --handled -e ENOMEM  every allocation that failed\n"
			    "  kfi errors -k vmlinux boot.dat  with the types of that kernel\n",
	};

	take_input_operand(&errors->io, parse_options(&usage, argc, argv));
}

static enum link_kind link_of(const struct failure *origin)
{
	if (failure_is_translation(origin))
		return LINK_TRANSLATED;
	return origin->may_be_given ? LINK_GIVEN : LINK_PRECEDED;
}

/* Add the path that begins at @failure to @object, and any failure that came before it. */
static void describe_path(struct errors *errors, json_object *object, const struct failure *failure)
{
	while (failure) {
		const struct failure *origin = failure_origin(failure);
		json_object *path, *calls;

		add_text(object, "error", show_error(failure->node.values.error).text);
		add_number(object, "errno", failure->node.values.error);
		add_text(object, "origin", origin->node.func->name);
		path = add_array(object, "path");
		calls = add_array(object, "calls");
		for (; failure; failure = failure->cause) {
			char *args __free(free) = call_args_text(errors->trace, &failure->node);
			json_object *call = add_object(calls, NULL);

			add_text(path, NULL, failure->node.func->name);
			add_func(call, failure->node.func);
			add_text(call, "args", failure->node.flags & CALL_ARGS ? args : NULL);
			add_flag(call, "origin", failure == origin);
			add_flag(call, "unchecked", !failure->node.values.type);
			add_flag(call, "doubtful", failure->is_doubtful);
			errors->has_unchecked |= !failure->node.values.type;
		}

		failure = origin->earlier;
		if (failure)
			object = add_object(object, links[link_of(origin)][0]);
	}
}

static void describe(struct errors *errors, const struct failures *failures, json_object *array)
{
	for (size_t i = 0; i < failures->count; i++) {
		const struct failure_group *group = failures->groups[i];
		json_object *object;

		if (errors->wanted.count &&
		    !map_get(&errors->wanted, group->first->node.values.error, 0))
			continue;
		if (group->fate == FATE_HANDLED && !errors->with_handled) {
			errors->handled += group->count;
			continue;
		}
		if (errors->limit && json_object_array_length(array) == errors->limit) {
			errors->beyond_limit++;
			continue;
		}

		object = add_object(array, NULL);
		add_number(object, "count", group->count);
		add_text(object, "fate", fates[group->fate][0]);
		add_task(object, &group->task);
		if (!trace_facts(errors->trace)->untimed)
			add_number(object, "first_ns", group->first->node.start);
		describe_path(errors, object, group->first);
	}
}

static bool is_set(const json_object *object, const char *key)
{
	return json_object_get_boolean(member(object, key));
}

static void print_note(const char *text)
{
	printf("  %s(%s)%s", style(STYLE_FAINT), text, style(STYLE_PLAIN));
}

/* Returns the level after the last call. */
static int print_calls(const json_object *path, int level)
{
	const json_object *calls = member(path, "calls");

	for (size_t i = 0; i < json_object_array_length(calls); i++, level++) {
		const json_object *call = json_object_array_get_idx(calls, i);

		printf("%*s%s", 2 * level, "",
		       style(is_set(call, "origin") ? STYLE_BOLD : STYLE_PLAIN));
		put_text(text_at(call, "name"));
		fputs(style(STYLE_PLAIN), stdout);
		if (member(call, "args")) {
			putchar('(');
			put_text(text_at(call, "args"));
			putchar(')');
		}
		fputs(is_set(call, "unchecked") ? " ?" : "", stdout);
		if (is_set(call, "origin"))
			printf("  <- %s begins here", text_at(path, "error"));
		if (is_set(call, "doubtful"))
			print_note("or here, but the value was in a register already");
		putchar('\n');
	}
	return level;
}

static const char *fate_in_words(const json_object *error)
{
	size_t fate = 0;

	while (strcmp(fates[fate][0], text_at(error, "fate")) != 0)
		fate++;
	if (fate == FATE_PROBE && number_at(error, "errno") == EPROBE_DEFER)
		return "deferred a probe";
	return fates[fate][1];
}

static void print_error(const json_object *error)
{
	const uint64_t count = number_at(error, "count");
	const json_object *path = error;

	printf("\n%s%s from ", style(STYLE_BOLD), text_at(error, "error"));
	put_text(text_at(error, "origin"));
	printf("%s %s %" PRIu64 " time%s, %sin ", style(STYLE_PLAIN), fate_in_words(error), count,
	       plural(count), count > 1 ? "first " : "");
	put_text(text_at(error, "task"));
	printf("-%s\n", text_at(error, "pid"));

	for (int level = print_calls(path, 1); ; level = print_calls(path, level)) {
		size_t kind = 0;

		while (kind < LINKS && !member(path, links[kind][0]))
			kind++;
		if (kind == LINKS)
			return;
		path = member(path, links[kind][0]);
		printf("%*s%s %s%s:\n", 2 * level, "", links[kind][1], text_at(path, "error"),
		       links[kind][2]);
	}
}

static void print_errors(const struct errors *errors, const json_object *array)
{
	const size_t count = json_object_array_length(array);

	trace_print_summary(errors->trace);
	for (size_t i = 0; i < count; i++)
		print_error(json_object_array_get_idx(array, i));
	if (!count)
		printf("\nNo %serror %s.\n", errors->wanted.count ? "such " : "",
		       errors->handled ? "reached user space, or failed an initcall or a probe" :
					 "was returned");

	if (errors->beyond_limit || errors->handled || errors->has_unchecked)
		putchar('\n');
	if (errors->beyond_limit)
		printf("--limit has left out %" PRIu64 " more.\n", errors->beyond_limit);
	if (errors->handled)
		printf("The kernel handled %" PRIu64 " other error%s; --handled lists %s.\n",
		       errors->handled, plural(errors->handled),
		       errors->handled == 1 ? "it" : "them");
	if (errors->has_unchecked)
		puts("? The function's type is unknown, so this may be no error; see --vmlinux.");
}

int errors_main(int argc, char **argv)
{
	struct json_object *result __free(json) = new_result();
	struct errors errors = {};
	const struct trace_facts *facts;
	struct failures failures;

	read_options(&errors, argc, argv);
	errors.trace = trace_open(&errors.io);
	facts = trace_facts(errors.trace);
	failures = failures_find(errors.trace, &errors.selection);
	if (!facts->results)
		die("%s has no results of calls; record with --failed, or \"filter failed\"",
		    facts->path);
	if (facts->calls)
		selection_check(&errors.selection, errors.trace);

	trace_describe(errors.trace, result);
	describe(&errors, &failures, add_array(result, "errors"));
	add_number(result, "handled_not_listed", errors.handled);
	redirect_output(errors.io.output);
	if (errors.io.json)
		print_json(result);
	else
		print_errors(&errors, member(result, "errors"));

	failures_free(&failures);
	selection_free(&errors.selection);
	map_free(&errors.wanted, NULL);
	free(errors.io.debug_files.list);
	trace_close(errors.trace);
	return EXIT_SUCCESS;
}
