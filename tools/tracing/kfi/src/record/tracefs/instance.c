// SPDX-License-Identifier: GPL-2.0
/*
 * Creating, controlling and removing a tracefs instance. A recording goes to an
 * instance of its own, so its tracer, buffer size, clock and options disappear
 * with it, and the user's own buffers are never touched.
 */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "record/tracefs/tracefs.h"

/* A new instance inherits the options of the top level, so these are set explicitly. */
static const struct {
	const char *file, *value;
} settings[] = {
	{ "tracing_on", "0" },
	/* Only in overwrite mode does the kernel mark where records are missing. */
	{ "options/overwrite", "1" },
	{ "options/record-cmd", "1" },
	{ "options/stacktrace", "0" },
	{ "options/userstacktrace", "0" },
	/* Unlike the default clock, this orders the records of different CPUs correctly. */
	{ "trace_clock", "mono" },
	/* Wake the reader when a buffer is a quarter full; see record/save/drain.c. */
	{ "buffer_percent", "25" },
};

/* If the instance cannot be removed, this says why, stops its tracer and returns false. */
bool instance_remove(struct instance *instance)
{
	char *path __free(free) = format("%s/instances/%s", tracefs_tracing_dir(), instance->name);

	/* The files of a process that was killed take a moment to close. */
	for (int tries = 0; rmdir(path) && errno != ENOENT; tries++) {
		if (errno != EBUSY || tries == 100) {
			say("cannot remove %s: %s", path, tracing_strerror(errno));
			if (instance->handle)
				tracefs_tracer_clear(instance->handle);
			return false;
		}
		usleep(50000);
	}
	return true;
}

static bool remove_instance(void *instance)
{
	return instance_remove(instance);
}

/* Push the undo step that removes the instance. Call this before instance_create(). */
void instance_claim(struct instance *instance)
{
	undo_push(remove_instance, instance);
}

/* The new instance has tracing_on at 0, and a buffer of the kernel's default size. */
void instance_create(struct instance *instance)
{
	instance->handle = tracefs_instance_create(instance->name);
	if (!instance->handle)
		die("cannot create a trace buffer: %s", tracing_strerror(errno));

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		if (tracefs_file_exists(instance->handle, settings[i].file))
			tracing_set(instance->handle, settings[i].file, settings[i].value);
	}
}

void instance_resize(struct instance *instance, uint64_t kb_per_cpu)
{
	char *size __free(free) = format("%" PRIu64, kb_per_cpu);

	if (!tracing_try_write(instance->handle, "buffer_size_kb", O_TRUNC, size, strlen(size)))
		die("cannot have a buffer of %s KiB for each CPU: %m; try a smaller --buffer-size",
		    size);
}

static char *new_error(struct tracefs_instance *handle, const char *file, const char *before)
{
	char *after __free(free) = tracing_read(handle, "error_log");

	return error_log_explain(before, after, file, NULL);
}

/*
 * Append @value to a file that arms something, such as set_event. Returns 0 or
 * an errno. After a failure, *@logged is the reason that the kernel put in the
 * instance's error_log or the top level's, or NULL if it logged none.
 */
int instance_try(struct instance *instance, const char *file, const char *value, char **logged)
{
	char *own __free(free) = tracing_read(instance->handle, "error_log");
	char *top __free(free) = tracing_read(NULL, "error_log");
	int error;

	if (tracing_try_write(instance->handle, file, O_APPEND, value, strlen(value)))
		return 0;

	error = errno;
	*logged = new_error(instance->handle, file, own) ?: new_error(NULL, file, top);
	return error;
}

void instance_set_tracer(struct instance *instance, const char *tracer)
{
	char *logged = NULL;
	int error = instance_try(instance, "current_tracer", tracer, &logged);

	if (error)
		die("cannot start the %s tracer: %s", tracer, logged ?: tracing_strerror(error));
}

void instance_switch(struct instance *instance, bool on)
{
	tracing_set(instance->handle, "tracing_on", on ? "1" : "0");
}

/* Returns the number of possible CPUs, whether they are online or not. */
unsigned int instance_cpus(struct instance *instance)
{
	for (unsigned int cpus = 0; ; cpus++) {
		char *directory __free(free) = format("per_cpu/cpu%u", cpus);

		if (!tracefs_dir_exists(instance->handle, directory))
			return cpus;
	}
}

/* Returns the total size of all CPUs' buffers in bytes. */
uint64_t instance_size(struct instance *instance)
{
	char *kb __free(free) = tracing_read(instance->handle, "buffer_total_size_kb");

	return strtoull(kb, NULL, 10) * 1024;
}

/* Open a CPU's trace_pipe_raw. Returns a non-blocking descriptor, or -1. */
int instance_open_pages(struct instance *instance, unsigned int cpu)
{
	char *file __free(free) = format("per_cpu/cpu%u/trace_pipe_raw", cpu);

	return tracefs_instance_file_open(instance->handle, file,
					  O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

struct buffer_counts instance_cpu_counts(struct instance *instance, unsigned int cpu)
{
	char *file __free(free) = format("per_cpu/cpu%u/stats", cpu);
	char *stats __free(free) = tracing_read(instance->handle, file);

	return (struct buffer_counts){
		.waiting = count_of(stats, "entries"),
		.read = count_of(stats, "read events"),
		.overwritten = count_of(stats, "overrun"),
		.refused = count_of(stats, "commit overrun") + count_of(stats, "dropped events"),
	};
}

struct buffer_counts instance_counts(struct instance *instance)
{
	struct buffer_counts all = {};

	for (unsigned int cpu = instance_cpus(instance); cpu--;) {
		const struct buffer_counts counts = instance_cpu_counts(instance, cpu);

		all.waiting += counts.waiting;
		all.read += counts.read;
		all.overwritten += counts.overwritten;
		all.refused += counts.refused;
	}
	return all;
}
