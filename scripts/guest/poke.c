// SPDX-License-Identifier: GPL-2.0
/*
 * usage: poke FILE ROUNDS TEXT [once]
 *
 * Open FILE, write TEXT and close it, once and then ROUNDS times, and print the
 * CPU time of those in nanoseconds. With "once", it is the first that is timed.
 * Under QEMU's -icount shift=0 that time is the number of instructions.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static long long cpu_time_ns(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now))
		err(1, "clock_gettime");
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

struct job {
	const char *path;
	const char *text;
};

static void one_round(const struct job *job)
{
	const size_t size = strlen(job->text);
	int fd = open(job->path, O_WRONLY);

	if (fd < 0 || write(fd, job->text, size) != (ssize_t)size || close(fd))
		err(1, "%s", job->path);
}

int main(int argc, char **argv)
{
	struct job job;
	long long start;
	long rounds;
	char *end;

	if (argc < 4 || argc > 5 || (argc == 5 && strcmp(argv[4], "once") != 0))
		errx(2, "usage: poke FILE ROUNDS TEXT [once]");
	rounds = strtol(argv[2], &end, 10);
	if (end == argv[2] || *end || rounds < 0)
		errx(2, "'%s' is not a number of rounds", argv[2]);

	job = (struct job){ .path = argv[1], .text = argv[3] };

	/* The first round takes the page faults. */
	start = cpu_time_ns();
	one_round(&job);

	if (argc != 5)
		start = cpu_time_ns();
	while (rounds--)
		one_round(&job);
	printf("%lld\n", cpu_time_ns() - start);
	return 0;
}
