// SPDX-License-Identifier: GPL-2.0
/* Surviving libtracecmd, which trusts the sizes and offsets in a file */
#include <setjmp.h>
#include <signal.h>

#include "read/dat/guard.h"

static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE };
static struct sigaction saved[ARRAY_SIZE(faults)];
static sigjmp_buf recovery;

atomic_bool guard_is_in_library;

static void restore_actions(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigaction(faults[i], &saved[i], NULL);
}

/* On a return, the fault happens again and takes its usual course. */
static void take_fault(int number)
{
	(void)number;
	if (guard_is_in_library)
		siglongjmp(recovery, 1);
	restore_actions();
}

/* Returns false if the library crashed. */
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
