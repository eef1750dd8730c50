// SPDX-License-Identifier: GPL-2.0
/*
 * The kfi program: runs the command that its name or its first argument selects.
 *
 * A trace flows from read/ through analysis/ to write/, and a command in cmd/ puts
 * those together. To add a command, declare its function in commands.h and add a
 * row to the table here.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "util/util.h"

/**
 * struct command - a subcommand
 * @name: as in "kfi NAME"
 * @link: the name of a symbolic link to the program that runs this command, or NULL
 * @summary: one line for --help
 * @run: the command's function, which returns the exit status
 */
struct command {
	const char	*name;
	const char	*link;
	const char	*summary;
	int		(*run)(int argc, char **argv);
};

/* The Makefile reads the names of the links from this table, so keep each row on one line. */
static const struct command commands[] = {
	{ "record", NULL, "Record a command, or the whole system", record_main },
	{ "report", NULL, "Show the time of each function", report_main },
	{ "tree", "kt", "Show the calls as a tree", tree_main },
	{ "why", NULL, "Follow the slowest calls down to where their time went", why_main },
	{ "errors", NULL, "Follow each error down to where it began", errors_main },
	{ "diff", NULL, "Show what got slower or faster between two traces", diff_main },
	{ "flame", NULL, "Draw a flame graph", flame_main },
	{ "boot", NULL, "Chart a boot, and say where it went", boot_main },
	{ "export", NULL, "Write a trace in the format of another tool", export_main },
	{ "view", NULL, "Open a trace in KernelShark, with calls as spans", view_main },
	{ "kd", "kd", "Report with the flags and columns of the original kd", kd_main },
	{ "resolve", "kfiresolve", "Put names to the addresses of a trace", resolve_main },
	{ "watch", NULL, "Turn a C expression into a watch", watch_main },
	{ "new", NULL, "Load the config of a run", new_main },
	{ "prime", NULL, "Have the run wait for its start trigger", prime_main },
	{ "start", NULL, "Start the run now", start_main },
	{ "stop", NULL, "Stop the run", stop_main },
	{ "status", NULL, "Show the state of the run", status_main },
	{ "read", NULL, "Save the log of a run, or of the boot", read_main },
	{ "recover", NULL, "Finish the trace of a recorder that was killed", recover_main },
	{ "kptrace", "kptrace", "Record what the whole system does", kptrace_main },
	{}
};

static void show_help(void)
{
	puts("usage: kfi COMMAND [ARG...]\n"
	     "       kfi --help | --version\n\n"
	     "Record with the KFI tracers of the kernel, and find where the time went.\n");
	for (const struct command *command = commands; command->name; command++)
		printf("  %-10s %s\n", command->name, command->summary);
	puts("\n\"kfi COMMAND --help\" has the options of a command, and examples.");
}

static int dispatch(int argc, char **argv)
{
	for (const struct command *command = commands; command->name; command++) {
		if (command->link && !strcmp(program_invocation_short_name, command->link)) {
			set_command_name(command->link);
			return command->run(argc, argv);
		}
	}

	if (argc < 2)
		usage_error("which command?");
	for (const struct command *command = commands; command->name; command++) {
		if (!strcmp(argv[1], command->name)) {
			set_command_name(format("kfi %s", argv[1]));
			return command->run(argc - 1, argv + 1);
		}
	}

	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		show_help();
	else if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V"))
		show_version();
	else
		usage_error("unknown %s '%s'", argv[1][0] == '-' ? "option" : "command", argv[1]);
	return 0;
}

int main(int argc, char **argv)
{
	int status;

	reserve_standard_fds();
	status = dispatch(argc, argv);
	finish_output();
	return status;
}
