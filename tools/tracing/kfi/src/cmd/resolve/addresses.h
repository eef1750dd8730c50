/* SPDX-License-Identifier: GPL-2.0 */
/* Where a line of a log has addresses of code. Arguments, names and marks are none. */
#ifndef KFI_ADDRESSES_H
#define KFI_ADDRESSES_H

#include "read/read.h"

#define REFS_MAX	4

/**
 * struct address_ref - an address in a line
 * @start: its first character
 * @end: just after its last
 * @address: its value
 * @is_entry: it stands for a function, and is not just somewhere in one
 * @is_column: it is the Function of a KFT log, which is aligned to the right
 */
struct address_ref {
	const char	*start;
	const char	*end;
	uint64_t	address;
	bool		is_entry;
	bool		is_column;
};

/**
 * struct address_refs - those of a line, from left to right
 * @list: them
 * @count: their number
 * @claimed: where the record names the function of the first, up to a blank; or NULL
 */
struct address_refs {
	struct address_ref	list[REFS_MAX];
	size_t			count;
	const char		*claimed;
};

void find_addresses(const char *line, enum trace_format format, struct address_refs *refs);

#endif
