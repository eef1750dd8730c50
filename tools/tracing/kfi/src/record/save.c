// SPDX-License-Identifier: GPL-2.0
/*
 * From a buffer to the parts of a trace. When the disk is short, the symbols
 * that no record needs go first. Then a trace loses its end, or its start if it
 * was kept in the buffer for the sake of its end.
 */
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "record/head.h"
#include "record/join.h"
#include "record/kallsyms.h"
#include "record/save.h"
#include "record/trim.h"

/* The traced command may need the disk too. */
#define MARGIN_SHARE	16
#define MARGIN_MAX	(16UL * 1024 * 1024)

#define NOT_SAVED	"the %s of the recording could not be saved: %s"

/* Write all that is known before the records. @events is as for head_formats(). */
void save_begin(struct save *save, const char *events)
{
	struct bytes formats __free(bytes) = head_formats(save->instance->handle, events);
	char *clock __free(free) = tracing_read(save->instance->handle, "trace_clock");
	struct parts *parts = &save->output->parts;
	bool ok = true;

	for (unsigned int cpu = instance_cpus(save->instance); ok && cpu--;)
		ok = part_write(parts, cpu_part(cpu).text, "", 0);
	if (!ok || !part_write(parts, PART_CLOCK, clock, strlen(clock)) ||
	    !part_write(parts, PART_FORMATS, formats.data, formats.size) || !parts_survey(parts))
		die("cannot write %s: %m", save->output->path);
}

static bool write_names(const struct save *save, const char *symbols)
{
	char *printk __free(free) = tracing_try_read(NULL, "printk_formats");
	char *tasks __free(free) = tracing_try_read(NULL, "saved_cmdlines");
	struct bytes names __free(bytes) = head_names(symbols, printk ?: "", tasks ?: "");
	const struct parts *parts = &save->output->parts;

	if (part_write(parts, PART_NAMES, names.data, names.size))
		return true;
	if (!is_out_of_room(errno) || !part_exists(parts, PART_NAMES))
		return false;
	part_remove(parts, PART_NAMES);
	return part_write(parts, PART_NAMES, names.data, names.size);
}

/* So that what is saved can be read even after a crash, unless the records need the room more */
void save_symbols_early(struct save *save)
{
	char *symbols __free(free) = kallsyms_text(save->instance->handle);

	if (strlen(symbols) < parts_room(&save->output->parts) / 2)
		write_names(save, symbols);
}

/* The tracer must have been chosen. */
void save_as_they_come(struct save *save)
{
	save->margin = min_u64(parts_room(&save->output->parts) / MARGIN_SHARE, MARGIN_MAX);
	save->drain = drain_open(save->instance, &save->output->parts);
}

/* Wait for @wake_fd, or less. A timeout of -1 is none. Returns false if no more can be saved. */
bool save_wait(struct save *save, int wake_fd, int timeout_ms)
{
	struct pollfd wake = { wake_fd, POLLIN, 0 };

	if (!save->drain)
		poll(&wake, 1, timeout_ms);
	else if (!drain_round(save->drain, wake_fd, timeout_ms, save->margin))
		save->error = errno;
	return !save->error;
}

/* Note that records are missing for the reason in errno. The first reason is the one told. */
static void note_failure(struct save *save)
{
	save->error = save->error ?: errno;
	output_note(save->output, NOT_SAVED, save->peek ? "start" : "end", strerror(save->error));
}

/* Tell the user the same, before save_end(). */
void save_warn(const struct save *save)
{
	if (save->error)
		warning(NOT_SAVED "; the trace is partial", save->peek ? "start" : "end",
			strerror(save->error));
}

/* Save the newest @pages, or as many of them as fit. */
static bool save_newest(struct save *save, uint64_t pages)
{
	const struct parts *parts = &save->output->parts;

	while (!peek_save(save->peek, pages, &save->records)) {
		if (!is_out_of_room(errno) || !pages)
			return false;
		note_failure(save);
		pages = min_u64(parts_pages(parts), pages - 1);
	}
	return true;
}

static void drain_to_the_end(struct save *save)
{
	const uint64_t before = save->drain ? 0 : instance_counts(save->instance).read;
	const struct parts *parts = &save->output->parts;

	if (!save->drain)
		save->drain = drain_open(save->instance, parts);
	/* If the disk has ended the recording, the command is still running. */
	if (!drain_rest(save->drain, save->error ? save->margin / 2 : 0) || save->error)
		note_failure(save);
	drain_close(save->drain);
	save->drain = NULL;
	save->records = instance_counts(save->instance).read - before;
}

static bool make_room(struct save *save)
{
	const uint64_t pages = parts_pages(&save->output->parts);

	if (!is_out_of_room(errno) || !pages)
		return false;
	note_failure(save);
	return save->peek ? save_newest(save, pages - pages / 32 - 1) : output_cut(save->output);
}

static bool plan(struct save *save, const char *symbols)
{
	return write_names(save, symbols) && join_plan(&save->output->parts, &save->output->notes);
}

static bool plan_what_fits(struct save *save)
{
	char *symbols __free(free) = kallsyms_text(save->instance->handle);
	char *needed __free(free) = NULL;

	if (plan(save, symbols))
		return true;
	if (!is_out_of_room(errno))
		return false;

	needed = trim_symbols(symbols, &save->output->parts);
	while (!plan(save, needed)) {
		if (!make_room(save))
			return false;
	}
	return true;
}

/* With the buffer off: save what fits of it, and plan the join. Returns false, with errno. */
bool save_rest(struct save *save)
{
	const struct parts *parts = &save->output->parts;

	if (!save->drain && !instance_counts(save->instance).read)
		save->peek = peek_open(save->instance, parts);
	if (!save->peek)
		drain_to_the_end(save);
	if ((save->peek && !save_newest(save, peek_pages(save->peek))) || !plan_what_fits(save))
		return false;

	if (save->error)
		save->records = parts_records(parts);
	errno = save->error;
	return save->records || !save->error;
}

/* The same for a buffer that outlives us. It keeps its records until save_end(). */
bool save_all_or_nothing(struct save *save)
{
	char *symbols __free(free) = kallsyms_text(save->instance->handle);
	const struct parts *parts = &save->output->parts;

	save->peek = peek_open(save->instance, parts);
	if (save->peek)
		return peek_save(save->peek, UINT64_MAX, &save->records) && plan(save, symbols);

	/* To read the records is then to take them out, so there must be room for a full buffer. */
	errno = ENOSPC;
	if (parts_room(parts) < instance_size(save->instance) + strlen(symbols))
		return false;
	drain_to_the_end(save);
	return plan_what_fits(save);
}

/* Let go of the buffer. @consume: take the records that were saved out of it */
void save_end(struct save *save, bool consume)
{
	if (save->drain)
		drain_close(save->drain);
	if (save->peek)
		peek_close(save->peek, consume);
	save->drain = NULL;
	save->peek = NULL;
}
