// SPDX-License-Identifier: GPL-2.0
/*
 * Saving a buffer into the parts of a trace, as far as the disk has room.
 *
 * A buffer is either drained while it is recorded (drain.c), or left alone and
 * mapped at the end (peek.c). When the disk is short, the symbols that no
 * record needs are dropped first. After that, a drained trace loses its end. A
 * mapped one loses its start, since a flight recorder is kept for its newest
 * records.
 */
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "record/save/internal.h"

/* While recording, leave 1/16 of the free space, up to 16 MiB, for the traced command. */
#define MARGIN_SHARE	16
#define MARGIN_MAX	(16UL * 1024 * 1024)

#define NOT_SAVED	"the %s of the recording could not be saved: %s"

/* Write the parts that are known before any record. @events is as for event_formats(). */
void save_begin(struct save *save, const char *events)
{
	struct bytes formats __free(bytes) = event_formats(save->instance->handle, events);
	char *clock __free(free) = tracing_read(save->instance->handle, "trace_clock");
	struct parts *parts = &save->output->parts;
	bool ok = true;

	for (unsigned int cpu = instance_cpus(save->instance); ok && cpu--;)
		ok = part_write(parts, cpu_part(cpu).text, "", 0);
	if (!ok || !part_write(parts, PART_CLOCK, clock, strlen(clock)) ||
	    !part_write(parts, PART_FORMATS, formats.data, formats.size) || !parts_scan(parts))
		die("cannot write %s: %m", save->output->path);
}

static bool write_names(const struct save *save, const char *symbols)
{
	char *printk __free(free) = tracing_try_read(NULL, "printk_formats");
	char *tasks __free(free) = tracing_try_read(NULL, "saved_cmdlines");
	char *labeled __free(free) = with_labels(&save->output->labels, symbols);
	struct bytes names __free(bytes) = header_names(labeled, printk ?: "", tasks ?: "");
	const struct parts *parts = &save->output->parts;

	if (part_write(parts, PART_NAMES, names.data, names.size))
		return true;
	if (!is_out_of_room(errno) || !part_exists(parts, PART_NAMES))
		return false;
	part_remove(parts, PART_NAMES);
	return part_write(parts, PART_NAMES, names.data, names.size);
}

/*
 * Save the symbols before the recording, so that the parts are readable even
 * after a crash. This is skipped if the symbols would take half of the free
 * space.
 */
void save_symbols_early(struct save *save)
{
	char *symbols __free(free) = kallsyms_text(save->instance->handle);

	if (strlen(symbols) < parts_room(&save->output->parts) / 2)
		write_names(save, symbols);
}

/* Save records as they arrive, in save_wait(). The tracer must have been selected already. */
void save_start_draining(struct save *save)
{
	save->margin = min_u64(parts_room(&save->output->parts) / MARGIN_SHARE, MARGIN_MAX);
	save->drain = drain_open(save->instance, &save->output->parts);
}

/*
 * Wait until @wake_fd is readable, the timeout passes (-1 is none), or pages
 * arrive and have been saved. Returns false if no more can be saved.
 */
bool save_wait(struct save *save, int wake_fd, int timeout_ms)
{
	struct pollfd wake = { wake_fd, POLLIN, 0 };

	if (!save->drain)
		poll(&wake, 1, timeout_ms);
	else if (!drain_round(save->drain, wake_fd, timeout_ms, save->margin))
		save->error = errno;
	return !save->error;
}

/* Note in the trace that records are missing. The first errno is the reason that is given. */
static void note_failure(struct save *save)
{
	save->error = save->error ?: errno;
	output_note(save->output, NOT_SAVED, save->peek ? "start" : "end", strerror(save->error));
}

/* Warn the user if some records were not saved. Call this before save_end(). */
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
	/* If a full disk ended the recording, the command still runs and needs some room. */
	if (!drain_rest(save->drain, save->error ? save->margin / 2 : 0) || save->error)
		note_failure(save);
	drain_close(save->drain);
	save->drain = NULL;
	save->records = instance_counts(save->instance).read - before;
}

/* After a failure for lack of space, drop some pages. Returns false if that cannot help. */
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
	char *symbols __free(free) = with_prototypes(save, kallsyms_text(save->instance->handle));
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

/*
 * Save what fits of the buffer, which must be switched off, and plan the join.
 * Returns false, with the reason in errno, if no trace can be made.
 */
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

/*
 * Like save_rest(), for a buffer that belongs to the user. If the buffer can be
 * mapped, it keeps its records until save_end(), so that a failed attempt can
 * be repeated.
 */
bool save_all_or_nothing(struct save *save)
{
	char *symbols __free(free) = kallsyms_text(save->instance->handle);
	const struct parts *parts = &save->output->parts;

	save->peek = peek_open(save->instance, parts);
	if (save->peek) {
		if (!peek_save(save->peek, UINT64_MAX, &save->records))
			return false;
		symbols = with_prototypes(save, symbols);
		return plan(save, symbols);
	}

	/* Without a mapping, reading consumes the records, so require room for a full buffer. */
	errno = ENOSPC;
	if (parts_room(parts) < instance_size(save->instance) + strlen(symbols))
		return false;
	drain_to_the_end(save);
	return plan_what_fits(save);
}

/* Close the buffer. With @consume, the records that were saved are taken out of it. */
void save_end(struct save *save, bool consume)
{
	if (save->drain)
		drain_close(save->drain);
	if (save->peek)
		peek_close(save->peek, consume);
	types_free(save->types);
	save->drain = NULL;
	save->peek = NULL;
	save->types = NULL;
}
