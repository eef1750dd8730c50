// SPDX-License-Identifier: GPL-2.0
/*
 * Logs in text, through each command that reads one. A command may refuse a
 * log, which it does by die(); the linker sends that here.
 */
#include <assert.h>
#include <getopt.h>
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "commands.h"
#include "fuzzer.h"
#include "read/read.h"

#define WORDS_MAX	8

static const struct {
	int		(*run)(int argc, char **argv);
	const char	*words[WORDS_MAX - 2];
} commands[] = {
	{ report_main, { "report" } },
	{ report_main, { "report", "--json" } },
	{ tree_main, { "tree" } },
	{ tree_main, { "tree", "--merge" } },
	{ why_main, { "why" } },
	{ kd_main, { "kd", "-c" } },
	{ flame_main, { "flame" } },
	{ boot_main, { "boot" } },
	{ export_main, { "export", "--format", "chrome" } },
	{ export_main, { "export", "--format", "callgrind" } },
	{ export_main, { "export", "--format", "kft" } },
	{ kptrace_main, { "kptrace", "report" } },
	{ kptrace_main, { "kptrace", "report", "--log" } },
};

static jmp_buf refused;
static struct trace *open_trace;

typeof(trace_open) __real_trace_open;
typeof(trace_close) __real_trace_close;

void __wrap_die(const char *text, ...)
{
	longjmp(refused, 1);
}

struct trace *__wrap_trace_open(const struct io_options *io)
{
	open_trace = __real_trace_open(io);
	return open_trace;
}

void __wrap_trace_close(struct trace *trace)
{
	open_trace = NULL;
	__real_trace_close(trace);
}

static void run_on(int fd, size_t command)
{
	char path[32], *argv[WORDS_MAX] = {};
	int argc = 0;

	for (const char * const *word = commands[command].words; *word; word++)
		argv[argc++] = (char *)*word;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	argv[argc++] = path;

	optind = 0;
	if (!setjmp(refused))
		commands[command].run(argc, argv);
	if (open_trace)
		__wrap_trace_close(open_trace);
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	int fd;

	/* A trace.dat is libtracecmd's to read. */
	if (!size || data[0] == DAT_MAGIC[0])
		return -1;

	fd = memfd_create("log", 0);
	assert(write_fd(fd, data, size));
	run_on(fd, size % ARRAY_SIZE(commands));
	closefrom(fd);
	return 0;
}
