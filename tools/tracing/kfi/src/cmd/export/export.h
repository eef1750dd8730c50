/* SPDX-License-Identifier: GPL-2.0 */
/* kfi export: the formats of other tools */
#ifndef KFI_EXPORT_H
#define KFI_EXPORT_H

#include "analysis/analysis.h"

/**
 * struct export - the command line
 * @io: the files
 * @selection: the calls
 * @stacks: empty, with the options of folded stacks
 * @limit: the functions in a graph; 0 is all
 * @trace: the input
 * @is_partial: the whole of it is known to be, for a format that must say so early
 * @has_begun: the output is open
 */
struct export {
	struct io_options	io;
	struct selection	selection;
	struct stacks		stacks;
	uint64_t		limit;
	struct trace		*trace;
	bool			is_partial;
	bool			has_begun;
};

bool export_begin(struct export *export);

void export_folded(struct export *export);
void export_chrome(struct export *export);
void export_callgrind(struct export *export);
void export_dot(struct export *export);
void export_csv(struct export *export);
void export_kft(struct export *export);

#endif
