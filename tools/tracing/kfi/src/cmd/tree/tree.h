/* SPDX-License-Identifier: GPL-2.0 */
/* kfi tree: the calls as a tree */
#ifndef KFI_TREE_H
#define KFI_TREE_H

#include "write/write.h"

/**
 * struct tree_options - the command line
 * @io: the input and the output
 * @selection: the calls to show
 * @depth: the number of levels to show; 0 is all
 * @merged: merge the calls by path
 * @by_task: merge by path, with a tree for each task
 * @with_parts: add a column for each part of the time
 */
struct tree_options {
	struct io_options	io;
	struct selection	selection;
	uint64_t		depth;
	bool			merged;
	bool			by_task;
	bool			with_parts;
};

/* The time of a call or a branch, and its parts. The rest of @total was spent running. */
struct time_parts {
	uint64_t	total;
	uint64_t	sleeping;
	uint64_t	interrupted;
	uint64_t	runnable;
	uint64_t	unknown;
};

/* Printed before a call whose caller is not the call above it, and in place of missing calls */
#define GAP_MARK	"... "

void list_calls(struct tree_options *options, struct trace *trace);
void list_paths(struct tree_options *options, struct trace *trace);

/* What the two listings share */
void put_time(uint64_t ns);
void put_name(unsigned int level, bool has_unknown_callers, const char *name);
__printf(2, 3) void put_note(bool applies, const char *text, ...);
void put_waits(uint64_t slept, uint64_t queued, uint64_t preempted, uint64_t stolen);
void put_last_titles(const struct tree_options *options);
void put_parts(const struct tree_options *options, struct time_parts parts);
void add_parts(json_object *object, struct time_parts parts);
void put_missing(const struct tree_options *options, int margin, unsigned int level, uint64_t ns);

#endif
