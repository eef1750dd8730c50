/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the code addresses in a line of a log. Arguments, names and marks are left alone. */
#ifndef KFI_ADDRESSES_H
#define KFI_ADDRESSES_H

#include "read/read.h"

#define REFS_MAX	4

/**
 * struct address_ref - an address in a line
 * @start: its first character
 * @end: just after its last
 * @address: its value
 * @is_entry: it is a function's entry address, not just somewhere in a function
 * @is_column: it is in the Function column of a KFT log, which is aligned to the right
 */
struct address_ref {
	const char	*start;
	const char	*end;
	uint64_t	address;
	bool		is_entry;
	bool		is_column;
};

/**
 * struct address_refs - the addresses in one line
 * @list: the addresses, from left to right
 * @count: the number of addresses
 * @claimed: the name that the record gives the first address, ended by a blank; or NULL
 */
struct address_refs {
	struct address_ref	list[REFS_MAX];
	size_t			count;
	const char		*claimed;
};

void find_addresses(const char *line, enum trace_format format, struct address_refs *refs);

#endif
