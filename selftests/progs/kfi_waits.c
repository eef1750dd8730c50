// SPDX-License-Identifier: GPL-2.0
/* Processes that wait for one another, for the tests of waits */
#include <arpa/inet.h>
#include <err.h>
#include <poll.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "prog.h"

#define NS_PER_US	1000LL
#define NS_PER_S	1000000000LL
/* Reading the clock may be a system call, so it is done only after this many loops. */
#define LOOPS		20000
#define TCP_WRITE	(256 * 1024)

enum { READ_END, WRITE_END };

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static long long now(void)
{
	struct timespec time;

	must(clock_gettime(CLOCK_MONOTONIC, &time), "clock_gettime");
	return time.tv_sec * NS_PER_S + time.tv_nsec;
}

static void sleep_for(long long ns)
{
	must(nanosleep(&(struct timespec){ ns / NS_PER_S, ns % NS_PER_S }, NULL), "nanosleep");
}

static void compute_for(long long ns)
{
	const long long end = now() + ns;

	while (now() < end) {
		for (int i = 0; i < LOOPS; i++)
			asm volatile("");
	}
}

static void put_byte(int fd)
{
	must(write(fd, "", 1), "write");
}

/* Returns false at the end of the file. */
static bool get_byte(int fd)
{
	char byte;

	return must(read(fd, &byte, 1), "read");
}

/* From here on this process and its children run one at a time, each until it blocks. */
static void take_turns(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(must(sched_getcpu(), "sched_getcpu"), &cpus);
	must(sched_setaffinity(0, sizeof(cpus), &cpus), "sched_setaffinity");
	must(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 }),
	     "sched_setscheduler");
}

/* Returns true in the child. The parent prints the child's name and pid. */
static bool start_child(const char *name)
{
	const pid_t pid = (int)must(fork(), "fork");

	if (pid)
		dprintf(STDOUT_FILENO, "%s %d\n", name, pid);
	else
		must(prctl(PR_SET_NAME, name), "prctl");
	return !pid;
}

static void await_children(void)
{
	int status;

	while (wait(&status) > 0) {
		if (status)
			errx(1, "a child has failed");
	}
}

/*
 * This process asks pipe_writer for a byte, which takes that process so long. If there
 * is a @relay, the byte comes by way of pipe_relay. An earlier byte comes at once, and
 * shows that all are ready.
 */
static void read_slow_pipe(char **args, bool relay)
{
	const bool sleeps = !strcmp(args[0], "sleep");
	const long long ns = number(args[1]) * NS_PER_US;
	int request[2], reply[2], relayed[2];

	if (!sleeps && strcmp(args[0], "compute") != 0)
		errx(2, "'%s' is neither sleep nor compute", args[0]);
	take_turns();

	must(pipe(request), "pipe");
	must(pipe(reply), "pipe");
	if (start_child("pipe_writer")) {
		close(request[WRITE_END]);
		put_byte(reply[WRITE_END]);
		while (get_byte(request[READ_END])) {
			(sleeps ? sleep_for : compute_for)(ns);
			put_byte(reply[WRITE_END]);
		}
		_exit(0);
	}
	close(reply[WRITE_END]);

	if (relay) {
		must(pipe(relayed), "pipe");
		if (start_child("pipe_relay")) {
			close(request[WRITE_END]);
			while (get_byte(reply[READ_END]))
				put_byte(relayed[WRITE_END]);
			_exit(0);
		}
		close(relayed[WRITE_END]);
		reply[READ_END] = relayed[READ_END];
	}

	get_byte(reply[READ_END]);
	put_byte(request[WRITE_END]);
	get_byte(reply[READ_END]);
	close(request[WRITE_END]);
	await_children();
}

static void slow_pipe(char **args)
{
	read_slow_pipe(args, false);
}

static void slow_relay(char **args)
{
	read_slow_pipe(args, true);
}

/* Make large writes to a child, over the loopback device. */
static void tcp(char **args)
{
	struct sockaddr_in address = {
		.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};
	const int listener = (int)must(socket(AF_INET, SOCK_STREAM, 0), "socket");
	const int fd = (int)must(socket(AF_INET, SOCK_STREAM, 0), "socket");
	struct pollfd peer = { .events = POLLIN };
	socklen_t length = sizeof(address);
	static char data[TCP_WRITE];

	must(bind(listener, (struct sockaddr *)&address, length), "bind");
	must(getsockname(listener, (struct sockaddr *)&address, &length), "getsockname");
	must(listen(listener, 1), "listen");
	must(connect(fd, (struct sockaddr *)&address, length), "connect");
	peer.fd = (int)must(accept(listener, NULL, NULL), "accept");
	if (start_child("tcp_reader")) {
		close(fd);
		/* A read would lock the socket, and the first write could not deliver by itself. */
		must(poll(&peer, 1, -1), "poll");
		while (must(read(peer.fd, data, sizeof(data)), "read"))
			;
		_exit(0);
	}

	for (long left = number(args[0]); left > 0; left--)
		must(write(fd, data, sizeof(data)), "write");
	close(fd);
	await_children();
}

int main(int argc, char **argv)
{
	static const struct action actions[] = {
		{ "pipe",	"sleep|compute MICROSECONDS",	2, 2, slow_pipe },
		{ "relay",	"sleep|compute MICROSECONDS",	2, 2, slow_relay },
		{ "tcp",	"WRITES",			1, 1, tcp },
		{ }
	};

	return run_action(actions, argc, argv);
}
