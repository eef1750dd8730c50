/* SPDX-License-Identifier: GPL-2.0 */
/* Finding functions by name in a running process */
#ifndef KFI_PROCESS_H
#define KFI_PROCESS_H

#include <sys/types.h>

#include "util/util.h"

/**
 * struct function - a function of a running process
 * @name: its symbol
 * @path: a path by which we can open its file: at most 512 bytes, with no quote or control
 *	character
 * @offset: its offset in that file
 */
struct function {
	char		*name;
	char		*path;
	uint64_t	offset;
};

struct functions {
	struct function	*list;
	size_t		count;
};

char *process_find_functions(pid_t pid, char * const *names, size_t count, struct functions *found);
void functions_free(struct functions *functions);

#endif
