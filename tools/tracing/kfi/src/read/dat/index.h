/* SPDX-License-Identifier: GPL-2.0 */
/* Where a trace.dat says that each CPU's data is, which libtracecmd does not tell */
#ifndef KFI_DAT_INDEX_H
#define KFI_DAT_INDEX_H

#include "util/util.h"

/**
 * struct dat_extent - the data of one CPU in one instance
 * @instance: its place among the instances; -1 is the top level
 * @cpu: its number
 * @offset: in the file
 * @size: its bytes there
 * @size_at: where the file has @size, in 8 bytes
 * @page: the bytes of one of its pages
 * @is_compressed: it is a count and so many chunks, not pages
 */
struct dat_extent {
	int		instance;
	int		cpu;
	uint64_t	offset;
	uint64_t	size;
	uint64_t	size_at;
	uint64_t	page;
	bool		is_compressed;
};

/**
 * struct dat_index - all zeros is an empty one
 * @fd: the file
 * @big_endian: its byte order
 * @word: the bytes of a long
 * @page: those of a page
 * @instances: how many there are, besides the top level
 * @extents: those that are not empty
 * @count: their number
 */
struct dat_index {
	int			fd;
	bool			big_endian;
	unsigned int		word;
	uint64_t		page;
	int			instances;
	struct dat_extent	*extents;
	size_t			count;
};

void dat_index_load(struct dat_index *index, int fd);
uint64_t dat_index_number(const struct dat_index *index, uint64_t at, unsigned int size);

#endif
