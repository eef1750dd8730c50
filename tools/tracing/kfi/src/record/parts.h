/* SPDX-License-Identifier: GPL-2.0 */
/* The directory that holds a trace until it is finished */
#ifndef KFI_PARTS_H
#define KFI_PARTS_H

#include <sys/types.h>

#include "record/pages.h"

/* A trace.dat is these, the file of each CPU and PART_NOTES, one after the other. */
#define PART_FORMATS	"formats"
#define PART_NAMES	"names"
#define PART_INDEX	"index"
#define PART_NOTES	"notes"

/* The text of trace_clock, which goes into the index */
#define PART_CLOCK	"clock"
/* Room that is held back for joining the parts on a full disk */
#define PART_SPARE	"spare"
/* What they are joined into */
#define PART_WHOLE	"whole"

/* After the name of the trace, as mkdtemp() wants it */
#define PARTS_SUFFIX	".XXXXXX"

/**
 * struct parts - the directory
 * @path: its name
 * @fd: open on it
 * @uid: its owner, who gets each file too
 * @gid: its group
 * @cpus: the number of files of pages
 * @layout: of those pages
 */
struct parts {
	char			*path;
	int			fd;
	uid_t			uid;
	gid_t			gid;
	unsigned int		cpus;
	struct page_format	layout;
};

struct part_name {
	char text[16];
};

struct part_name cpu_part(unsigned int cpu);
bool is_out_of_room(int error);

/* A failure leaves its reason in errno. */
bool parts_make(struct parts *parts, const char *trace);
bool parts_adopt(struct parts *parts, const char *path);
bool parts_survey(struct parts *parts);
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

#endif
