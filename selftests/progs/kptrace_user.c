// SPDX-License-Identifier: GPL-2.0
/* For the tests of the command and the library: it uses libkptrace, and a library to attach to */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <kptrace.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kptrace_lib.h"
#include "prog.h"

static void do_calls(char **args)
{
	long count = number(args[0]);

	wait_for_writer(args[1]);
	for (long i = 1; i <= count; i++) {
		lib_work(i, 100);
		lib_versioned(i);
	}
}

/* Shows what each call returned. */
static void do_print(char **args)
{
	for (; *args; args++) {
		int length;

		errno = EDOM;
		length = kpprintf("%s", *args);
		if (errno != EDOM)
			err(1, "errno has changed");
		printf("%d\n", length);
	}
}

static void do_format(char **args)
{
	(void)args;
	errno = ENOENT;
	kpprintf("%d%% of %s, %#x: %m\n", 50, "it", 255);
}

static void *print_lines(void *count)
{
	for (long i = 1; i <= *(long *)count; i++)
		kpprintf("thread %d line %ld", gettid(), i);
	return NULL;
}

static void do_threads(char **args)
{
	long lines = number(args[1]);

	run_threads(number(args[0]), print_lines, &lines);
}

static void do_control(char **args)
{
	(void)args;
	kpprintf("before");
	kptrace_mark();
	kptrace_pause();
	kpprintf("unseen");
	kptrace_restart();
	kpprintf("after");
}

static void do_exec(char **args)
{
	kpprintf("exec");
	execvp(args[0], args);
	err(1, "%s", args[0]);
}

/* As a daemon does: close everything, and then open files of its own. */
static void do_daemon(char **args)
{
	kpprintf("before");
	for (int fd = 3; fd < 1024; fd++)
		close(fd);
	if (open(args[0], O_WRONLY | O_CREAT, 0600) < 0)
		err(1, "%s", args[0]);
	kpprintf("after");
}

/* Run a command on a terminal, and type Ctrl-C there once the FIFO has been opened. */
static void do_interrupt(char **args)
{
	int terminal, status;
	pid_t pid = forkpty(&terminal, NULL, NULL, NULL);

	if (pid < 0)
		err(1, "forkpty");
	if (!pid) {
		signal(SIGINT, SIG_DFL);
		execvp(args[1], args + 1);
		err(1, "%s", args[1]);
	}

	wait_for_writer(args[0]);
	if (write(terminal, "\003", 1) != 1 || waitpid(pid, &status, 0) < 0)
		err(1, "Ctrl-C");
	if (status)
		errx(1, "%s ended with the wait status %#x", args[1], status);
}

static const struct action actions[] = {
	{ "calls", "N FIFO", 2, 2, do_calls },
	{ "print", "TEXT...", 1, 100, do_print },
	{ "format", "", 0, 0, do_format },
	{ "threads", "N LINES", 2, 2, do_threads },
	{ "control", "", 0, 0, do_control },
	{ "exec", "COMMAND...", 1, 100, do_exec },
	{ "daemon", "FILE", 1, 1, do_daemon },
	{ "interrupt", "FIFO COMMAND...", 2, 100, do_interrupt },
	{}
};

int main(int argc, char **argv)
{
	return run_action(actions, argc, argv);
}
