// SPDX-License-Identifier: GPL-2.0
/*
 * Waiting for what ends a recording: a signal, the end of the command, or the
 * exit of the followed processes. Signals are blocked and read from a signalfd,
 * so one that arrives while tracefs is being changed, or the trace is being
 * written, is handled afterwards.
 */
#include <errno.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/tasks/tasks.h"

/* The epoll data of a descriptor that ends the recording by itself. A pidfd has its own number. */
#define THE_END		(-1)

static void add_cause(struct ending *ending, int fd, int meaning)
{
	struct epoll_event event = { .events = EPOLLIN, .data.fd = meaning };

	if (fd < 0 || ending->fd < 0 || epoll_ctl(ending->fd, EPOLL_CTL_ADD, fd, &event))
		die("cannot wait for the end of the recording: %m");
}

/* End the recording once all processes added here have exited. @fd is from open_pidfd(). */
void ending_add_process(struct ending *ending, int fd)
{
	add_cause(ending, fd, fd);
	ending->processes++;
}

/* Block the signals that end a recording. Call this before the first change to the system. */
void ending_init(struct ending *ending)
{
	struct sigaction hangup;
	sigset_t signals;

	/* A blocked signal arrives even if it is ignored, as SIGINT is after "&" in a script. */
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGQUIT);
	sigaddset(&signals, SIGTERM);
	/* An ignored SIGHUP, though, means nohup, which is respected. */
	if (sigaction(SIGHUP, NULL, &hangup) || hangup.sa_handler != SIG_IGN)
		sigaddset(&signals, SIGHUP);

	ending->fd = epoll_create1(EPOLL_CLOEXEC);
	ending->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	add_cause(ending, ending->signal_fd, THE_END);

	/* With these blocked, a write returns an error and does not kill the program. */
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &signals, &ending->old_mask);

	/* If SIGCHLD were ignored, waitpid() could not get the status of a child. */
	signal(SIGCHLD, SIG_DFL);
}

/* End the recording when the child @pid exits. */
void ending_add_command(struct ending *ending, const char *name, pid_t pid)
{
	ending->command = name;
	ending->command_pid = pid;
	add_cause(ending, open_pidfd(pid), THE_END);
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
		/* The last pidfd stays in the set, so that later calls also return true. */
		if (event.data.fd == THE_END || ending->processes == 1)
			return true;
		epoll_ctl(ending->fd, EPOLL_CTL_DEL, event.data.fd, NULL);
		ending->processes--;
	}
}

/*
 * Report how the command ended, or send it SIGTERM if it is still running. It
 * is not waited for, since it may ignore the signal. Returns whether the
 * command was killed by a signal that the recorder did not receive too.
 */
bool ending_stop_command(struct ending *ending)
{
	struct signalfd_siginfo got;
	bool signalled;
	int status;

	if (!ending->command)
		return false;

	signalled = read(ending->signal_fd, &got, sizeof(got)) == sizeof(got);
	if (waitpid(ending->command_pid, &status, WNOHANG) > 0)
		return !(signalled && WIFSIGNALED(status)) &&
		       report_wait_status(ending->command, status);

	/* A signal from the terminal has reached the command already. */
	if (!signalled || got.ssi_code != SI_KERNEL)
		kill(ending->command_pid, SIGTERM);
	return false;
}

/* Restore the signal mask, and discard pending signals. Call this when nothing is left to undo. */
void ending_allow_signals(struct ending *ending)
{
	const struct timespec no_wait = {};
	sigset_t blocked;

	sigprocmask(SIG_BLOCK, NULL, &blocked);
	while (sigtimedwait(&blocked, NULL, &no_wait) > 0)
		;
	sigprocmask(SIG_SETMASK, &ending->old_mask, NULL);
}
