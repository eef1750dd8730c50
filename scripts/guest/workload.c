// SPDX-License-Identifier: GPL-2.0
/*
 * usage: workload file|fork|pipe|tcp|spin ROUNDS|MILLISECONDSms [paced]
 *
 * After one round to warm up, do so many rounds, or go on for so long. Print the
 * rounds and the nanoseconds that they took. Everything stays on one CPU, which
 * is never idle, so under QEMU's -icount shift=0 that time is the instructions
 * of the whole machine.
 *
 * "paced" spends a fifth of the time on a fixed job in user space, between the
 * rounds, and also prints the nanoseconds of that job: the machine's pace.
 */
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SCRATCH_FILE	"/tmp/kfi-workload"
#define MESSAGE_SIZE	64

static char self[PATH_MAX];
static int to_echo = -1, from_echo = -1;

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static long long now_ns(void)
{
	struct timespec now;

	must(clock_gettime(CLOCK_MONOTONIC, &now), "clock_gettime");
	return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void file_round(void)
{
	char data[MESSAGE_SIZE] = "";
	struct stat info;
	int fd = open(SCRATCH_FILE, O_RDWR | O_CREAT | O_NOFOLLOW, 0600);

	if (fd < 0 || write(fd, data, MESSAGE_SIZE) != MESSAGE_SIZE ||
	    pread(fd, data, MESSAGE_SIZE, 0) != MESSAGE_SIZE || fstat(fd, &info) || close(fd))
		err(1, SCRATCH_FILE);
}

static void find_self(void)
{
	must(readlink("/proc/self/exe", self, sizeof(self) - 1), "/proc/self/exe");
}

static void fork_round(void)
{
	pid_t child = (pid_t)must(fork(), "fork");
	int status;

	if (!child) {
		execl(self, "workload", "exit", NULL);
		_exit(1);
	}
	if (waitpid(child, &status, 0) != child || status)
		errx(1, "cannot execute %s", self);
}

/* A child that sends back what it gets, until this process ends */
static void start_echo(int in, int out)
{
	char data[MESSAGE_SIZE];
	ssize_t size;

	if (must(fork(), "fork"))
		return;

	close(to_echo);
	while ((size = read(in, data, sizeof(data))) > 0)
		must(write(out, data, size), "echo");
	_exit(0);
}

static void echo_round(void)
{
	char data[MESSAGE_SIZE] = "";

	if (write(to_echo, data, MESSAGE_SIZE) != MESSAGE_SIZE ||
	    read(from_echo, data, MESSAGE_SIZE) != MESSAGE_SIZE)
		err(1, "no echo");
}

static void open_pipes(void)
{
	int there[2], back[2];

	must(pipe(there), "pipe");
	must(pipe(back), "pipe");
	to_echo = there[1];
	from_echo = back[0];
	start_echo(there[0], back[1]);
}

static int tcp_socket(void)
{
	int fd = (int)must(socket(AF_INET, SOCK_STREAM, 0), "socket"), on = 1;

	must(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on)), "TCP_NODELAY");
	return fd;
}

static void open_connection(void)
{
	struct sockaddr_in address = { AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);
	int listener = tcp_socket(), far_end;

	must(bind(listener, (struct sockaddr *)&address, size), "bind to the loopback interface");
	must(listen(listener, 1), "listen");
	must(getsockname(listener, (struct sockaddr *)&address, &size), "getsockname");
	to_echo = tcp_socket();
	from_echo = to_echo;
	must(connect(to_echo, (struct sockaddr *)&address, size), "connect");
	far_end = (int)must(accept(listener, NULL, NULL), "accept");
	start_echo(far_end, far_end);
}

static void stay_on_this_cpu(void)
{
	int cpu = (int)must(sched_getcpu(), "sched_getcpu");
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	must(sched_setaffinity(0, sizeof(cpus), &cpus), "sched_setaffinity");
}

static int by_value(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

/* Calls, returns and branches, as the kernel's code has */
static void fixed_job(void)
{
	int numbers[64];

	for (int i = 0; i < 64; i++)
		numbers[i] = i * 37 % 64;
	qsort(numbers, 64, sizeof(*numbers), by_value);
	if (numbers[63] != 63)
		abort();
}

static const struct workload {
	const char	*name;
	void		(*set_up)(void);
	void		(*round)(void);
} workloads[] = {
	{ "file",	NULL,			file_round },
	{ "fork",	find_self,		fork_round },
	{ "pipe",	open_pipes,		echo_round },
	{ "tcp",	open_connection,	echo_round },
	{ "spin",	NULL,			fixed_job },
	{}
};

static void run(const struct workload *workload, long at_least, long long ns, int paced)
{
	long long took = 0, jobs_took = 0;
	long done = 0, jobs = 0;

	/* In growing batches, since reading the clock may be a system call */
	do {
		long long start = now_ns();

		for (long end = done + (ns ? done / 8 + 1 : at_least); done < end; done++)
			workload->round();
		took += now_ns() - start;

		for (; paced && jobs_took < took / 4; jobs_took += now_ns() - start) {
			start = now_ns();
			for (long end = jobs + jobs / 64 + 8; jobs < end; jobs++)
				fixed_job();
		}
	} while (took < ns);

	printf("%ld %lld", done, took);
	if (jobs)
		printf(" %lld", jobs_took / jobs);
	putchar('\n');
}

int main(int argc, char **argv)
{
	const struct workload *workload = workloads;
	char *unit = NULL;
	long amount = -1;

	if (argc == 2 && !strcmp(argv[1], "exit"))
		return 0;

	if (argc == 3 || (argc == 4 && !strcmp(argv[3], "paced"))) {
		amount = strtol(argv[2], &unit, 10);
		while (workload->name && strcmp(workload->name, argv[1]) != 0)
			workload++;
	}
	if (amount < 0 || !workload->name || unit == argv[2] || (*unit && strcmp(unit, "ms") != 0))
		errx(2, "usage: workload file|fork|pipe|tcp|spin ROUNDS|MILLISECONDSms [paced]");

	stay_on_this_cpu();
	if (workload->set_up)
		workload->set_up();
	workload->round();
	run(workload, *unit ? 0 : amount, *unit ? amount * 1000000LL : 0, argc == 4);
	return 0;
}
