/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A trace.dat that is still in parts.
 *
 * The header of a trace.dat gives the size of each CPU's data, so the file cannot
 * be written from start to end while the records arrive. The recorder keeps the
 * pieces as separate files in a directory beside the trace, and joins them at the
 * end. If the recorder is killed, the directory is still enough to make a trace.
 *
 *   trace.dat.XXXXXX/   formats  names  index  cpu0000  cpu0001 ...  notes
 *                       \______ header ______/ \___ ring buffer pages ___/
 *
 * Nothing here uses tracefs, so both the recorder and the readers can call it.
 * Unless stated otherwise, a function that fails leaves the reason in errno.
 */
#ifndef KFI_PARTS_H
#define KFI_PARTS_H

#include <kbuffer.h>
#include <stdio.h>
#include <sys/types.h>

#include "util/util.h"

/* The parts of the header, and the page of notes that follows the CPUs' pages */
#define PART_FORMATS	"formats"
#define PART_NAMES	"names"
#define PART_INDEX	"index"
#define PART_NOTES	"notes"

/* The text of trace_clock, which goes into the index */
#define PART_CLOCK	"clock"
/* Disk space that is reserved, so that the parts can be joined on a full disk */
#define PART_SPARE	"spare"
/* The file that the parts are joined into */
#define PART_WHOLE	"whole"

/* The directory is named after the trace, with this template for mkdtemp(). */
#define PARTS_SUFFIX	".XXXXXX"

/* The name of a file in events/, and of the section of the header that holds its text */
#define HEADER_PAGE	"header_page"

#define NOTE_NOT_FINISHED	"the recorder did not finish, so the end of the recording is missing"

/**
 * struct page_format - the layout of the ring buffer's pages
 * @size: the size of a page in bytes
 * @long_size: the size of the kernel's long, which may differ from this program's
 * @kbuffer: libtraceevent's parser for the records of a page
 */
struct page_format {
	unsigned int	size;
	unsigned int	long_size;
	struct kbuffer	*kbuffer;
};

/**
 * struct parts - an open directory of parts
 * @path: the name of the directory
 * @fd: its descriptor
 * @uid: its owner, who also becomes the owner of each part
 * @gid: its group
 * @cpus: the number of CPUs, each of which has a file of pages
 * @layout: the layout of those pages
 */
struct parts {
	char			*path;
	int			fd;
	uid_t			uid;
	gid_t			gid;
	unsigned int		cpus;
	struct page_format	layout;
};

/* The file name of a part, in a struct so that it can be returned by value */
struct part_name {
	char text[16];
};

/**
 * struct bytes - a piece of the file, in memory
 * @data: the contents, which the owner frees
 * @size: the number of bytes
 */
struct bytes {
	char	*data;
	size_t	size;
};

static inline void cleanup_bytes(struct bytes *bytes)
{
	free(bytes->data);
}

/* pages.c */
bool page_format_init(struct page_format *layout, unsigned int size, char *header_page);
void page_format_free(struct page_format *layout);
void *page_alloc(const struct page_format *layout);
size_t page_header_size(const struct page_format *layout);
uint64_t page_time(const void *page);
size_t page_used(const struct page_format *layout, const void *page);
void page_set_used(const struct page_format *layout, void *page, size_t used);
uint64_t page_records(const struct page_format *layout, void *page, uint64_t *last_time);
void page_drop_start(const struct page_format *layout, void *page, size_t bytes);
void page_mark_gap(const struct page_format *layout, void *page, uint64_t lost);
bool page_add_record(const struct page_format *layout, void *page, const void *data, size_t size);

/* header.c */
FILE *open_bytes(struct bytes *bytes);
void close_bytes(FILE *out);
void header_put_number(FILE *out, size_t size, uint64_t value);
void header_put_string(FILE *out, const char *text);
void header_put_sized(FILE *out, size_t size_of_size, const char *text);
void header_put_start(FILE *out);
void header_put_note_format(FILE *out);
bool header_page_format(const char *formats, size_t size, struct page_format *layout);
struct bytes header_names(const char *symbols, const char *printk_formats, const char *tasks);
struct bytes header_index(uint64_t at, const uint64_t *sizes, unsigned int cpus, const char *clock,
			  const struct page_format *layout);
struct bytes notes_page(const struct words *notes, uint64_t time, const struct page_format *layout);

/* parts.c */
struct part_name cpu_part(unsigned int cpu);
bool is_out_of_room(int error);

bool parts_make(struct parts *parts, const char *trace);
bool parts_adopt(struct parts *parts, const char *path);
bool parts_scan(struct parts *parts);
void parts_close(struct parts *parts);
bool parts_remove(const struct parts *parts);
uint64_t parts_room(const struct parts *parts);
uint64_t parts_pages(const struct parts *parts);

int part_create(const struct parts *parts, const char *name);
int part_open(const struct parts *parts, const char *name, int flags);
char *part_read(const struct parts *parts, const char *name, size_t *size);
bool part_write(const struct parts *parts, const char *name, const void *data, size_t size);
bool part_truncate(const struct parts *parts, const char *name, uint64_t size);
void part_remove(const struct parts *parts, const char *name);
bool part_exists(const struct parts *parts, const char *name);
uint64_t part_size(const struct parts *parts, const char *name);
uint64_t part_pages(const struct parts *parts, unsigned int cpu);

typedef void (*page_fn)(const struct page_format *layout, void *page, void *data);
void parts_each_page(const struct parts *parts, bool only_last, page_fn take, void *data);
uint64_t parts_records(const struct parts *parts);

/* join.c */
bool join_reserve(const struct parts *parts);
bool join_plan(const struct parts *parts, const struct words *notes);
bool join_is_planned(const struct parts *parts);
bool join_move(const struct parts *parts);
bool join_copy(const struct parts *parts, const struct words *notes, int to);

/* unfinished.c */
int parts_open_instead(const char *path, int fd);

#endif
