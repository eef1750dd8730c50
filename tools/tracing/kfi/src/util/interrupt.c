// SPDX-License-Identifier: GPL-2.0
/*
 * Reading a stream, such as trace_pipe, that only Ctrl-C ends.
 *
 * The terminal signals the writer of a pipe too, which may still have something
 * to write. So reading goes on to the end of the stream, for two seconds at
 * most, or until a second Ctrl-C.
 */
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "util/interrupt.h"

static atomic_bool is_interrupted, is_over;
static struct sigaction old_interrupt, old_alarm;

static void on_signal(int number)
{
	is_over = is_interrupted;
	if (number == SIGINT)
		is_interrupted = true;
	/* The alarm repeats, since one may come just before a read() that then blocks. */
	if (is_interrupted)
		alarm(is_over ? 1 : 2);
}

void interrupt_catch(void)
{
	const struct sigaction action = { .sa_handler = on_signal };

	is_interrupted = false;
	is_over = false;
	sigaction(SIGINT, &action, &old_interrupt);
	sigaction(SIGALRM, &action, &old_alarm);
}

/* Like read(), but returns 0 soon after Ctrl-C. */
ssize_t interrupt_read(int fd, void *data, size_t size)
{
	while (!is_over) {
		ssize_t got = read(fd, data, size);

		if (got >= 0 || errno != EINTR)
			return got;
	}
	return 0;
}

/* Restore the previous signal handlers. Returns whether Ctrl-C was pressed. */
bool interrupt_release(void)
{
	sigaction(SIGINT, &old_interrupt, NULL);
	if (is_interrupted) {
		signal(SIGALRM, SIG_IGN);
		alarm(0);
	}
	sigaction(SIGALRM, &old_alarm, NULL);
	return is_interrupted;
}
