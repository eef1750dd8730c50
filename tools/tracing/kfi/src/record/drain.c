// SPDX-License-Identifier: GPL-2.0
/*
 * Moving the pages of the ring buffer to a file for each CPU.
 *
 * The recorder sleeps until a buffer is a quarter full, and then splices whole
 * pages, hundreds at a time. It never chases the page that is being written.
 * That is read at the end, when the buffer has been switched off.
 *
 * A machine may have more CPUs than we can have descriptors. So a CPU's file is
 * open only while it is written, and the buffers that cannot be kept open are
 * looked at every few milliseconds.
 */
#include <errno.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "record/drain.h"
#include "util/file.h"

#define PIPE_SIZE	(1024 * 1024UL)

/* How often to look at a buffer that is not kept open, and at one that is not there yet */
#define CLOSED_MS	10
#define ABSENT_MS	1000

/* The descriptors that are left for all else */
#define SPARE_FDS	4

/**
 * struct drain - the open files
 * @instance: where the pages come from
 * @parts: where they go
 * @open: how many of the CPUs have their buffer kept open
 * @buffers: the trace_pipe_raw of those
 * @polls: @buffers, and one more for the caller's descriptor
 * @pipe: splice() needs one in between
 * @error: why a write failed. Its pages are gone, so nothing may be saved after it.
 */
struct drain {
	struct instance		*instance;
	const struct parts	*parts;
	unsigned int		open;
	int			*buffers;
	struct pollfd		*polls;
	int			pipe[2];
	int			error;
};

static void open_buffers(struct drain *drain)
{
	struct rlimit limit = {};

	/* A command has its process by now, and so keeps the limit that it was given. */
	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
		getrlimit(RLIMIT_NOFILE, &limit);
	}

	for (; drain->open < drain->parts->cpus; drain->open++) {
		int fd = instance_open_pages(drain->instance, drain->open);

		if (fd < 0 && errno != EMFILE)
			die("cannot open the buffer of CPU %u: %s", drain->open,
			    tracing_strerror(errno));
		if (fd < 0)
			return;
		/* Each new descriptor is the lowest that is free. */
		if ((rlim_t)fd + SPARE_FDS >= limit.rlim_cur) {
			close(fd);
			return;
		}
		drain->buffers[drain->open] = fd;
	}
}

/* The tracer must have been chosen. */
struct drain *drain_open(struct instance *instance, const struct parts *parts)
{
	struct drain *drain = must_have(calloc(1, sizeof(*drain)));

	drain->instance = instance;
	drain->parts = parts;
	drain->buffers = must_have(calloc(parts->cpus + 1, sizeof(*drain->buffers)));
	drain->polls = must_have(calloc(parts->cpus + 1, sizeof(*drain->polls)));
	if (pipe2(drain->pipe, O_CLOEXEC))
		die("cannot make a pipe: %m");
	/* A smaller pipe only takes more calls. */
	fcntl(drain->pipe[0], F_SETPIPE_SZ, PIPE_SIZE);
	open_buffers(drain);
	return drain;
}

/* Keeps errno. */
void drain_close(struct drain *drain)
{
	for (unsigned int cpu = 0; cpu < drain->open; cpu++)
		close_quietly(drain->buffers[cpu]);
	close_quietly(drain->pipe[0]);
	close_quietly(drain->pipe[1]);
	free(drain->buffers);
	free(drain->polls);
	free(drain);
}

/* A CPU that has never been online has no buffer. */
static bool is_nothing_to_read(int error)
{
	return error == EAGAIN || error == ENODEV;
}

/* Returns the bytes that have come into the pipe, or -1. */
static ssize_t fill_pipe(struct drain *drain, int buffer, size_t limit, bool to_the_end)
{
	ssize_t size = splice(buffer, NULL, drain->pipe[1], NULL, limit,
			      SPLICE_F_MOVE | SPLICE_F_NONBLOCK);

	if (to_the_end && (!size || (size < 0 && is_nothing_to_read(errno)))) {
		void *page __free(free) = page_alloc(&drain->parts->layout);

		size = read(buffer, page, drain->parts->layout.size);
		if (size > 0 && !write_fd(drain->pipe[1], page, size))
			return -1;
	}
	return size < 0 && is_nothing_to_read(errno) ? 0 : size;
}

