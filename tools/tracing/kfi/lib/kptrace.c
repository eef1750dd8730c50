// SPDX-License-Identifier: GPL-2.0
/*
 * libkptrace, by which a program writes to kptrace/print and kptrace/control.
 * Each call is one write() to a file that stays open. There is no lock, so
 * neither fork() nor a cancelled thread can leave one held.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "kptrace.h"

/* This is longer than the kernel's limit plus a newline, so the kernel counts a truncation. */
#define TEXT_MAX	1025

/*
 * Keep our descriptors high. A daemon that closes every descriptor would soon
 * reuse a low number, and then get our text in its own file. Stay below 64,
 * where the kernel would have to grow the descriptor table.
 */
#define FIRST_FD	60

#define TRACEFS		"/sys/kernel/tracing/kptrace/"
#define DEBUGFS		"/sys/kernel/debug/tracing/kptrace/"

/**
 * struct channel - a file of tracefs
 * @paths: the places where the file may be
 * @fd: its descriptor, or -1 until it is open
 * @retry_at: after a failed open, the time in seconds at which to try again
 */
struct channel {
	const char	*paths[2];
	atomic_int	fd;
	atomic_long	retry_at;
};

static struct channel print = { { TRACEFS "print", DEBUGFS "print" }, -1, 0 };
static struct channel control = { { TRACEFS "control", DEBUGFS "control" }, -1, 0 };

static int open_high(const char *path)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC), high;

	if (fd < 0)
		return -1;
	high = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_FD);
	if (high < 0)
		high = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(fd);
	return high;
}

static int channel_fd(struct channel *channel)
{
	int fd = channel->fd, other = -1;
	struct timespec now;

	if (fd >= 0)
		return fd;

	/* tracefs may be mounted later. Look for it at most once a second, to stay cheap. */
	if (clock_gettime(CLOCK_MONOTONIC_COARSE, &now) || now.tv_sec < channel->retry_at)
		return -1;

	fd = open_high(channel->paths[0]);
	if (fd < 0)
		fd = open_high(channel->paths[1]);
	if (fd < 0) {
		channel->retry_at = now.tv_sec + 1;
		return -1;
	}

	if (atomic_compare_exchange_strong(&channel->fd, &other, fd))
		return fd;
	close(fd);
	return other;
}

static bool channel_write(struct channel *channel, const char *text, size_t length)
{
	for (int tries = 0; tries < 2; tries++) {
		int fd = channel_fd(channel);

		if (fd < 0)
			break;
		if (write(fd, text, length) >= 0)
			return true;
		if (errno != EBADF)
			break;
		/* The program has closed our descriptor, so open the file again. */
		atomic_compare_exchange_strong(&channel->fd, &fd, -1);
	}
	return false;
}

int vkpprintf(const char *format, va_list args)
{
	int saved_errno = errno, length = 0;
	char text[TEXT_MAX + 1];

	if (channel_fd(&print) >= 0) {
		/* Opening the file may have changed errno, which %m prints. */
		errno = saved_errno;
		length = vsnprintf(text, sizeof(text), format, args);

		/* An empty write would log nothing, so send a newline, which the kernel drops. */
		if (!length)
			channel_write(&print, "\n", 1);
		else if (length > 0 && !channel_write(&print, text, strlen(text)))
			length = 0;
	}
	errno = saved_errno;
	return length;
}

int kpprintf(const char *format, ...)
{
	va_list args;
	int length;

	va_start(args, format);
	length = vkpprintf(format, args);
	va_end(args);
	return length;
}

static void command(const char *line)
{
	int saved_errno = errno;

	channel_write(&control, line, strlen(line));
	errno = saved_errno;
}

void kptrace_mark(void)
{
	command("mark\n");
}

void kptrace_pause(void)
{
	command("pause\n");
}

void kptrace_restart(void)
{
	command("restart\n");
}
