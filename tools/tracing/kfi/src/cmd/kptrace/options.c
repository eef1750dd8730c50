// SPDX-License-Identifier: GPL-2.0
/* The command line of kptrace */
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "cmd/kptrace/options.h"
#include "util/text.h"

#define DEFAULT_BUFFER_KB	4096
#define STACK_DEPTH_MAX		64

/* What getopt_long() calls a word that is no option */
#define OPERAND			1
/* An option with no letter */
#define RETURNS			256

static const char help[] =
	"usage: kptrace [OPTION...] [[--] COMMAND [ARG...]]\n"
	"       kptrace [OPTION...] --attach PID SYMBOL... [-- COMMAND [ARG...]]\n"
	"       kptrace report [OPTION...] [FILE]\n"
	"\n"
	"Record interrupts, context switches, system calls and points of your own on one\n"
	"timeline, until Ctrl-C or until COMMAND ends.\n"
	"\n"
	"  -x, --config FILE       the points to trace (default " KPTRACE_CONF ")\n"
	"  -o, --output FILE       the trace to write (default trace.dat)\n"
	"  -a, --attach PID        also trace each SYMBOL in this process, until it exits\n"
	"      --returns           log their returns too; that can crash the process\n"
	"  -b, --buffer-size SIZE  for each CPU, in KiB or with K, M or G (default 4M)\n"
	"  -d, --stack-depth N     frames in the call stack of a \"yes\" point, 1 to 64\n"
	"  -f, --flight-recorder   keep only the newest records, in memory, until the end\n"
	"  -l, --list              show the points and their states, and record nothing\n"
	"  -h, --help              show this\n"
	"  -V, --version           show the version\n"
	"\n"
	"Examples:\n"
	"  kptrace                             the whole system, until Ctrl-C\n"
	"  kptrace -o ls.dat -- ls /           while a command runs\n"
	"  kptrace --attach 812 malloc free    with two functions of process 812\n"
	"  kptrace -f -b 16M -x stopon.conf    what led up to a stopon point\n"
	"  kptrace --list | grep missing       the points that this kernel lacks\n"
	"\n"
	"Read the trace with \"kptrace report\", \"trace-cmd report\" or KernelShark.\n"
	"Exit status: 0 done, 1 failed, 2 wrong usage.\n";

static const struct option long_options[] = {
	{ "attach", required_argument, NULL, 'a' },
	{ "buffer-size", required_argument, NULL, 'b' },
	{ "config", required_argument, NULL, 'x' },
	{ "flight-recorder", no_argument, NULL, 'f' },
	{ "help", no_argument, NULL, 'h' },
	{ "list", no_argument, NULL, 'l' },
	{ "output", required_argument, NULL, 'o' },
	{ "returns", no_argument, NULL, RETURNS },
	{ "stack-depth", required_argument, NULL, 'd' },
	{ "version", no_argument, NULL, 'V' },
	{}
};

void kptrace_show_help(void)
{
	fputs(help, stdout);
}

/* @word is the argument that the option is in. Returns NULL, or what is wrong. */
static char *take_option(struct kptrace_options *options, int option, const char *word)
{
	uint64_t number;

	switch (option) {
	case 'a':
		if (options->pid)
			return format("--attach takes only one process");
		if (!parse_number(optarg, 1, INT_MAX, &number))
			return format("--attach takes a process id, not '%s'", optarg);
		options->pid = (pid_t)number;
		words_add(&options->request.pids, optarg);
		return NULL;
	case 'b':
		if (!parse_size_kb(optarg, &options->request.buffer_kb))
			return format("--buffer-size takes a size such as 512K or 16M, not '%s'",
				      optarg);
		return NULL;
	case 'd':
		if (!parse_number(optarg, 1, STACK_DEPTH_MAX, &number))
			return format("--stack-depth takes 1 to %d, not '%s'", STACK_DEPTH_MAX,
				      optarg);
		options->stack_depth = number;
		return NULL;
	case 'f':
		options->request.flight_recorder = true;
		return NULL;
	case 'h':
		options->action = KPTRACE_HELP;
		return NULL;
	case 'l':
		options->request.dry_run = true;
		return NULL;
	case 'o':
		options->request.output = optarg;
		return *optarg ? NULL : format("--output takes the name of a file");
	case RETURNS:
		options->request.returns = true;
		return NULL;
	case 'V':
		options->action = KPTRACE_VERSION;
		return NULL;
	case 'x':
		options->request.kptrace.config = optarg;
		return *optarg ? NULL : format("--config takes the name of a file");
	case OPERAND:
		options->symbols = grow_array(options->symbols, options->symbol_count,
					      sizeof(*options->symbols));
		options->symbols[options->symbol_count++] = optarg;
		return NULL;
	case ':':
		return format("%s needs a value", word);
	default:
		return format("unknown option '%s'", word);
	}
}

static char *check_combination(const struct kptrace_options *options)
{
	if (options->pid && !options->symbol_count)
		return format("--attach needs at least one symbol after the process id");
	if (options->request.dry_run && options->request.command)
		return format("--list runs no command");
	return NULL;
}

/* Returns NULL, or a message to free. */
char *kptrace_parse_options(int argc, char **argv, struct kptrace_options *options)
{
	*options = (struct kptrace_options){
		.request = {
			.front = FRONT_KPTRACE,
			.kptrace.on = true,
			.kptrace_defaults = true,
			.all_tasks = true,
			.output = "trace.dat",
			.buffer_kb = DEFAULT_BUFFER_KB,
		},
	};

	/* "-" keeps the words in their order, and ":" leaves the messages to us. */
	for (optind = 0; ;) {
		int at = optind ?: 1;
		int option = getopt_long(argc, argv, "-:a:b:d:fhlo:Vx:", long_options, NULL);
		char *error;

		if (option < 0)
			break;
		/* After --attach a word is a symbol. Otherwise the command begins. */
		if (option == OPERAND && !options->pid) {
			if (!strcmp(optarg, "report"))
				return format("'report' is reserved; put -- before a program");
			optind = at;
			break;
		}

		error = take_option(options, option, argv[at]);
		if (error || options->action == KPTRACE_HELP || options->action == KPTRACE_VERSION)
			return error;
	}

	if (optind < argc)
		options->request.command = argv + optind;
	return check_combination(options);
}
