/* SPDX-License-Identifier: GPL-2.0 */
/* kd: the flags and the columns of the report program of KFI and KFT */
#ifndef KFI_KD_H
#define KFI_KD_H

#include "analysis/analysis.h"

#define KD_TABLE_COLUMNS	"Fctarslmnu"
#define KD_TREE_COLUMNS		"etlp"

/**
 * struct kd - the command line
 * @io: the input and the output
 * @columns: the letters of the columns to show
 * @sort: the letter of the column to sort by
 * @limit: the most rows to show, or 0 for all
 * @threshold: the smallest total time to show, in ns
 * @depth: the most levels of a tree, or 0 for all
 * @name_width: names are cut to this length, unless it is 0
 * @interleave: interleave the trees that overlap in time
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
