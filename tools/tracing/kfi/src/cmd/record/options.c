// SPDX-License-Identifier: GPL-2.0
/* The command line of kfi record */
#include <string.h>

#include "cmd/record/record.h"
#include "record/save/save.h"

/* The targets of options that stand for statements. The _SEEN forms also set a flag in "seen". */
#define STATEMENT(...)		(&(struct statement){ __VA_ARGS__ })
#define KFI(before, after)	STATEMENT(&given.kfi.statements, before, after, NULL)
#define KFI_SEEN(before, flag)	STATEMENT(&given.kfi.statements, before, "", flag)
#define KPTRACE(before, after)	STATEMENT(&given.kptrace.statements, before, after, NULL)
#define POINT(verb, after)	KPTRACE("set " OPTIONS_SET " on " verb, after)
#define POINT_SEEN(verb, flag) \
	STATEMENT(&given.kptrace.statements, "set " OPTIONS_SET " on " verb, " no", flag)

static struct record_request given;

/* The options that matter in combination with others */
static struct seen {
	bool min, no_ints, only_ints, prune, stopon, starton, values;
} seen;

/* These points become statements at the end, when it is known whether --returns was given. */
static struct words tracepoints, backtraces;

static const char *take_point(void *target, const char *value)
{
	char *text __free(free) = NULL;

	/* Check the name now, and drop the statement. */
	return state_name(STATEMENT(&text, "", "", NULL), value) ?: take_word(target, value);
}

/* In ftrace's own files, a blank would start another name and "!" would remove one. */
static const char *take_pattern(void *target, const char *value)
{
	if (!*value || value[strcspn(value, " \t\n\v\f\r!")])
		return "names or globs, with commas between them";
	return take_word(target, value);
}

