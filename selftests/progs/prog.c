// SPDX-License-Identifier: GPL-2.0
/* What the test programs share */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "prog.h"

#define THREAD_STACK (256 * 1024UL)

/* @actions ends with an empty one. */
int run_action(const struct action *actions, int argc, char **argv)
{
	for (const struct action *action = actions; argc > 1 && action->name; action++) {
		if (!strcmp(argv[1], action->name) &&
		    argc - 2 >= action->min_args && argc - 2 <= action->max_args) {
			action->run(argv + 2);
			return 0;
		}
	}
	for (const struct action *action = actions; action->name; action++)
		warnx("usage: %s %s", action->name, action->usage);
	return 2;
}

/* Any 64 bits, signed or not, in C's notation */
long number(const char *text)
{
	unsigned long value;
	char *end;

	errno = 0;
	value = strtoul(text, &end, 0);
	if (errno || end == text || *end)
		errx(2, "'%s' is not an integer", text);
	return (long)value;
}

void wait_for_writer(const char *fifo)
{
	int fd = open(fifo, O_RDONLY);

	if (fd < 0)
		err(1, "%s", fifo);
	close(fd);
}

/* Returns when all have ended. */
void run_threads(long count, void *(*run)(void *), void *arg)
{
	pthread_t *threads = calloc(count, sizeof(*threads));
	pthread_attr_t attr;

	if (!threads || pthread_attr_init(&attr) || pthread_attr_setstacksize(&attr, THREAD_STACK))
		errx(1, "cannot prepare %ld threads", count);

	for (long i = 0; i < count; i++) {
		errno = pthread_create(&threads[i], &attr, run, arg);
		if (errno)
			err(1, "thread %ld", i);
	}
	for (long i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	free(threads);
}
