// SPDX-License-Identifier: GPL-2.0
/*
 * Recovering from a crash inside libtracecmd.
 *
 * The library trusts many of the sizes and offsets in a file. For example, 1.3.0 to
 * 1.5.5 do not check a record's size against its page, and follow a null pointer
 * when they give up on a truncated file of version 6. So each call that reads the
 * file runs with handlers for the fault signals.
 */
#include <setjmp.h>
#include <signal.h>

#include "read/dat/library.h"

static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE };
static struct sigaction saved[ARRAY_SIZE(faults)];
static sigjmp_buf recovery;

atomic_bool guard_is_in_library;

static void restore_actions(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigaction(faults[i], &saved[i], NULL);
}

/* For a fault in our own code, restore the handlers and return, so that it happens again. */
static void take_fault(int number)
{
	(void)number;
	if (guard_is_in_library)
		siglongjmp(recovery, 1);
	restore_actions();
}

/* Run @work, which calls the library. Returns false if the library crashed. */
bool guard_run(void (*work)(void *data), void *data)
{
	const struct sigaction action = { .sa_handler = take_fault };

	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigaction(faults[i], &action, &saved[i]);
	if (sigsetjmp(recovery, true)) {
		restore_actions();
		return false;
	}

	guard_set_in_library(true);
	work(data);
	restore_actions();
	return true;
}
