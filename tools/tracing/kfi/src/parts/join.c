// SPDX-License-Identifier: GPL-2.0
/*
 * Joining the parts into one file, without needing room for a second copy.
 *
 * The joined file, PART_WHOLE, starts as a hole of its final size and is filled
 * from the end backwards. If disk space is short, each part is truncated as its
 * bytes are moved. What remains of the parts is therefore always the beginning
 * of the file, and a join that was interrupted can be resumed.
 */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "parts/parts.h"

#define CHUNK		(1024 * 1024UL)
#define SMALL_CHUNK	(16 * 1024UL)
/* Room for one small chunk, and for the file system's own blocks that map it */
#define SPARE_SIZE	(4 * SMALL_CHUNK)

/**
 * struct plan - the pieces of the file that depend on all the others
 * @names: empty name tables if PART_NAMES is missing, else no bytes
 * @index: see header_index()
 * @notes: see notes_page()
 * @sizes: the size of each CPU's complete pages in bytes
 * @size: the size of the whole file
 */
struct plan {
	struct bytes	names;
	struct bytes	index;
	struct bytes	notes;
	uint64_t	*sizes;
	uint64_t	size;
};

static void cleanup_plan(struct plan *plan)
{
	free(plan->names.data);
	free(plan->index.data);
	free(plan->notes.data);
	free(plan->sizes);
}

/* Reserve the disk space that join_move() needs. */
bool join_reserve(const struct parts *parts)
{
	int fd = part_create(parts, PART_SPARE);

	if (fd < 0)
		return false;
	errno = posix_fallocate(fd, 0, SPARE_SIZE);
	close_quietly(fd);
	return !errno;
}

static void find_last_time(const struct page_format *layout, void *page, void *data)
{
	uint64_t *latest = data, time;

	page_records(layout, page, &time);
	*latest = max_u64(*latest, time);
}

static void make_plan(struct plan *plan, const struct parts *parts, const struct words *notes)
{
	char *clock __free(free) = part_read(parts, PART_CLOCK, NULL);
	uint64_t at = part_size(parts, PART_FORMATS) + part_size(parts, PART_NAMES);
	uint64_t time = 0;
	unsigned int last = 0;

	if (!part_exists(parts, PART_NAMES))
		plan->names = header_names("", "", "");
	at += plan->names.size;

	plan->sizes = must_have(calloc(parts->cpus + 1, sizeof(*plan->sizes)));
	for (unsigned int cpu = 0; cpu < parts->cpus; cpu++) {
		plan->sizes[cpu] = part_pages(parts, cpu) * parts->layout.size;
		plan->size += plan->sizes[cpu];
		last = plan->sizes[cpu] ? cpu : last;
	}

	/* The page of notes is appended to the last CPU that has pages. */
	if (notes->count)
		parts_each_page(parts, true, find_last_time, &time);
	plan->notes = notes_page(notes, time, &parts->layout);
	plan->sizes[last] += plan->notes.size;
	plan->index = header_index(at, plan->sizes, parts->cpus, clock ?: "[local]\n",
				   &parts->layout);
	plan->sizes[last] -= plan->notes.size;
	plan->size += at + plan->index.size + plan->notes.size;
}

/*
 * Write the remaining parts, and create PART_WHOLE as a hole. A file system
 * without holes, or a limit on the size of a file, makes this step fail while
 * the caller can still shorten the parts and try again.
 */
bool join_plan(const struct parts *parts, const struct words *notes)
{
	struct plan plan __free(plan) = {};
	int whole;

	make_plan(&plan, parts, notes);
	for (unsigned int cpu = 0; cpu < parts->cpus; cpu++) {
		if (!part_truncate(parts, cpu_part(cpu).text, plan.sizes[cpu]))
			return false;
	}

	whole = part_create(parts, PART_WHOLE);
	if (whole < 0)
		return false;
	close(whole);

	if ((!plan.names.size || part_write(parts, PART_NAMES, plan.names.data, plan.names.size)) &&
	    part_write(parts, PART_NOTES, plan.notes.data, plan.notes.size) &&
	    part_truncate(parts, PART_WHOLE, plan.size) &&
	    part_write(parts, PART_INDEX, plan.index.data, plan.index.size))
		return true;
	part_remove(parts, PART_WHOLE);
	return false;
}

