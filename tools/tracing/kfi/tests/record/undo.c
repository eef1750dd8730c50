// SPDX-License-Identifier: GPL-2.0
/* Tests that the undo steps run, after exit() and after SIGKILL */
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/tracefs/tracefs.h"
#include "tests/unit.h"

static int ends[2];

static bool note(void *letter)
{
	return write_fd(ends[1], letter, 1);
}

/*
 * Returns the letters of the steps that ran, in order. A child process pushes
 * the steps a, b, c and d, undoes d and c, writes "-", and then calls @end.
 */
static char *steps_after(void (*end)(void))
{
	char *letters;
	pid_t pid;

	assert_int_equal(pipe(ends), 0);
	fflush(NULL);
	pid = fork();
	if (!pid) {
		undo_push(note, "a");
		undo_push(note, "b");
		undo_push(note, "c");
		undo_guard();
		undo_push(note, "d");
		undo_to(2);
		note("-");
		end();
	}

	close(ends[1]);
	letters = read_fd(ends[0], SIZE_MAX, NULL);
	close(ends[0]);
	waitpid(pid, NULL, 0);
	return letters;
}

static void end_by_exit(void)
{
	exit(EXIT_FAILURE);
}

static void end_by_sigkill(void)
{
	raise(SIGKILL);
}

TEST(each_step_is_undone_once_however_the_program_ends)
{
	assert_text(steps_after(end_by_exit), "dc-ba");
	assert_text(steps_after(end_by_sigkill), "dc-ba");
}
