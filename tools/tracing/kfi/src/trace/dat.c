// SPDX-License-Identifier: GPL-2.0
/* Reading a trace.dat with libtracecmd */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "trace/dat.h"
#include "trace/guard.h"
#include "util/file.h"
#include "util/text.h"

#define RECORDS_PER_RELEASE	32768

/* The largest sub-buffer that the kernel offers */
#define RECORD_SIZE_MAX	(1024 * 1024)

/**
 * struct dat_file - an open file
 * @fd: stays open
 * @top: the top-level instance
 * @instances: the others; NULL where one cannot be read
 * @count: of those
 */
struct dat_file {
	int			fd;
	struct tracecmd_input	*top;
	struct tracecmd_input	**instances;
	int			count;
};

static void close_handles(void *data)
{
	struct dat_file *file = data;

	for (int i = 0; i < file->count; i++)
		tracecmd_close(file->instances[i]);
	tracecmd_close(file->top);
}

static void close_file(struct dat_file *file)
{
	guard_run(close_handles, file);
	free(file->instances);
	*file = (struct dat_file){};
}

/* The library prints some complaints itself, even on standard output. Ours say more. */
static void mute(int saved[2])
{
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	fflush(stdout);
	for (int i = 0; i < 2; i++) {
		saved[i] = dup(STDOUT_FILENO + i);
		dup2(null, STDOUT_FILENO + i);
	}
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

/* Returns whether all of it can be read. */
static bool open_file(struct dat_file *file, int fd)
{
	bool whole;
	int saved[2];

	*file = (struct dat_file){ .fd = fd };
	mute(saved);
	whole = guard_run(open_handles, file) && file->top;
	unmute(saved);
	for (int i = 0; i < file->count; i++)
		whole &= !!file->instances[i];
	return whole;
}

static void open_what_is_left(struct dat_file *file, struct trace *trace)
{
	bool renumbered = false;
	int mended = dat_mend(trace, &renumbered);

	if (mended >= 0) {
		emit_damage(trace, "the file is truncated%s",
			    renumbered ? ", so its CPUs are numbered as they come" : "");
		close_file(file);
		open_file(file, mended);
		close(mended);
	}
	emit_damage(trace,
		    "the file is truncated or damaged, or is of a kind that libtracecmd lacks");
}

/*
 * The library maps a CPU's whole data, and what has been read stays resident.
 * Dropping the pages of a read-only mapping of a file changes nothing else.
 */
static void release_mapping_of(const void *data)
{
	char *maps __free(free) = read_file("/proc/self/maps", SIZE_MAX, NULL);

	for (char *rest = maps, *line; (line = strsep(&rest, "\n"));) {
		uintptr_t start = strtoull(line, &line, 16), at = (uintptr_t)data;
		uintptr_t end = *line ? strtoull(line + 1, &line, 16) : 0;

		if (at >= start && at < end && skip_prefix(line, " r--") && strchr(line, '/'))
			madvise((char *)data - (at - start), end - start, MADV_DONTNEED);
	}
}

static int take_record(struct tracecmd_input *handle, struct tep_record *record, int cpu,
		       void *data)
{
	struct dat *dat = data;

	(void)handle;
	if (record->size < 0 || record->size > RECORD_SIZE_MAX) {
		emit_damage(dat->trace, "the file is damaged");
		return 0;
	}
	/* A size that leads out of the file's pages is the library's fault too. */
	if (record->size)
		__atomic_load_n((const char *)record->data + record->size - 1, __ATOMIC_RELAXED);

	guard_set_in_library(false);
	if (record->missed_events) {
		const struct gap gap = {
			dat->instance, record->ts,
			record->missed_events > 0 ? record->missed_events : 0, cpu
		};

		emit_gap(dat->trace, &gap);
	}
	dat_take_record(dat, record);
	if (++dat->records % RECORDS_PER_RELEASE == 0)
		release_mapping_of(record->data);
	guard_set_in_library(true);
	return 0;
}

static void take_records(void *data)
{
	const struct dat *dat = data;

	tracecmd_iterate_events(dat->handle, NULL, 0, take_record, data);
}

static void read_instance(struct trace *trace, struct tracecmd_input *handle, const char *name)
{
	struct dat dat = {
		.trace = trace,
		.handle = handle,
		.tep = tracecmd_get_tep(handle),
		.instance = names_text(&trace->names, name),
		.graph = { .trace = trace },
	};

	if (!emit_wants(trace, dat.instance))
		return;
	dat.swap = tep_is_file_bigendian(dat.tep) != !!tep_is_bigendian();
	if (!guard_run(take_records, &dat))
		emit_damage(trace, "the file is damaged");
	graph_finish(&dat.graph);

	map_free(&dat.layouts, free);
	map_free(&dat.sites, NULL);
	free(dat.modules);
}

void dat_read(struct trace *trace)
{
	struct dat_file file = {};

	tep_set_loglevel(TEP_LOG_NONE);
	tracecmd_set_loglevel(TEP_LOG_NONE);
	if (dat_is_cut_v6(trace) || !open_file(&file, trace->fd))
		open_what_is_left(&file, trace);

	if (file.top)
		read_instance(trace, file.top, "");
	for (int i = 0; i < file.count; i++) {
		if (file.instances[i])
			read_instance(trace, file.instances[i],
				      tracecmd_buffer_instance_name(file.top, i));
	}
	close_file(&file);
}