static const struct option_row rows[] = {
	OPTION_HEADING("Which tasks (default: COMMAND, its threads and its children)"),
	{ 'a', "all", NULL, take_flag, &given.all_tasks, "the whole system" },
	{ 'p', "pid", "PID", take_pid, &given, "this process, until it exits" },

	OPTION_HEADING("Which calls (the kfi tracer)"),
	{ 'm', "min", "TIME", state_time, KFI_SEEN("filter mintime", &seen.min),
	  "those that took this long" },
	{ 0, "max", "TIME", state_time, KFI("filter maxtime", ""), "those that took no longer" },
	{ 'F', "func", "FUNC,...", state_names, KFI("filter funclist", " fend"),
	  "of these functions; no other is hooked" },
	{ 'u', "under", "FUNC,...", state_names, KFI("filter under", " fend"),
	  "of these functions and all that they call" },
	{ 'N', "notrace", "FUNC,...", take_pattern, &given.notrace, "not of these functions" },
	{ 'd', "depth", "N", state_number, KFI("filter depth", ""), "the outermost N levels" },
	{ 0, "uid", "USER", state_user, KFI("filter uid", ""), "by this user's tasks" },
	{ 0, "no-ints", NULL, state_nothing, KFI_SEEN("filter noints", &seen.no_ints),
	  "outside interrupts" },
	{ 0, "only-ints", NULL, state_nothing, KFI_SEEN("filter onlyints", &seen.only_ints),
	  "inside interrupts" },
	{ 0, "prune", NULL, state_nothing, KFI_SEEN("prune", &seen.prune),
	  "unhook hot functions that stay far under --min" },
	{ 0, "no-dropped", NULL, take_flag, &given.no_dropped,
	  "do not count those under --min; times stay uncorrected" },
	{ 'c', "config", "FILE", take_text, &given.kfi.config,
	  "a kfi config for options to amend" },
	{ 0, "calls", NULL, take_flag, &given.kfi.on, "all of them, beside watches or points" },

	OPTION_HEADING("Results and arguments"),
	{ 0, "result", NULL, state_nothing, KFI_SEEN("option result", &seen.values),
	  "record what each call returns" },
	{ 0, "args", NULL, state_nothing, KFI_SEEN("option args", &seen.values),
	  "record its arguments" },
	{ 0, "failed", "[=ERROR,...]", take_errors, &given.errors,
	  "only the calls that fail, or fail with these" },
	{ 0, "arg", "FUNC:N=VALUE", state_arg_test, KFI_SEEN("filter arg", &seen.values),
	  "only where argument N passes; also != < > &" },

	OPTION_HEADING("When"),
	{ 0, "start-entry", "FUNC", state_name, KFI("trigger start entry", ""),
	  "start when FUNC is entered" },
	{ 0, "start-exit", "FUNC", state_name, KFI("trigger start exit", ""),
	  "start when it returns" },
	{ 0, "start-time", "[+]TIME", state_moment, KFI("trigger start time", ""),
	  "start this long after the boot, or from now" },
	{ 0, "stop-entry", "FUNC", state_name, KFI("trigger stop entry", ""),
	  "stop when FUNC is entered" },
	{ 0, "stop-exit", "FUNC", state_name, KFI("trigger stop exit", ""),
	  "stop when it returns" },
	{ 0, "stop-slow", "FUNC:TIME", state_name_and_time, KFI("trigger stop slow", ""),
	  "stop when a call of it took longer" },
	{ 0, "stop-failed", "FUNC", state_name, KFI_SEEN("trigger stop failed", &seen.values),
	  "stop when a call of it fails" },
	{ 0, "stop-time", "TIME", state_time, KFI("trigger stop time", ""),
	  "stop this long after the start" },
	{ 0, "stop-full", NULL, state_nothing, KFI("trigger stop full", ""),
	  "stop when the buffer is full" },
	{ 0, "logentries", "N", state_number, KFI("logentries", ""), "stop after N calls" },
	{ 0, "autorepeat", NULL, state_nothing, KFI("autorepeat", ""),
	  "after each stop, wait for the start again" },

	OPTION_HEADING("Variables and objects (ksym_tracer; in all tasks, unless --pid is given)"),
	{ 'w', "watch", "WATCH", take_word, &given.watches,
	  "a name, a C expression or a whole request" },

	OPTION_HEADING("Points (kptrace)"),
	{ 's', "set", "SET,...", state_sets, KPTRACE("set", " on tracepoint * no"),
	  "a predefined set, such as syscalls" },
	{ 't', "tracepoint", "POINT", take_point, &tracepoints,
	  "a function or a predefined point" },
	{ 0, "backtrace", "POINT", take_point, &backtraces, "the same, with its call stack" },
	{ 0, "returns", NULL, take_flag, &given.returns,
	  "log returns in programs too; that can crash them" },
	{ 0, "stack-depth", "N", state_number, KPTRACE("stackdepth", ""), "frames in that stack" },
	{ 0, "stopon", "POINT", state_name, POINT_SEEN("stopon", &seen.stopon),
	  "stop logging at this point" },
	{ 0, "starton", "POINT", state_name, POINT_SEEN("starton", &seen.starton),
	  "log again from this one" },
	{ 0, "peg", "NAME=POINT", state_peg, POINT("peg", ""), "a time peg" },
	{ 0, "peg-return", "NAME=POINT", state_peg, POINT("peg", " return"), "one at the return" },
	{ 'x', "points", "FILE", take_text, &given.kptrace.config,
	  "a kptrace config for options to amend" },
	{ 0, "kptrace", NULL, take_flag, &given.kptrace_defaults,
	  "the same with " SYSCONFDIR "/kptrace.conf" },

	OPTION_HEADING("The trace"),
	{ 'e', "event", "EVENT,...", take_pattern, &given.events, "add these trace events" },
	{ 0, "no-sched", NULL, take_flag, &given.no_sched, "leave out switches and wake-ups" },
	{ 'o', "output", "FILE", take_text, &given.output, "write this, not " DEFAULT_TRACE },
	{ 'k', "vmlinux", "FILE", take_word, &given.debug_files,
	  "a kernel or module with the types of watches and values" },
	{ 'b', "buffer-size", "SIZE", take_size_kb, &given.buffer_kb,
	  "for each CPU, in KiB or with K, M or G" },
	{ 'f', "flight-recorder", NULL, take_flag, &given.flight_recorder,
	  "keep only the newest records, until the end" },
	{ 'n', "dry-run", NULL, take_flag, &given.dry_run, "only list what would be hooked" },
	{}
};