/* Whether join_plan() has succeeded. After that, only join_move() may change the parts. */
bool join_is_planned(const struct parts *parts)
{
	return part_exists(parts, PART_INDEX);
}

/*
 * Copy the first @size bytes of a part to @offset in @to, from the end
 * backwards. With @use_up, the part is truncated after each chunk.
 */
static bool copy_part(const struct parts *parts, const char *name, uint64_t size, int to,
		      uint64_t offset, bool use_up)
{
	char *data __free(free) = must_have(malloc(CHUNK));
	const size_t chunk = use_up ? SMALL_CHUNK : CHUNK;
	bool ok = true;
	int from;

	if (!size)
		return true;
	from = part_open(parts, name, use_up ? O_RDWR : O_RDONLY);
	if (from < 0)
		return false;

	while (ok && size) {
		const ssize_t length = (ssize_t)((size - 1) % chunk + 1);

		size -= length;
		errno = EIO;
		ok = pread(from, data, length, (off_t)size) == length &&
		     lseek(to, (off_t)(offset + size), SEEK_SET) >= 0 &&
		     write_fd(to, data, length) && (!use_up || !ftruncate(from, (off_t)size));
	}
	close_quietly(from);
	return ok;
}

/* Returns the parts in their order in the file. There are @parts->cpus + 4 of them. */
static struct part_name nth_part(const struct parts *parts, unsigned int n)
{
	static const struct part_name first[] = {
		{ PART_FORMATS }, { PART_NAMES }, { PART_INDEX },
	};

	if (n < ARRAY_SIZE(first))
		return first[n];
	n -= ARRAY_SIZE(first);
	return n < parts->cpus ? cpu_part(n) : (struct part_name){ PART_NOTES };
}

static uint64_t size_left(const struct parts *parts)
{
	uint64_t size = 0;

	for (unsigned int n = 0; n < parts->cpus + 4; n++)
		size += part_size(parts, nth_part(parts, n).text);
	return size;
}

static bool fill_whole(const struct parts *parts, bool use_up)
{
	int whole = part_open(parts, PART_WHOLE, O_WRONLY);
	uint64_t end = size_left(parts);

	if (whole < 0)
		return false;
	for (unsigned int n = parts->cpus + 4; n--;) {
		const struct part_name name = nth_part(parts, n);
		const uint64_t size = part_size(parts, name.text);

		end -= size;
		if (!copy_part(parts, name.text, size, whole, end, use_up)) {
			close_quietly(whole);
			return false;
		}
	}
	return !close(whole);
}

/* Fill PART_WHOLE, after join_plan(). The parts are truncated only if disk space is short. */
bool join_move(const struct parts *parts)
{
	if (parts_room(parts) / 2 > size_left(parts)) {
		if (fill_whole(parts, false))
			return true;
		if (!is_out_of_room(errno))
			return false;
	}
	part_remove(parts, PART_SPARE);
	return fill_whole(parts, true);
}

static bool append_part(const struct parts *parts, const char *name, uint64_t size, int to)
{
	return copy_part(parts, name, size, to, lseek(to, 0, SEEK_END), false) &&
	       lseek(to, 0, SEEK_END) >= 0;
}

/* Write the trace to the empty file @to and leave the parts unchanged. No plan may exist yet. */
bool join_copy(const struct parts *parts, const struct words *notes, int to)
{
	struct plan plan __free(plan) = {};
	bool ok;

	make_plan(&plan, parts, notes);
	ok = append_part(parts, PART_FORMATS, part_size(parts, PART_FORMATS), to) &&
	     append_part(parts, PART_NAMES, part_size(parts, PART_NAMES), to) &&
	     write_fd(to, plan.names.data, plan.names.size) &&
	     write_fd(to, plan.index.data, plan.index.size);
	for (unsigned int cpu = 0; ok && cpu < parts->cpus; cpu++)
		ok = append_part(parts, cpu_part(cpu).text, plan.sizes[cpu], to);
	return ok && write_fd(to, plan.notes.data, plan.notes.size);
}
