/* SPDX-License-Identifier: GPL-2.0 */
/* What the test programs share */
#ifndef PROG_H
#define PROG_H

/* A function that is really called, under its own name and with all its arguments */
#ifdef __clang__
#define __probed __attribute__((__noinline__, __weak__))
#else
#define __probed __attribute__((__noipa__))
#endif

/* The functions of kptrace_prog that tests put points on */
long work(long a, long b);
long nest(long n);
void inner(void);
void middle(void);
void outer(void);

struct action {
	const char	*name;
	const char	*usage;
	int		min_args;
	int		max_args;
	void		(*run)(char **args);
};

int run_action(const struct action *actions, int argc, char **argv);
long number(const char *text);
void wait_for_writer(const char *fifo);
void run_threads(long count, void *(*run)(void *), void *arg);

#endif
