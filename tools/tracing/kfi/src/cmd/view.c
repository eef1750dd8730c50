// SPDX-License-Identifier: GPL-2.0
/* kfi view: runs KernelShark on a trace, with the plugin */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "read/read.h"

#define PLUGIN	"kfi/plugin-kfi.so"

static const char *input, *cpus, *pids, *tasks;

static const struct option_row rows[] = {
	{ 'i', "input", "FILE", take_text, &input, "the trace (default trace.dat)" },
	OPTION_HEADING("Which plots to begin with (default: the CPUs):"),
	{ 'c', "cpu", "LIST", take_text, &cpus, "these CPUs, as in 0,2-5" },
	{ 'p', "pid", "LIST", take_text, &pids, "these threads" },
	{ 't', "task", "NAME,...", take_text, &tasks, "the tasks with these names" },
	{}
};

static const struct usage usage = {
	.synopsis = "kfi view [OPTION...] [FILE]",
	.about = "Open a trace.dat in KernelShark, with calls as nested spans, and watch hits\n"
		 "and marks as flags.",
	.options = rows,
	.examples =
		"  kfi view                        trace.dat, CPU by CPU\n"
		"  kfi view --task find slow.dat   the calls of one program\n"
		"  kfi view --cpu 0-3 --pid 812    four CPUs and a thread\n",
};

static void check_list(const char *option, const char *list)
{
	if (list && list[strspn(list, "0123456789,-")])
		usage_error("%s wants a list such as 0,2-5, not '%s'", option, list);
}

static void check_trace(const char *path)
{
	const char *suffix = strrchr(path, '.');
	char head[sizeof(DAT_MAGIC) - 1];
	int fd = open(path, O_RDONLY | O_NONBLOCK);
	ssize_t size = fd < 0 ? -1 : pread(fd, head, sizeof(head), 0);

	if (size < 0)
		die("cannot read %s: %s", path, strerror(errno));
	close(fd);
	if (size != sizeof(head) || memcmp(head, DAT_MAGIC, sizeof(head)) != 0)
		die("%s is not a trace.dat, and KernelShark reads no other trace", path);
	if (!suffix || strcmp(suffix, ".dat") != 0)
		die("KernelShark opens only a file whose name ends in .dat; rename %s", path);
}

/* KernelShark reports only overruns, so warn first about everything that the trace lacks. */
static void warn_of_losses(const char *path)
{
	struct trace *trace = trace_open(&(struct io_options){ .input = path });

	trace_read(trace, &(struct sink){});
	trace_warn(trace);
	trace_close(trace);
}

/*
 * Where the plugin may be, relative to the program so that an installed tree can be
 * moved. The second is its place in the build directory.
 */
static const char * const directories[] = { LIBDIR_FROM_BINDIR, "../lib" };

static char *find_plugin(void)
{
	char *program __free(free) = realpath("/proc/self/exe", NULL);
	const char *bin;

	if (!program)
		die("cannot find the plugin: /proc/self/exe: %s", strerror(errno));
	bin = dirname(program);

	for (size_t i = 0; i < ARRAY_SIZE(directories); i++) {
		char *guess __free(free) = format("%s/%s/" PLUGIN, bin, directories[i]);
		char *path = realpath(guess, NULL);

		if (path && strchr(path, ','))
			die("KernelShark cannot load a plugin with a comma in its path: %s", path);
		if (path)
			return path;
	}
	die("there is no plugin %s/%s/" PLUGIN "; install libkshark-dev and build kfi again",
	    bin, directories[0]);
}

static bool is_set(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value;
}

static void add_option(struct words *command, const char *option, const char *value)
{
	if (value) {
		words_add(command, option);
		words_add(command, value);
	}
}

int view_main(int argc, char **argv)
{
	char **operands = parse_options(&usage, argc, argv);
	struct words command = {};

	if (*operands && (input || operands[1]))
		usage_error("give one trace");
	input = *operands ?: input ?: "trace.dat";
	check_list("--cpu", cpus);
	check_list("--pid", pids);
	check_trace(input);

	words_add(&command, "kernelshark");
	add_option(&command, "-p", find_plugin());
	add_option(&command, "-i", input);
	add_option(&command, "--cpu", cpus);
	add_option(&command, "--pid", pids);
	add_option(&command, "--task", tasks);
	words_add(&command, NULL);

	if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("QT_QPA_PLATFORM"))
		die("there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set");
	warn_of_losses(input);
	execvp(command.list[0], (char **)command.list);
	if (errno == ENOENT)
		die("kernelshark is not installed, or not in PATH");
	die("cannot run kernelshark: %s", strerror(errno));
}
