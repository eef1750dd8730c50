// SPDX-License-Identifier: GPL-2.0
/*
 * usage: kfi_fails
 *
 * Makes a system call fail in each of several subsystems, and prints the name of
 * each with its errno. It fails if one of them succeeds.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/mount.h>
#include <sys/msg.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static int status;

static void expect_failure(const char *name, long result)
{
	printf("%s %d\n", name, result < 0 ? errno : 0);
	status |= result >= 0;
}

int main(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE, .size = sizeof(attr) };
	struct sockaddr_in elsewhere = { .sin_family = AF_INET, .sin_addr = { htonl(0xc0000201) } };
	struct epoll_event event = { .events = EPOLLIN };
	struct sched_param param = { 200 };
	int tcp = socket(AF_INET, SOCK_STREAM, 0), epoll = epoll_create1(0), ends[2];

	if (tcp < 0 || epoll < 0 || pipe(ends))
		return 1;
	attr.sample_type = 1ULL << 62;

	expect_failure("mount", mount("none", "/tmp", "tmpfs", 0, "size=1Q"));
	expect_failure("setsockopt", setsockopt(tcp, IPPROTO_TCP, TCP_CONGESTION, "none", 4));
	expect_failure("perf_event_open", syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0));
	expect_failure("openat", openat(AT_FDCWD, "/proc/sys/kernel/missing", O_RDONLY));
	/* This address is for documentation, so no interface has it. Nothing is sent. */
	expect_failure("bind", bind(tcp, (struct sockaddr *)&elsewhere, sizeof(elsewhere)));
	expect_failure("sched_setscheduler", sched_setscheduler(0, SCHED_FIFO, &param));
	expect_failure("epoll_ctl", epoll_ctl(epoll, EPOLL_CTL_DEL, ends[0], &event));
	expect_failure("fcntl", fcntl(ends[0], F_SETPIPE_SZ, -1));
	expect_failure("msgget", msgget(0x6b6669, 0));
	expect_failure("unlinkat", unlinkat(AT_FDCWD, "/proc/sys", AT_REMOVEDIR));
	expect_failure("rt_sigaction", sigaction(SIGKILL, &(struct sigaction){}, NULL));
	return status;
}
