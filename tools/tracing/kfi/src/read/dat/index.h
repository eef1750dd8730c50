/* SPDX-License-Identifier: GPL-2.0 */
/* The location of each CPU's data in a trace.dat */
#ifndef KFI_DAT_INDEX_H
#define KFI_DAT_INDEX_H

#include "util/util.h"

/* The size of the header of a section, its flag for compression, and a bound on the CPUs */
#define SECTION_HEAD		16
#define SECTION_COMPRESSED	1
#define CPUS_MAX		8192

/**
 * struct dat_extent - the data of one CPU in one instance
 * @instance: the index of the instance; -1 is the top level
 * @cpu: the CPU's number
 * @offset: the offset of the data in the file
 * @size: the size of the data in the file
 * @size_at: the offset of the 8 bytes in the file that hold @size
 * @page: the size of a page
 * @is_compressed: the data is a count and that many compressed chunks, not plain pages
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
 * struct dat_index - the layout of a file; a zeroed one is empty
 * @fd: the file
 * @big_endian: the file is big-endian
 * @word: the size of a long on the traced machine
 * @page: the size of a page
 * @instances: the number of instances besides the top level
 * @extents: the extents that are not empty
 * @count: the number of @extents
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
