// SPDX-License-Identifier: GPL-2.0
/*
 * The life of an output file, from an empty directory of parts to its final
 * name.
 *
 * Two rules hold throughout. A failure never deletes records that have reached
 * the directory. An earlier file of the same name is moved aside only for a
 * recording that has finished.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/save/save.h"

/* Returns @path as an absolute name with links resolved, or dies. The caller frees it. */
char *output_target(const char *path)
{
	char *copy __free(free) = must_have(strdup(path));
	char *directory __free(free) = NULL;
	const char *slash = strrchr(path, '/');
	struct stat file;

	if (!stat(path, &file)) {
		if (!S_ISREG(file.st_mode))
			die("cannot write %s: it is not a regular file", path);
		return realpath(path, NULL) ?: format("%s", path);
	}

	directory = slash && !slash[1] ? NULL : realpath(dirname(copy), NULL);
	if (!directory)
		die("cannot write %s: %m", path);
	return format("%s/%s", directory[1] ? directory : "", slash ? slash + 1 : path);
}

static bool recover_step(void *output)
{
	return output_recover(output);
}

/*
 * Create the directory of parts, so that an unwritable path is found before the
 * recording begins. This also pushes an undo step, which makes a trace of
 * whatever has been saved if the program ends early.
 */
void output_begin(struct output *output, const char *path)
{
	output->path = output_target(path);
	if (!parts_make(&output->parts, output->path))
		die("cannot write %s: %m", path);
	undo_push(recover_step, output);
	/* The lock keeps "kfi recover" away while this process or its guard is alive. */
	flock(output->parts.fd, LOCK_EX | LOCK_NB);
	if (!join_reserve(&output->parts))
		die("cannot write %s: %m", path);
}

/*
 * Take over the directory of a recorder that has died. Returns false with errno
 * set to EWOULDBLOCK if it is still in use, or to EINVAL if it is not a
 * directory of parts.
 */
bool output_adopt(struct output *output, const char *directory)
{
	const size_t suffix = strlen(PARTS_SUFFIX);
	struct parts *parts = &output->parts;
	size_t length;

	*output = (struct output){};
	if (parts_adopt(parts, directory) &&
	    (!flock(parts->fd, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)) {
		length = strlen(parts->path);
		if (length > suffix && parts->path[length - suffix] == '.' &&
		    (part_exists(parts, PART_SPARE) || join_is_planned(parts))) {
			output->path = must_have(strndup(parts->path, length - suffix));
			return true;
		}
		errno = EINVAL;
	}
	parts_close(parts);
	return false;
}

/* Add a note to the trace about something that it lacks. A repeated note is stored once. */
void output_note(struct output *output, const char *text, ...)
{
	va_list args;
	char *note;

	va_start(args, text);
	if (vasprintf(&note, text, args) < 0)
		must_have(NULL);
	va_end(args);

	for (size_t i = 0; i < output->notes.count; i++) {
		if (!strcmp(output->notes.list[i], note)) {
			free(note);
			return;
		}
	}
	words_add(&output->notes, note);
}

/* Make room by dropping the last pages of the longest part. Returns false if none is left. */
bool output_cut(struct output *output)
{
	const struct parts *parts = &output->parts;
	unsigned int longest = 0;
	uint64_t pages;

	for (unsigned int cpu = 1; cpu < parts->cpus; cpu++) {
		if (part_pages(parts, cpu) > part_pages(parts, longest))
			longest = cpu;
	}
	pages = part_pages(parts, longest);
	return pages && part_truncate(parts, cpu_part(longest).text,
				      (pages - pages / 32 - 1) * parts->layout.size);
}

/* Stop being responsible for the directory, so that the undo step leaves it alone. */
static void drop_ownership(struct output *output)
{
	free(output->path);
	output->path = NULL;
}

/* Delete the parts. This is only for records that are unwanted, or are still in the kernel. */
void output_discard(struct output *output)
{
	if (output->path && !parts_remove(&output->parts))
		warning("cannot remove %s: %m", output->parts.path);
	drop_ownership(output);
}

void output_close(struct output *output)
{
	for (size_t i = 0; i < output->notes.count; i++)
		free((char *)output->notes.list[i]);
	free(output->notes.list);
	labels_free(&output->labels);
	drop_ownership(output);
	parts_close(&output->parts);
}

/* Report the failure in errno, and leave the parts for "kfi recover". Returns false. */
static bool keep_parts(struct output *output)
{
	say("cannot finish %s: %m", output->path);
	say("its parts are kept; to try again, run: kfi recover %s", output->parts.path);
	drop_ownership(output);
	return false;
}

static bool flush_whole(const struct parts *parts)
{
	int fd = part_open(parts, PART_WHOLE, O_WRONLY);
	bool ok = fd >= 0 && (!fsync(fd) || errno == EINVAL);

	if (fd >= 0)
		close_quietly(fd);
	return ok;
}

/**
 * output_finish - join the parts, after join_plan(), and give the trace its name
 * @output: the trace
 * @flush: fsync() the file first, since the records will have no other copy
 *
 * Return: false, having said why, if it could not.
 */
bool output_finish(struct output *output, bool flush)
{
	const struct parts *parts = &output->parts;

	if (!join_move(parts) || (flush && !flush_whole(parts)))
		return keep_parts(output);
	if (!keep_as_old(output->path)) {
		say("cannot keep the earlier file as %s.old", output->path);
		return keep_parts(output);
	}
	if (renameat(parts->fd, PART_WHOLE, AT_FDCWD, output->path))
		return keep_parts(output);
	output_discard(output);
	return true;
}

/* Returns @path if no trace has that name, else PATH.partial, PATH.partial2 and so on. */
static char *unused_name(const char *path)
{
	char *name = format("%s", path);
	struct stat file;

	for (unsigned int n = 1; !stat(name, &file) && (file.st_size || n > 1); n++) {
		free(name);
		name = n == 1 ? format("%s.partial", path) : format("%s.partial%u", path, n);
	}
	return name;
}

static bool plan_what_is_there(struct output *output)
{
	output_note(output, NOTE_NOT_FINISHED);
	while (!join_plan(&output->parts, &output->notes)) {
		if (!is_out_of_room(errno) || !output_cut(output))
			return false;
	}
	return true;
}

/* Make a trace of what a recorder has left, if it has left records. This does not exit. */
bool output_recover(struct output *output)
{
	char *name __free(free) = NULL;
	struct parts *parts = &output->parts;
	bool is_planned;

	if (!output->path)
		return true;
	if (!parts_scan(parts) && part_exists(parts, PART_FORMATS))
		return keep_parts(output);

	is_planned = join_is_planned(parts);
	if (is_planned ? !part_exists(parts, PART_WHOLE) : !parts_pages(parts)) {
		output_discard(output);
		return true;
	}

	name = unused_name(output->path);
	if ((!is_planned && !plan_what_is_there(output)) || !join_move(parts) ||
	    renameat(parts->fd, PART_WHOLE, AT_FDCWD, name))
		return keep_parts(output);
	say("what an unfinished recording had saved is now in %s", name);
	output_discard(output);
	return true;
}

/* Report a finished trace. @reader is the command to suggest for reading it, or NULL. */
void say_written(uint64_t records, const char *path, const char *reader)
{
	bool is_default = !strcmp(path, DEFAULT_TRACE);

	if (!reader) {
		say("wrote %" PRIu64 " record%s to %s", records, plural(records), path);
		return;
	}
	say("wrote %" PRIu64 " record%s to %s; now try '%s%s%s'", records, plural(records), path,
	    reader, is_default ? "" : " -i ", is_default ? "" : path);
}
