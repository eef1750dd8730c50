// SPDX-License-Identifier: GPL-2.0
/*
 * Draining the ring buffer into a file for each CPU, while it is being
 * recorded.
 *
 * The recorder sleeps until a CPU's buffer is a quarter full, and then splices
 * complete pages, hundreds at a time. The page that the kernel is still writing
 * is read only at the end, when the buffer has been switched off.
 *
 * A machine may have more CPUs than a process can have descriptors. So a CPU's
 * file is open only while it is written, and the buffers that cannot be kept
 * open are checked every few milliseconds.
 */
#include <errno.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "record/save/internal.h"

#define PIPE_SIZE	(1024 * 1024UL)

/* How often to check a buffer that is not kept open, and that of a CPU that has none yet */
#define CLOSED_MS	10
#define ABSENT_MS	1000

/* The descriptors that are kept free for other uses */
#define SPARE_FDS	4

/**
 * struct drain - the state of draining one instance
 * @instance: where the pages come from
 * @parts: where they go
 * @open: the number of CPUs, from CPU 0 on, whose buffers are kept open
 * @buffers: the descriptors of those CPUs' trace_pipe_raw
 * @polls: @buffers, and one more for the caller's descriptor
 * @pipe: the pipe that splice() needs between a buffer and a file
 * @error: the errno of a failed write. Its pages are gone, so nothing may be saved after it.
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

	/* The command has been forked already, so it does not inherit the raised limit. */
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
		/* The kernel returns the lowest free descriptor, so @fd tells how many are left. */
		if ((rlim_t)fd + SPARE_FDS >= limit.rlim_cur) {
			close(fd);
			return;
		}
		drain->buffers[drain->open] = fd;
	}
}

/* The tracer must have been selected, since it cannot change while a buffer is open. */
struct drain *drain_open(struct instance *instance, const struct parts *parts)
{
	struct drain *drain = must_have(calloc(1, sizeof(*drain)));

	drain->instance = instance;
	drain->parts = parts;
	drain->buffers = must_have(calloc(parts->cpus + 1, sizeof(*drain->buffers)));
	drain->polls = must_have(calloc(parts->cpus + 1, sizeof(*drain->polls)));
	if (pipe2(drain->pipe, O_CLOEXEC))
		die("cannot make a pipe: %m");
	/* A failure is harmless: a smaller pipe only takes more system calls. */
	fcntl(drain->pipe[0], F_SETPIPE_SZ, PIPE_SIZE);
	open_buffers(drain);
	return drain;
}

/* This preserves errno. */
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

/*
 * Move pages from @buffer to the pipe. With @to_the_end, also take the last
 * page, which is incomplete and so cannot be spliced. Returns the number of
 * bytes, or -1.
 */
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

/* Returns how many bytes can be written while leaving @margin free. A @margin of 0 is no limit. */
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

		/* A CPU with no buffer makes poll() return at once, so leave it out for a while. */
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
 * @wake_fd: the wait also ends when this descriptor is readable
 * @timeout_ms: the longest time to wait; -1 is no limit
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

/*
 * Save all that is left in the buffer. The CPUs take turns, so that a busy one
 * does not use all the disk space. Returns false, with the reason in errno, if
 * some records cannot be saved.
 */
bool drain_rest(struct drain *drain, uint64_t margin)
{
	/* This bound, above the buffer's size, ends the loop even if records keep arriving. */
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
