// SPDX-License-Identifier: GPL-2.0
/* Tasks that fork, change their names and exec, and make a known number of getppid() calls */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "prog.h"

static void call(long times)
{
	while (times--)
		syscall(SYS_getppid);
}

static void run_calls(char **args)
{
	call(number(args[0]));
}

static void run_rename(char **args)
{
	for (; args[0] && args[1]; args += 2) {
		prctl(PR_SET_NAME, args[0]);
		call(number(args[1]));
	}
}

/* The child is left to call _exit(). */
static int in_child(void)
{
	pid_t pid = fork();
	int status;

	if (pid && (pid < 0 || waitpid(pid, &status, 0) < 0 || status))
		errx(1, "a child failed");
	return !pid;
}

static void run_children(char **args)
{
	for (char **name = args + 1; *name; name++) {
		for (long count = number(args[0]); count; count--) {
			if (in_child()) {
				prctl(PR_SET_NAME, *name);
				call(1);
				_exit(0);
			}
		}
	}
}

static void *exec_calls(void *args)
{
	call(1);
	execl(((char **)args)[0], "kfi_tasks", "calls", ((char **)args)[1], NULL);
	err(1, "exec");
}

static void run_thread_exec(char **args)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, exec_calls, args))
		errx(1, "cannot make a thread");
	pthread_join(thread, NULL);
}

static void run_later(char **args)
{
	wait_for_writer(args[0]);
	call(number(args[1]));
	run_rename(args + 2);
}

static const struct action actions[] = {
	{ "calls", "COUNT", 1, 1, run_calls },
	{ "children", "COUNT NAME...: so many under each name make one call", 2, 16, run_children },
	{ "later", "FIFO COUNT [NAME COUNT]...: wait, call, and then as rename", 2, 16, run_later },
	{ "rename", "NAME COUNT...: take each name, and make so many calls", 2, 16, run_rename },
	{ "thread-exec", "COPY COUNT: a thread calls once, and runs COPY of this program for COUNT",
	  2, 2, run_thread_exec },
	{}
};

int main(int argc, char **argv)
{
	return run_action(actions, argc, argv);
}
