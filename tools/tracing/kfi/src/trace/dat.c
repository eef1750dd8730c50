// SPDX-License-Identifier: GPL-2.0
/* Reading a trace.dat with libtracecmd */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "trace/dat.h"
#include "trace/guard.h"

/* The largest sub-buffer that the kernel offers */
#define RECORD_SIZE_MAX	(1 << 20)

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
		file->instances[file->count] = tracecmd_buffer_instance_handle(file->top, file->count);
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
	emit_damage(trace, "the file is truncated or damaged, or is of a kind that libtracecmd lacks");
}

static int take_record(struct tracecmd_input *handle, struct tep_record *record, int cpu, void *data)
{
	struct dat *dat = data;

	(void)handle;
	if (record->size < 0 || record->size > RECORD_SIZE_MAX) {
		emit_damage(dat->trace, "the file is damaged");
		return 0;
	}
	/* A size that leads out of the file's pages is the library's fault too. */
	if (record->size)
		(void)((const volatile char *)record->data)[record->size - 1];

	guard_is_in_library = false;
	if (record->missed_events) {
		const struct gap gap = {
			dat->instance, record->ts,
			record->missed_events > 0 ? record->missed_events : 0, cpu
		};

		emit_gap(dat->trace, &gap);
	}
	dat_take_record(dat, record);
	guard_is_in_library = true;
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
