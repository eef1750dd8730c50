// SPDX-License-Identifier: GPL-2.0
/* A process that does one known thing, for the tests of kptrace to observe */
#include <arpa/inet.h>
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include "prog.h"

/* Data, which no point can be put on */
long work_done;

__probed long work(long a, long b)
{
	return a + b;
}

/* Makes n calls in all, and returns n. */
__probed long nest(long n) /* NOLINT(misc-no-recursion) */
{
	long below = n > 1 ? nest(n - 1) : 0;

	/* Keeps the compiler from making a loop of it */
	asm volatile("" : "+r" (below));
	return below + 1;
}

static void do_calls(char **args)
{
	long count = number(args[0]);

	if (args[1])
		wait_for_writer(args[1]);
	for (long i = 1; i <= count; i++)
		work_done += work(i, 100);
}

static void do_nest(char **args)
{
	long depth = number(args[0]);

	if (args[1])
		wait_for_writer(args[1]);
	if (nest(depth) != depth)
		errx(1, "nest() returned a wrong value");
}

static void *read_byte(void *fd)
{
	char byte;

	if (read(*(int *)fd, &byte, 1) != 1)
		err(1, "read");
	return NULL;
}

/* What each of the next three finds on its stack, innermost first, as an unwinder would */
static void *return_addresses[3];

/* Asking for the frame's address makes the function keep a frame pointer. */
#define NOTE_CALLER(level) do {						\
	return_addresses[level] = __builtin_return_address(0);		\
	asm volatile("" : : "r" (__builtin_frame_address(0)) : "memory");	\
} while (0)

__probed void inner(void)
{
	getppid();
	NOTE_CALLER(0);
}

__probed void middle(void)
{
	inner();
	NOTE_CALLER(1);
}

__probed void outer(void)
{
	middle();
	NOTE_CALLER(2);
}

/* Print the return addresses before the FIFO is opened, and again after that. */
static void do_callers(char **args)
{
	for (const char *fifo = args[0];; fifo = NULL) {
		/* Keeps the compiler from making two call sites of one */
		asm volatile("" : "+r" (fifo));
		outer();
		printf("%016lx %016lx %016lx\n", (unsigned long)return_addresses[0],
		       (unsigned long)return_addresses[1], (unsigned long)return_addresses[2]);
		fflush(stdout);
		if (!fifo)
			break;
		wait_for_writer(fifo);
	}
}

static int to_file_offset(struct dl_phdr_info *info, size_t size, void *data)
{
	uintptr_t *place = data, address = *place - info->dlpi_addr;

	(void)size;
	for (int i = 0; i < info->dlpi_phnum; i++) {
		uintptr_t within = address - info->dlpi_phdr[i].p_vaddr;

		if (info->dlpi_phdr[i].p_type == PT_LOAD && within < info->dlpi_phdr[i].p_filesz) {
			*place = info->dlpi_phdr[i].p_offset + within;
			return 1;
		}
	}
	return 0;
}

static uintptr_t address_of(const char *name)
{
	const struct {
		const char	*name;
		uintptr_t	address;
	} functions[] = {
		{ "inner", (uintptr_t)inner },
		{ "middle", (uintptr_t)middle },
		{ "nest", (uintptr_t)nest },
		{ "outer", (uintptr_t)outer },
		{ "read_byte", (uintptr_t)read_byte },
		{ "work", (uintptr_t)work },
	};

	for (size_t i = 0; i < sizeof(functions) / sizeof(*functions); i++) {
		if (!strcmp(name, functions[i].name))
			return functions[i].address;
	}
	errx(2, "no function '%s'", name);
}

static void do_offset(char **args)
{
	uintptr_t place = address_of(args[0] ?: "work");
	char path[PATH_MAX];

	if (!realpath("/proc/self/exe", path) || !dl_iterate_phdr(to_file_offset, &place))
		err(1, "cannot find this program's file");
	printf("%s:%#lx\n", path, (unsigned long)place);
}

static void do_syscall(char **args)
{
	long n[7] = {};

	for (int i = 0; args[i]; i++)
		n[i] = number(args[i]);
	/* A call that fails is as good as any, and the result is in the trace. */
	syscall(n[0], n[1], n[2], n[3], n[4], n[5], n[6]);
}

#ifdef __x86_64__
/* Make a system call as a 32-bit program does. */
static void do_int80(char **args)
{
	long nr = number(args[0]), first = args[1] ? number(args[1]) : 0;

	asm volatile("int $0x80" : "+a" (nr) : "b" (first), "c" (0L), "d" (0L)
		     : "r8", "r9", "r10", "r11", "memory");
}
#endif

static void do_block(char **args)
{
	int fd = open(args[1], O_RDWR);

	if (fd < 0)
		err(1, "%s", args[1]);
	run_threads(number(args[0]), read_byte, &fd);
}

static void do_udp(char **args)
{
	struct sockaddr_in self = { .sin_family = AF_INET };
	struct sockaddr *address = (struct sockaddr *)&self;
	int fd = socket(AF_INET, SOCK_DGRAM, 0);
	socklen_t length = sizeof(self);
	long size = number(args[0]);
	static char data[65536];

	if (size < 0 || size > (long)sizeof(data))
		errx(2, "no datagram has %ld bytes", size);

	self.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	if (fd < 0 || bind(fd, address, length) || getsockname(fd, address, &length))
		err(1, "socket");
	if (sendto(fd, data, size, 0, address, length) != size)
		err(1, "sendto");
	if (recv(fd, data, sizeof(data), 0) != size)
		err(1, "recv");
}

/* With SA_SIGINFO, a handler returns by rt_sigreturn on every architecture. */
static void on_alarm(int signal, siginfo_t *info, void *context)
{
	(void)signal;
	(void)info;
	(void)context;
}

static void do_alarm(char **args)
{
	long ms = number(args[0]);
	struct itimerval timer = { .it_value = { ms / 1000, ms % 1000 * 1000 } };
	struct sigaction action = { .sa_sigaction = on_alarm, .sa_flags = SA_SIGINFO };
	sigset_t alarm, none;

	if (ms < 1)
		errx(2, "an alarm takes at least 1 ms");

	sigemptyset(&none);
	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	if (sigprocmask(SIG_BLOCK, &alarm, NULL) || sigaction(SIGALRM, &action, NULL) ||
	    setitimer(ITIMER_REAL, &timer, NULL))
		err(1, "setitimer");
	sigsuspend(&none);
}

static const struct action actions[] = {
	{ "calls", "N [FIFO]", 1, 2, do_calls },
	{ "nest", "N [FIFO]", 1, 2, do_nest },
	{ "callers", "FIFO", 1, 1, do_callers },
	{ "offset", "[FUNCTION]", 0, 1, do_offset },
	{ "syscall", "NR [ARG...]", 1, 7, do_syscall },
#ifdef __x86_64__
	{ "int80", "NR [ARG]", 1, 2, do_int80 },
#endif
	{ "block", "N FIFO", 2, 2, do_block },
	{ "udp", "BYTES", 1, 1, do_udp },
	{ "alarm", "MS", 1, 1, do_alarm },
	{}
};

int main(int argc, char **argv)
{
	return run_action(actions, argc, argv);
}
