// SPDX-License-Identifier: GPL-2.0
/*
 * Moving the pages of the ring buffer to a file for each CPU.
 *
 * The recorder is traced like any other task, so it makes as few system calls
 * as it can. It sleeps until a buffer is a quarter full, and then splices whole
 * pages, hundreds at a time. It never chases the page that is being written,
 * to which each of its own calls would add. That is read at the end, when the
 * buffer has been switched off.
 */
#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "record/drain.h"
#include "record/undo.h"
#include "util/file.h"

#define PIPE_SIZE	(1024 * 1024UL)

/* Being behind is moving this many times a buffer's size, with no chance to sleep. */
#define BEHIND_BUFFERS	4

/**
 * struct drain - the open files
 * @cpus: the length of the arrays
 * @buffers: each CPU's trace_pipe_raw
 * @files: where its pages go
 * @polls: @buffers, and one more for the caller's descriptor
 * @pipe: splice() needs one in between
 * @size: of the largest CPU's buffer, in bytes
 */
struct drain {
	unsigned int	cpus;
	int		*buffers;
	int		*files;
	struct pollfd	*polls;
	int		pipe[2];
	uint64_t	size;
};

static bool drain_close(void *data)
{
	struct drain *drain = data;
	bool ok = true;

	for (unsigned int cpu = 0; cpu < drain->cpus; cpu++) {
		close(drain->buffers[cpu]);
		if (close(drain->files[cpu])) {
			say("cannot save the records: %m");
			ok = false;
		}
	}
	close(drain->pipe[0]);
	close(drain->pipe[1]);
	free(drain->buffers);
	free(drain->files);
	free(drain->polls);
	free(drain);
	return ok;
}

static uint64_t buffer_size(struct instance *instance, unsigned int cpu)
{
	ssize_t kb = tracefs_instance_get_buffer_size(instance->handle, (int)cpu);

	return kb > 0 ? kb * 1024ULL : 0;
}

/* The tracer must have been chosen. An undo step closes the files. */
struct drain *drain_open(struct instance *instance, struct output *output)
{
	struct drain *drain = must_have(calloc(1, sizeof(*drain)));
	unsigned int cpus = instance_cpus(instance);

	drain->buffers = must_have(calloc(cpus + 1, sizeof(*drain->buffers)));
	drain->files = must_have(calloc(cpus + 1, sizeof(*drain->files)));
	drain->polls = must_have(calloc(cpus + 1, sizeof(*drain->polls)));
	if (pipe2(drain->pipe, O_CLOEXEC))
		die("cannot make a pipe: %m");
	undo_push(drain_close, drain);

	/* A smaller pipe only takes more calls. */
	fcntl(drain->pipe[0], F_SETPIPE_SZ, PIPE_SIZE);

	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		char *file __free(free) = format("per_cpu/cpu%u/trace_pipe_raw", cpu);

		drain->files[cpu] = output_add_cpu(output);
		drain->buffers[cpu] = tracefs_instance_file_open(instance->handle, file,
								 O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		if (drain->buffers[cpu] < 0)
			die("cannot open %s: %s", file, tracing_strerror(errno));
		drain->cpus++;
		drain->size = max_u64(drain->size, buffer_size(instance, cpu));
	}
	return drain;
}

/* A CPU that has never been online has no buffer. */
static bool is_nothing_to_read(int error)
{
	return error == EAGAIN || error == ENODEV;
}

/* Move up to a pipeful of whole pages. Returns the bytes, or -1. */
static ssize_t move_pages(struct drain *drain, unsigned int cpu)
{
	ssize_t size = splice(drain->buffers[cpu], NULL, drain->pipe[1], NULL, PIPE_SIZE,
			      SPLICE_F_MOVE | SPLICE_F_NONBLOCK);

	if (size < 0)
		return is_nothing_to_read(errno) ? 0 : -1;

	for (ssize_t left = size, put; left; left -= put) {
		put = splice(drain->pipe[0], NULL, drain->files[cpu], NULL, left, SPLICE_F_MOVE);
		if (put <= 0)
			return -1;
	}
	return size;
}

/* Returns as poll() does. */
static int wait_for_pages(struct drain *drain, bool sleep)
{
	int timeout = -1;

	for (unsigned int cpu = 0; cpu < drain->cpus; cpu++) {
		struct pollfd *entry = &drain->polls[cpu];
		bool absent = entry->revents & POLLERR;

		/* With no buffer, it would end each poll at once. Look again in a while. */
		*entry = (struct pollfd){ absent ? -1 : drain->buffers[cpu], POLLIN, 0 };
		if (absent)
			timeout = 1000;
	}
	return poll(drain->polls, drain->cpus + 1, sleep ? timeout : 0);
}

/* Save records as they come. @wake_fd is looked at in every round, however busy. */
enum drain_result drain_until(struct drain *drain, int wake_fd)
{
	struct pollfd *wake = &drain->polls[drain->cpus];
	uint64_t unrested = 0;

	*wake = (struct pollfd){ wake_fd, POLLIN, 0 };
	while (unrested <= BEHIND_BUFFERS * drain->size) {
		uint64_t moved = 0;

		if (wait_for_pages(drain, !unrested) < 0) {
			if (errno == EINTR)
				continue;
			say("cannot wait for records: %m");
			return DRAIN_FAILED;
		}
		if (wake->revents)
			return DRAIN_WOKEN;

		for (unsigned int cpu = 0; cpu < drain->cpus; cpu++) {
			ssize_t size = 0;

			if (drain->polls[cpu].revents & POLLIN)
				size = move_pages(drain, cpu);
			if (size < 0) {
				say("cannot save the records: %m");
				return DRAIN_FAILED;
			}
			/* Each CPU has its own buffer, so the busiest counts. */
			if ((uint64_t)size > moved)
				moved = size;
		}
		unrested = moved ? unrested + moved : 0;
	}
	return DRAIN_BEHIND;
}

static bool drain_cpu(struct drain *drain, unsigned int cpu)
{
	char *page __free(free) = must_have(malloc(getpagesize()));
	/* More than the buffer can have held, so that one that is still on is not chased */
	uint64_t left = 2 * drain->size + PIPE_SIZE;
	ssize_t size = 0;

	while (left && (size = move_pages(drain, cpu)) > 0)
		left = excess(left, size);
	if (size < 0)
		return false;

	while (left && (size = read(drain->buffers[cpu], page, getpagesize())) > 0) {
		if (!write_fd(drain->files[cpu], page, size))
			return false;
		left = excess(left, size);
	}
	return size >= 0 || is_nothing_to_read(errno);
}

/* Save all that is in the buffer now. */
bool drain_rest(struct drain *drain)
{
	for (unsigned int cpu = 0; cpu < drain->cpus; cpu++) {
		if (!drain_cpu(drain, cpu)) {
			say("cannot save the records: %m");
			return false;
		}
	}
	return true;
}
