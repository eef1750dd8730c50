// SPDX-License-Identifier: GPL-2.0
/* Opening and closing a trace.dat with libtracecmd */
#include <fcntl.h>
#include <unistd.h>

#include "read/dat/library.h"

static void close_handles(void *data)
{
	struct dat_file *file = data;

	for (int i = 0; i < file->count; i++)
		tracecmd_close(file->instances[i]);
	tracecmd_close(file->top);
}

void dat_close(struct dat_file *file)
{
	guard_run(close_handles, file);
	free(file->instances);
	*file = (struct dat_file){};
}

/*
 * Silence the library while it opens a file. libtracecmd 1.3.0 to 1.5.5 print some
 * errors whatever the log level is, such as "File possibly truncated" on standard
 * output.
 */
static void mute(int saved[2])
{
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	fflush(stdout);
	for (int i = 0; i < 2; i++)
		saved[i] = must_dup(STDOUT_FILENO + i);
	if (null < 0)
		return;
	dup2(null, STDOUT_FILENO);
	dup2(null, STDERR_FILENO);
	close(null);
}

static void unmute(const int saved[2])
{
	fflush(stdout);
	for (int i = 0; i < 2; i++) {
		dup2(saved[i], STDOUT_FILENO + i);
		close(saved[i]);
	}
}

static void open_handles(void *data)
{
	struct dat_file *file = data;
	int count;

	lseek(file->fd, 0, SEEK_SET);
	file->top = tracecmd_open_fd(dup(file->fd), TRACECMD_FL_LOAD_NO_PLUGINS);
	count = file->top ? tracecmd_buffer_instances(file->top) : 0;
	file->instances = must_have(calloc(count + 1, sizeof(struct tracecmd_input *)));
	for (; file->count < count; file->count++)
		file->instances[file->count] =
			tracecmd_buffer_instance_handle(file->top, file->count);
}

/* Returns whether every instance could be opened. Call dat_close() in either case. */
bool dat_open(struct dat_file *file, int fd)
{
	bool whole;
	int saved[2];

	*file = (struct dat_file){ .fd = fd };
	tep_set_loglevel(TEP_LOG_NONE);
	tracecmd_set_loglevel(TEP_LOG_NONE);
	mute(saved);
	whole = guard_run(open_handles, file) && file->top;
	unmute(saved);
	for (int i = 0; i < file->count; i++)
		whole &= !!file->instances[i];
	return whole;
}
