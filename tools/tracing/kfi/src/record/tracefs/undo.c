// SPDX-License-Identifier: GPL-2.0
/*
 * Undoing the program's changes to the system, however the program ends.
 *
 * Code that is about to change the system pushes a step that undoes the change.
 * The steps run in reverse order, during exit() at the latest.
 *
 * SIGKILL and a crash run no code, so a guard process, named kfi-undo, holds a
 * copy of the stack of steps. The main process tells it through a pipe of each
 * step that has run. When the pipe closes, the guard runs the remaining steps.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/tracefs/tracefs.h"

static struct {
	undo_fn	undo;
	void	*data;
} steps[16];

static unsigned char depth;
static int to_guard = -1;
static pid_t guard;

unsigned int undo_depth(void)
{
	return depth;
}

/* Run the steps pushed since undo_depth() was @earlier_depth. Returns false if any failed. */
bool undo_to(unsigned int earlier_depth)
{
	bool ok = true;

	while (depth > earlier_depth) {
		depth--;
		ok &= steps[depth].undo(steps[depth].data);
		if (to_guard >= 0)
			write_fd(to_guard, &depth, 1);
	}

	if (!depth && to_guard >= 0) {
		close(to_guard);
		to_guard = -1;
		waitpid(guard, NULL, 0);
	}
	return ok;
}

static void undo_all(void)
{
	undo_to(0);
}

/* @data must outlive the step. The step must be harmless if the change was never made. */
void undo_push(undo_fn undo, void *data)
{
	if (depth == ARRAY_SIZE(steps) || (!depth && atexit(undo_all)))
		abort();
	steps[depth].undo = undo;
	steps[depth].data = data;
	depth++;
}

/* Run @step, which may exit, in a process of its own. Returns whether it succeeded. */
bool undo_in_child(undo_fn step, void *data)
{
	int status = -1;
	pid_t child = fork();

	if (!child) {
		depth = 0;
		to_guard = -1;
		_exit(step(data) ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	return child > 0 && waitpid(child, &status, 0) == child && !status;
}

static __noreturn void run_guard(int from_main)
{
	unsigned char left;
	sigset_t all;

	/* Avoid the signals that are sent to the main process or its process group. */
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, "kfi-undo");

	while (read(from_main, &left, 1) == 1) {
		if (left < depth)
			depth = left;
	}
	undo_all();
	_exit(0);
}

/* Start the guard process. It has the steps pushed so far, with their data as it is now. */
void undo_guard(void)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		die("cannot make a pipe: %m");
	guard = fork();
	if (guard < 0)
		die("cannot start a process: %m");
	if (!guard) {
		close(ends[1]);
		run_guard(ends[0]);
	}
	close(ends[0]);
	to_guard = ends[1];
}
