/* SPDX-License-Identifier: GPL-2.0 */
/* kd: the flags and the columns of the report program of KFI and KFT */
#ifndef KFI_KD_H
#define KFI_KD_H

#include "analysis/analysis.h"

#define KD_TABLE_COLUMNS	"Fctarslmnu"
#define KD_TREE_COLUMNS		"etlp"

/**
 * struct kd - the command line
 * @io: the files
 * @columns: their letters
 * @sort: a letter
 * @limit: of the rows; 0 is none, as for the next three
 * @threshold: the least total, in ns
 * @depth: the levels of a tree
 * @name_width: names are cut to this
 * @interleave: trees that overlap in time
 */
struct kd {
	struct io_options	io;
	const char		*columns;
	const char		*sort;
	uint64_t		limit;
	uint64_t		threshold;
	uint64_t		depth;
	uint64_t		name_width;
	bool			interleave;
};

void kd_table(const struct kd *kd, struct trace *trace);
void kd_tree(const struct kd *kd, struct trace *trace);

#endif
