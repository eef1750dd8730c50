/* SPDX-License-Identifier: GPL-2.0 */
/* The workarounds for libtracecmd; private to this directory */
#ifndef KFI_LIBRARY_H
#define KFI_LIBRARY_H

#include <stdatomic.h>
#include <trace-cmd.h>

#include "read/dat/decode/decode.h"
#include "read/dat/index.h"

/**
 * struct dat_file - the library's handles for an open file
 * @fd: the file, which the caller closes
 * @top: the handle of the top-level instance
 * @instances: the handles of the other instances; NULL for one that cannot be read
 * @count: the number of @instances
 */
struct dat_file {
	int			fd;
	struct tracecmd_input	*top;
	struct tracecmd_input	**instances;
	int			count;
};

/* Returns the handle of an instance, or NULL. An @index of -1 is the top level. */
static inline struct tracecmd_input *handle_of(const struct dat_file *file, int index)
{
	return index < 0 ? file->top : index < file->count ? file->instances[index] : NULL;
}

/**
 * struct reading - the state of reading one instance
 * @dat: the state of the decoder
 * @handle: the handle of the current batch
 * @positions: a struct position for each CPU
 * @page: the size of a page, a power of two
 * @last: the address of the last record, which is inside a mapping of the library
 * @bytes: how many bytes of the file the current batch has covered
 * @is_positioned: the last seek or rewind has succeeded
 * @batches: the number of batches so far
 * @firsts: each CPU's first record after a rewind, sorted with the latest first
 * @first_count: how many of @firsts have yet to be passed on
 */
struct reading {
	struct dat		dat;
	struct tracecmd_input	*handle;
	struct map		positions;
	uint64_t		page;
	const void		*last;
	uint64_t		bytes;
	bool			is_positioned;
	unsigned int		batches;
	struct first_record	*firsts;
	size_t			first_count;
};

/**
 * struct dat_progress - how much of an extent the library has returned
 * @first: the offset of the first record, as the library counts; 0 if there was none
 * @last: the offset of the last record
 * @pages: the number of pages that had a record
 */
struct dat_progress {
	uint64_t	first;
	uint64_t	last;
	uint64_t	pages;
};

/* file.c */
bool dat_open(struct dat_file *file, int fd);
void dat_close(struct dat_file *file);

/* iterate.c */
void dat_read_all(struct reading *reading, struct dat_file *file, int index);
void dat_rewind(struct reading *reading, struct dat_file *file, int index);
void dat_check_ends(const struct reading *reading, const struct dat_index *extents, int index);

/* mappings.c */
char *list_mappings(void);
void unmap_file_of(const char *mappings, const void *address);

/* pages.c */
bool dat_has_plain_pages(const struct dat *dat, const struct dat_index *index);
void dat_read_pages(struct dat *dat, const struct dat_index *index, int instance);

/* damage.c */
bool dat_is_read_whole(const struct dat_index *index, const struct dat_extent *extent,
		       const struct dat_progress *progress);
int dat_without_bad_extents(int fd);

/* repair.c */
bool dat_is_cut_v6(const struct trace *trace);
int dat_repair(const struct trace *trace, bool *renumbered);

/* guard.c */
extern atomic_bool guard_is_in_library;

/* A callback clears the flag while it runs, so that a crash in our own code is not hidden. */
static inline void guard_set_in_library(bool is_in)
{
	atomic_signal_fence(memory_order_seq_cst);
	atomic_store_explicit(&guard_is_in_library, is_in, memory_order_relaxed);
	atomic_signal_fence(memory_order_seq_cst);
}

bool guard_run(void (*work)(void *data), void *data);

#endif
