// SPDX-License-Identifier: GPL-2.0
/* kfi watch: translate a C expression into a request for ksym_trace_filter */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "record/backends/backends.h"
#include "record/watch/watch.h"

static struct debug_search search;

static const struct option_row rows[] = {
	{ 'k', "vmlinux", "FILE", take_word, &search.files,
	  "a kernel or a module with DWARF or BTF; may be repeated" },
	{ 's', "set", NULL, take_flag, &search.for_here, "also set the watch, in this kernel" },
	{}
};

static const struct usage usage = {
	.synopsis = "kfi watch [OPTION...] [MODULE:]EXPRESSION[:MODE] [WATCH-OPTION...]",
	.about = "Print the request for ksym_trace_filter that watches a variable, a member or an\n"
		 "element, also behind a pointer, FUNC(argN) or FUNC(result).\n"
		 "MODE is -w- (the default), rw-, r--, or --- to remove the watch.\n"
		 "The watch options are stack, changed, stop, count, if TEST VALUE, limit N and\n"
		 "rate N; for an object, nth N, when ->MEMBER TEST VALUE, when argN TEST VALUE,\n"
		 "until FUNC(argN) and freed.",
	.options = rows,
	.examples =
		"  kfi watch init_task.se.vruntime           with this kernel's DWARF\n"
		"  kfi watch -k build/vmlinux 'table[3].len' for another machine\n"
		"  kfi watch 'sock_alloc(result)->state'     in the object that a function makes\n"
		"  kfi watch '(struct task_struct)init_task.se.vruntime'\n"
		"                                            with only BTF\n"
		"  kfi watch --set drv:dev.state if '>' 3 stack\n"
		"                                            set it, on a module's variable\n"
		"  kfi watch --set drv:dev.state:---         remove it again\n",
};

/* Put a blank before each word such as "-1" or "->member", which is not an option. */
static void shield_operands(int argc, char **argv, struct words *shielded)
{
	for (int i = 1; i < argc; i++) {
		if (*argv[i] == '-' && (argv[i][1] == '>' || isdigit((unsigned char)argv[i][1]))) {
			argv[i] = format(" %s", argv[i]);
			words_add(shielded, argv[i]);
		}
	}
}

static void cleanup_words(struct words *words)
{
	for (size_t i = 0; i < words->count; i++)
		free((char *)words->list[i]);
	free(words->list);
}

static char *join(char **words)
{
	char *text = format("%s", *words);

	while (*++words) {
		char *earlier __free(free) = text;

		text = format("%s %s", earlier, *words + strspn(*words, " "));
	}
	return text;
}

/* Whether the top level records the hits of its watches */
static bool is_recording(void)
{
	return tracing_is(NULL, "current_tracer", "ksym_tracer") ||
	       !tracing_is(NULL, "events/ksym/access/enable", "0");
}

/* The kernel identifies a watch by its address, so a request may replace an existing watch. */
static void set_watch(const char *requests)
{
	char *before __free(free) = tracing_read(NULL, WATCH_FILTER);
	char *lines __free(free) = NULL;
	char *after __free(free) = NULL;

	ksym_add_watches(NULL, requests);
	after = tracing_read(NULL, WATCH_FILTER);
	lines = format("\n%s", after);

	for (char *rest = before, *old; (old = strsep(&rest, "\n")) && *old;) {
		char *line __free(free) = format("\n%s\n", old);

		if (!strstr(lines, line) && !strstr(requests, ":---"))
			say("this replaces the watch %s", old);
	}
	if (*after && !is_recording())
		say("to record the hits, write ksym_tracer to %s/current_tracer",
		    tracefs_tracing_dir());
}

int watch_main(int argc, char **argv)
{
	char *requests __free(free) = NULL;
	char *text __free(free) = NULL;
	struct words shielded __free(words) = {};
	struct watch watch __free(watch) = {};
	char **operands, *error;

	shield_operands(argc, argv, &shielded);
	operands = parse_options(&usage, argc, argv);
	if (!*operands)
		usage_error("which variable?");
	if (search.for_here)
		ksym_require();

	text = join(operands);
	error = watch_translate(text, &search, true, &watch);
	if (error)
		die("%s", error);

	requests = watch_lines(&watch);
	if (search.for_here)
		set_watch(requests);
	fputs(requests, stdout);
	return EXIT_SUCCESS;
}