static const struct usage usage = {
	.synopsis = "kfi record [OPTION...] [[--] COMMAND [ARG...]]",
	.about = "Record kernel calls, accesses to variables and system events on one timeline,\n"
		 "while COMMAND runs; with none, until Ctrl-C or a stop trigger.\n"
		 "TIME is as in 100us or 1.5s. FUNC is a name, MODULE:NAME or a glob.",
	.options = rows,
	.examples =
		"  kfi record --min 100us -- find /proc      the slow calls of a command\n"
		"  kfi record --under vfs_read -- cat FILE   all that its reads do\n"
		"  kfi record -a --min 1ms -- sleep 10       the whole system, for 10 s\n"
		"  kfi record -a --min 1ms --prune           the same for hours, at little cost\n"
		"  kfi record -f --min 100us --stop-slow sys_fsync:100ms\n"
		"                                            what led up to a slow fsync\n"
		"  kfi record --failed -- mount /mnt         where its errors come from\n"
		"  kfi record --watch max_threads            who writes to a variable\n"
		"  kfi record --watch 'f(result)->len'       or to the object that f() returns\n"
		"  kfi record --min 1ms --set syscalls -p 812\n"
		"                                            calls and system calls of a process\n"
		"  kfi record --dry-run --func 'vfs_*'       what a glob stands for\n",
	.runs_command = true,
	.uses = &given.options,
};

static void check_combination(void)
{
	if (given.all_tasks && given.pid_count)
		usage_error("--all and --pid contradict each other");
	if (seen.no_ints && seen.only_ints)
		usage_error("--no-ints and --only-ints contradict each other");
	if (seen.prune && !seen.min && !given.kfi.config)
		usage_error("--prune needs --min: with every call kept, none can be pruned");
	if (given.debug_files.count && !given.watches.count && !seen.values && !given.kfi.config &&
	    !given.kptrace.on)
		usage_error("--vmlinux is of use only with watches, points, results or arguments");
}

static void state_points(struct words *points, bool stack)
{
	for (size_t i = 0; i < points->count; i++) {
		char *after __free(free) = NULL;
		const char *point = points->list[i], *mode = stack ? "yes" : "no";

		after = format(" %s", *point == '/' ? program_point_mode(&given, stack) : mode);
		state_name(POINT("tracepoint", after), point);
	}
	free(points->list);
	*points = (struct words){};
}

/* This exits after --help, --version and wrong usage. */
void record_parse_options(int argc, char **argv, struct record_request *request)
{
	char **operands;

	seen = (struct seen){};
	given = (struct record_request){
		.front = FRONT_RECORD, .output = DEFAULT_TRACE, .suggests_reader = true,
	};
	operands = parse_options(&usage, argc, argv);
	given.command = *operands ? operands : NULL;
	state_points(&tracepoints, false);
	state_points(&backtraces, true);
	if (given.errors)
		state_nothing(STATEMENT(&given.kfi.statements, "filter failed", given.errors,
					&seen.values), NULL);

	given.kptrace.on = given.kptrace_defaults || given.kptrace.config ||
			   given.kptrace.statements;
	given.kfi.on |= given.kfi.config || given.kfi.statements || given.notrace.count ||
			(!given.kptrace.on && !given.watches.count);
	check_combination();

	/* Hits are recorded in all tasks. If there is nothing else, so are their names. */
	given.all_tasks |= !given.kfi.on && !given.kptrace.on && !given.events.count &&
			   !given.pid_count;

	/* Without a starton point, logging never resumes, so a stopon point ends the recording. */
	if (seen.stopon && !seen.starton)
		state_nothing(KPTRACE("freeze", ""), NULL);
	*request = given;
}
