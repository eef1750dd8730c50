/* SPDX-License-Identifier: GPL-2.0 */
/* Parsing /proc/PID/maps for the files that a process has mapped as code */
#ifndef KFI_MAPS_H
#define KFI_MAPS_H

#include "util/util.h"

/**
 * struct mapping - an executable mapping of a file in a process
 * @start: its first address
 * @end: the address after its last byte
 * @device: the device that holds the file
 * @inode: the file's inode number
 * @path: the file's name for the process; it may be deleted, or in another namespace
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
