// SPDX-License-Identifier: GPL-2.0
/*
 * What ends a recording: a signal, the end of a command, or the exit of a
 * process. Signals are blocked and read from a descriptor, so one that comes
 * while tracefs is being changed, or the file written, waits its turn.
 */
#include <errno.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/ending.h"

/* Returns a descriptor that becomes readable when the process exits. */
int open_process(pid_t pid)
{
	int fd = (int)syscall(SYS_pidfd_open, pid, 0);

	if (fd >= 0)
		return fd;
	if (errno == ESRCH)
		die("there is no process %d", pid);
	if (errno == EINVAL || errno == ENOENT)
		die("%d is a thread; give the id of its process", pid);
	die("cannot follow process %d: %m", pid);
}

void ending_add(struct ending *ending, int fd)
{
	struct epoll_event event = { .events = EPOLLIN };

	if (fd < 0 || ending->fd < 0 || epoll_ctl(ending->fd, EPOLL_CTL_ADD, fd, &event))
		die("cannot wait for the end of the recording: %m");
}

/* Call this before the first change to the system. */
void ending_init(struct ending *ending)
{
	struct sigaction hangup;
	sigset_t signals;

	/* A blocked signal arrives even if it is ignored, as SIGINT is after "&" in a script. */
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGQUIT);
	sigaddset(&signals, SIGTERM);
	/* But nohup is meant. */
	if (sigaction(SIGHUP, NULL, &hangup) || hangup.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);

	ending->fd = epoll_create1(EPOLL_CLOEXEC);
	ending->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	ending_add(ending, ending->signal_fd);

	/* A write fails instead of these. */
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &signals, &ending->old_mask);

	/* If it were ignored, a child would leave no status. */
	signal(SIGCHLD, SIG_DFL);
}

/* Start a command, whose end is that of the recording. */
void ending_run(struct ending *ending, char **command)
{
	posix_spawnattr_t attr;

	posix_spawnattr_init(&attr);
	posix_spawnattr_setflags(&attr, POSIX_SPAWN_SETSIGMASK);
	posix_spawnattr_setsigmask(&attr, &ending->old_mask);
	errno = posix_spawnp(&ending->command_pid, command[0], NULL, &attr, command, environ);
	if (errno)
		die("cannot run %s: %m", command[0]);
	posix_spawnattr_destroy(&attr);

	ending_adopt(ending, command[0], ending->command_pid);
}

/* The same for a child that has been started in another way */
void ending_adopt(struct ending *ending, const char *name, pid_t pid)
{
	ending->command = name;
	ending->command_pid = pid;
	ending_add(ending, open_process(pid));
}

/* Returns whether the end has come. A timeout of -1 is none. */
bool ending_wait(struct ending *ending, int timeout_ms)
{
	struct pollfd end = { ending->fd, POLLIN, 0 };
	int ready;

	do {
		ready = poll(&end, 1, timeout_ms);
	} while (ready < 0 && errno == EINTR);
	return ready;
}

/* Tell how the command ended, or ask it to. It is not waited for: it may never obey. */
void ending_settle(struct ending *ending)
{
	struct signalfd_siginfo got;
	bool signalled;
	int status;

	if (!ending->command)
		return;

	signalled = read(ending->signal_fd, &got, sizeof(got)) == sizeof(got);
	if (waitpid(ending->command_pid, &status, WNOHANG) <= 0) {
		/* What the terminal sent has reached the command too. */
		if (!signalled || got.ssi_code != SI_KERNEL)
			kill(ending->command_pid, SIGTERM);
	} else if (WIFEXITED(status) && WEXITSTATUS(status)) {
		warning("%s exited with status %d", ending->command, WEXITSTATUS(status));
	} else if (WIFSIGNALED(status) && !signalled) {
		warning("%s was killed: %s", ending->command, strsignal(WTERMSIG(status)));
	}
}

/* Once nothing is left to undo, signals may act as usual. Those that came are dropped. */
void ending_allow_signals(struct ending *ending)
{
	const struct timespec no_wait = {};
	sigset_t blocked;

	sigprocmask(SIG_BLOCK, NULL, &blocked);
	while (sigtimedwait(&blocked, NULL, &no_wait) > 0)
		;
	sigprocmask(SIG_SETMASK, &ending->old_mask, NULL);
}
