// SPDX-License-Identifier: GPL-2.0
/*
 * usage: workload FILE ROUNDS [TEXT [once]]
 *
 * Open, write, read, stat and close FILE, again and again, and print the CPU
 * time that this took in nanoseconds. Under QEMU's -icount shift=0 that is the
 * number of instructions. With TEXT, a round only opens, writes that and closes.
 * With "once", it is the round before those that is timed.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static long long cpu_time_ns(void)
{
	struct timespec now;

	if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now))
		err(1, "clock_gettime");
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void file_round(const char *path)
{
	char data[64] = "";
	const ssize_t size = sizeof(data);
	struct stat info;
	int fd = open(path, O_RDWR | O_CREAT, 0600);

	if (fd < 0 || write(fd, data, size) != size || pread(fd, data, size, 0) != size ||
	    fstat(fd, &info) || close(fd))
		err(1, "%s", path);
}

struct job {
	const char *path;
	const char *text;
};

static void text_round(const struct job *job)
{
	const size_t size = strlen(job->text);
	int fd = open(job->path, O_WRONLY);

	if (fd < 0 || write(fd, job->text, size) != (ssize_t)size || close(fd))
		err(1, "%s", job->path);
}

static void one_round(const struct job *job)
{
	if (job->text)
		text_round(job);
	else
		file_round(job->path);
}

int main(int argc, char **argv)
{
	struct job job;
	long long start;
	long rounds;
	char *end;

	if (argc < 3 || argc > 5 || (argc == 5 && strcmp(argv[4], "once") != 0))
		errx(2, "usage: workload FILE ROUNDS [TEXT [once]]");
	rounds = strtol(argv[2], &end, 10);
	if (end == argv[2] || *end || rounds < 0)
		errx(2, "'%s' is not a number of rounds", argv[2]);

	job = (struct job){ .path = argv[1], .text = argv[3] };

	/* The first round creates the file and takes the page faults. */
	start = cpu_time_ns();
	one_round(&job);

	if (argc != 5)
		start = cpu_time_ns();
	while (rounds--)
		one_round(&job);
	printf("%lld\n", cpu_time_ns() - start);
	return 0;
}
