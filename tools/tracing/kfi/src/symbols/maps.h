/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_MAPS_H
#define KFI_MAPS_H

#include "util/util.h"

/**
 * struct mapping - code of a file in a process
 * @start: its first address
 * @end: the one after its last
 * @device: of the file
 * @inode: of the file
 * @path: as the process knows it; the file may be deleted, or in another namespace
 */
struct mapping {
	uint64_t	start;
	uint64_t	end;
	uint64_t	device;
	uint64_t	inode;
	const char	*path;
};

size_t maps_parse(char *text, struct mapping **mappings);

#endif
