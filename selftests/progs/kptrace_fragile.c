// SPDX-License-Identifier: GPL-2.0
/* A process that dies in a thread if a return address is changed, as one that throws does */
#include <stdlib.h>

#include "prog.h"

long call_work(long n);

static void *first_caller;

__probed long work(long a, long b)
{
	if (!first_caller)
		first_caller = __builtin_return_address(0);
	if (first_caller != __builtin_return_address(0))
		abort();
	return a + b;
}

/* The one place that work() is called from. The sum keeps that from being a tail call. */
__probed long call_work(long n)
{
	return work(n, 100) + 1;
}

static void *serve(void *count)
{
	for (long i = 1; i <= *(long *)count; i++)
		call_work(i);
	return NULL;
}

static void do_calls(char **args)
{
	long count = number(args[0]);

	call_work(0);
	wait_for_writer(args[1]);
	run_threads(1, serve, &count);
}

int main(int argc, char **argv)
{
	static const struct action actions[] = {
		{ "calls", "COUNT FIFO", 2, 2, do_calls },
		{}
	};

	return run_action(actions, argc, argv);
}
