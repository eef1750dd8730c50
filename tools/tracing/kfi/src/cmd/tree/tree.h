/* SPDX-License-Identifier: GPL-2.0 */
/* kfi tree: the calls as a tree */
#ifndef KFI_TREE_H
#define KFI_TREE_H

#include "analysis/analysis.h"

/**
 * struct tree_options - the command line
 * @io: the files
 * @selection: the calls
 * @depth: the levels to show; 0 is all
 * @merged: by path
 * @by_task: and by task
 */
struct tree_options {
	struct io_options	io;
	struct selection	selection;
	uint64_t		depth;
	bool			merged;
	bool			by_task;
};

/* In front of a call whose caller is not the one above it, and in place of missing calls */
#define GAP_MARK	"... "

void list_calls(struct tree_options *options, struct trace *trace);
void list_paths(struct tree_options *options, struct trace *trace);

/* What the two listings share */
void put_time(uint64_t ns);
void put_name(unsigned int level, bool has_unknown_callers, const char *name);
__printf(2, 3) void put_note(bool applies, const char *text, ...);
void put_missing(int margin, unsigned int level, uint64_t ns);

#endif
