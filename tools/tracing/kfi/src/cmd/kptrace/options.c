// SPDX-License-Identifier: GPL-2.0
/* The command line of kptrace */
#include <string.h>

#include "cmd/kptrace/kptrace.h"
#include "record/backends/backends.h"

#define DEFAULT_BUFFER_KB	4096
#define STACK_DEPTH_MAX		64

static struct kptrace_options given;

static const char *take_attach(void *target, const char *value)
{
	if (given.request.pid_count)
		usage_error("--attach takes only one process");
	return take_pid(target, value);
}

static const char *take_stack_depth(void *target, const char *value)
{
	return parse_number(value, 1, STACK_DEPTH_MAX, target) ? NULL : "1 to 64";
}

static const struct option_row rows[] = {
	{ 'x', "config", "FILE", take_text, &given.request.kptrace.config,
	  "the points to trace (default " KPTRACE_CONF ")" },
	{ 'o', "output", "FILE", take_text, &given.request.output,
	  "the trace to write (default " DEFAULT_TRACE ")" },
	{ 'a', "attach", "PID", take_attach, &given.request,
	  "also trace each SYMBOL in it, until it exits" },
	{ 0, "returns", NULL, take_flag, &given.request.returns,
	  "log their returns too; that can crash the process" },
	{ 'b', "buffer-size", "SIZE", take_size_kb, &given.request.buffer_kb,
	  "for each CPU, in KiB or with K, M or G (default 4M)" },
	{ 'd', "stack-depth", "N", take_stack_depth, &given.stack_depth,
	  "frames in the call stack of a \"yes\" point, 1 to 64" },
	{ 'f', "flight-recorder", NULL, take_flag, &given.request.flight_recorder,
	  "keep only the newest records, until the end" },
	{ 'l', "list", NULL, take_flag, &given.request.dry_run,
	  "show the points and their states, and record nothing" },
	{}
};

static const struct usage usage = {
	.synopsis = "kptrace [OPTION...] [[--] COMMAND [ARG...]]\n"
		    "kptrace [OPTION...] --attach PID SYMBOL... [-- COMMAND [ARG...]]\n"
		    "kptrace report [OPTION...] [FILE]",
	.about = "Record interrupts, context switches, system calls and points of your own on one\n"
		 "timeline, until Ctrl-C or until COMMAND ends.\n"
		 "Read the trace with \"kptrace report\", \"trace-cmd report\" or KernelShark.",
	.options = rows,
	.examples =
		"  kptrace                             the whole system, until Ctrl-C\n"
		"  kptrace -o ls.dat -- ls /           while a command runs\n"
		"  kptrace --attach 812 malloc free    with two functions of process 812\n"
		"  kptrace -f -b 16M -x stopon.conf    what led up to a stopon point\n"
		"  kptrace --list | grep missing       the points that this kernel lacks\n",
	.runs_command = true,
};

/* Whether the word before @operand is the "--" that ends the options, and not a file's name */
static bool follows_dashes(char **operand)
{
	return !strcmp(operand[-1], "--") && operand[-1] != given.request.output &&
	       operand[-1] != given.request.kptrace.config;
}

/* This exits after --help, --version and wrong usage. */
void kptrace_parse_options(int argc, char **argv, struct kptrace_options *options)
{
	char **operands;

	given = (struct kptrace_options){
		.request = {
			.front = FRONT_KPTRACE,
			.kptrace.on = true,
			.kptrace_defaults = true,
			.all_tasks = true,
			.output = DEFAULT_TRACE,
			.buffer_kb = DEFAULT_BUFFER_KB,
			.ignores_freeze = true,
			.dry_run_file = KPTRACE_POINTS,
		},
	};

	/*
	 * After --attach, each operand before "--" is a symbol, and more options may
	 * follow it. Parsing resumes there, with the symbol in the place of argv[0].
	 */
	operands = parse_options(&usage, argc, argv);
	while (given.request.pid_count && *operands && !follows_dashes(operands)) {
		words_add(&given.symbols, *operands);
		operands = parse_options(&usage, argc - (int)(operands - argv), operands);
	}
	given.request.command = *operands ? operands : NULL;

	if (*operands && !strcmp(*operands, "report") && !follows_dashes(operands))
		usage_error("'report' is reserved; put -- before a program");
	if (given.request.pid_count && !given.symbols.count)
		usage_error("--attach needs at least one symbol after the process id");
	if (given.request.dry_run && given.request.command)
		usage_error("--list runs no command");
	*options = given;
}
