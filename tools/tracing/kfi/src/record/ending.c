// SPDX-License-Identifier: GPL-2.0
/*
 * What ends a recording: a signal, the end of a command, or the exit of a
 * process. Signals are blocked and read from a descriptor, so one that comes
 * while tracefs is being changed, or the file written, waits its turn.
 */
#include <errno.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/ending.h"
#include "record/process.h"

/* What a descriptor in the epoll stands for, if it is not one of several processes */
#define THE_END		(-1)

static void add_cause(struct ending *ending, int fd, int meaning)
{
	struct epoll_event event = { .events = EPOLLIN, .data.fd = meaning };

	if (fd < 0 || ending->fd < 0 || epoll_ctl(ending->fd, EPOLL_CTL_ADD, fd, &event))
		die("cannot wait for the end of the recording: %m");
}

/* It is the end when all that are added have exited. @fd is from open_process(). */
void ending_add_process(struct ending *ending, int fd)
{
	add_cause(ending, fd, fd);
	ending->processes++;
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
	add_cause(ending, ending->signal_fd, THE_END);

	/* A write fails instead of these. */
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &signals, &ending->old_mask);

	/* If it were ignored, a child would leave no status. */
	signal(SIGCHLD, SIG_DFL);
}

/* The end of this child is that of the recording. */
void ending_adopt(struct ending *ending, const char *name, pid_t pid)
{
	ending->command = name;
	ending->command_pid = pid;
	add_cause(ending, open_process(pid), THE_END);
}

/* Returns whether the end has come. The timeout is 0, or -1 for none. */
bool ending_wait(struct ending *ending, int timeout_ms)
{
	for (;;) {
		struct epoll_event event;
		int ready = epoll_wait(ending->fd, &event, 1, timeout_ms);

		if (ready < 0 && errno == EINTR)
			continue;
		if (ready <= 0)
			return ready;
		/* The last process stays, so that it remains the end. */
		if (event.data.fd == THE_END || ending->processes == 1)
			return true;
		epoll_ctl(ending->fd, EPOLL_CTL_DEL, event.data.fd, NULL);
		ending->processes--;
	}
}

/*
 * Tell how the command ended, or ask it to. It is not waited for: it may never
 * obey. Returns whether a signal killed it that was not meant for us too.
 */
bool ending_settle(struct ending *ending)
{
	struct signalfd_siginfo got;
	bool signalled;
	int status;

	if (!ending->command)
		return false;

	signalled = read(ending->signal_fd, &got, sizeof(got)) == sizeof(got);
	if (waitpid(ending->command_pid, &status, WNOHANG) > 0)
		return !(signalled && WIFSIGNALED(status)) && tell_status(ending->command, status);

	/* What the terminal sent has reached the command too. */
	if (!signalled || got.ssi_code != SI_KERNEL)
		kill(ending->command_pid, SIGTERM);
	return false;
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