static bool empty_pipe(struct drain *drain, unsigned int cpu, ssize_t size)
{
	loff_t at = (loff_t)(part_pages(drain->parts, cpu) * drain->parts->layout.size);
	int file = part_open(drain->parts, cpu_part(cpu).text, O_WRONLY);

	if (file < 0)
		return false;
	for (ssize_t put; size; size -= put) {
		errno = EIO;
		put = splice(drain->pipe[0], NULL, file, &at, size, SPLICE_F_MOVE);
		if (put <= 0) {
			close_quietly(file);
			return false;
		}
	}
	return !close(file);
}

/* Move up to @limit bytes, and at least a page if there is one. Returns the bytes, or -1. */
static ssize_t move_pages(struct drain *drain, unsigned int cpu, uint64_t limit, bool to_the_end)
{
	const size_t page = drain->parts->layout.size;
	const bool is_open = cpu < drain->open;
	int buffer = is_open ? drain->buffers[cpu] : instance_open_pages(drain->instance, cpu);
	ssize_t size = -1;

	if (buffer >= 0)
		size = fill_pipe(drain, buffer, max_u64(min_u64(limit, PIPE_SIZE) / page, 1) * page,
				 to_the_end);
	if (buffer >= 0 && !is_open)
		close_quietly(buffer);
	if (size < 0 || (size && !empty_pipe(drain, cpu, size))) {
		drain->error = errno;
		return -1;
	}
	return size;
}

/* The bytes that may still be saved */
static uint64_t room_above(const struct drain *drain, uint64_t margin)
{
	return margin ? excess(parts_room(drain->parts), margin) : UINT64_MAX;
}

static void wait_for_pages(struct drain *drain, int wake_fd, int timeout_ms)
{
	unsigned int timeout = timeout_ms;

	for (unsigned int cpu = 0; cpu < drain->open; cpu++) {
		struct pollfd *entry = &drain->polls[cpu];
		bool absent = entry->revents & POLLERR;

		/* With no buffer, it would end each poll at once. Look again in a while. */
		*entry = (struct pollfd){ absent ? -1 : drain->buffers[cpu], POLLIN, 0 };
		if (absent)
			timeout = min_u64(timeout, ABSENT_MS);
	}
	if (drain->open < drain->parts->cpus)
		timeout = min_u64(timeout, CLOSED_MS);
	drain->polls[drain->open] = (struct pollfd){ wake_fd, POLLIN, 0 };
	poll(drain->polls, drain->open + 1, (int)timeout);
}

/**
 * drain_round - wait for pages, and save them
 * @drain: the buffer
 * @wake_fd: the wait also ends when this is readable
 * @timeout_ms: or after this long; -1 is no limit
 * @margin: the bytes of the disk to leave free
 *
 * Return: false, with the reason in errno, if no more can be saved.
 */
bool drain_round(struct drain *drain, int wake_fd, int timeout_ms, uint64_t margin)
{
	wait_for_pages(drain, wake_fd, timeout_ms);

	for (unsigned int cpu = 0; cpu < drain->parts->cpus; cpu++) {
		uint64_t room;

		if (cpu < drain->open && !(drain->polls[cpu].revents & POLLIN))
			continue;
		room = room_above(drain, margin);
		errno = ENOSPC;
		if (!room || move_pages(drain, cpu, room, false) < 0)
			return false;
	}
	return true;
}

/* Save what is in the buffer. The CPUs take turns, so a busy one does not take all the room. */
bool drain_rest(struct drain *drain, uint64_t margin)
{
	/* More than the buffer can have held, so that one that is still on is not chased */
	uint64_t left = 2 * instance_size(drain->instance) + PIPE_SIZE;

	for (uint64_t moved = 1; moved && left && !drain->error; left = excess(left, moved)) {
		const uint64_t share = room_above(drain, margin) / drain->parts->cpus;

		if (!share) {
			const bool is_empty = !instance_counts(drain->instance).waiting;

			errno = ENOSPC;
			return is_empty;
		}
		moved = 0;
		for (unsigned int cpu = 0; cpu < drain->parts->cpus && !drain->error; cpu++)
			moved += move_pages(drain, cpu, share, true);
	}
	errno = drain->error;
	return !errno;
}
