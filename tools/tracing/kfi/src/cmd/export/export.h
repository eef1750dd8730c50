/* SPDX-License-Identifier: GPL-2.0 */
/* kfi export: the formats of other tools */
#ifndef KFI_EXPORT_H
#define KFI_EXPORT_H

#include "analysis/analysis.h"

/**
 * struct export - the options and the state of the command
 * @io: the input and the output
 * @selection: the calls to export
 * @stacks: holds the options for folded stacks
 * @limit: the most functions in a graph; 0 is all
 * @trace: the input
 * @is_partial: the trace is partial; set by a first pass for a format that says so in each row
 * @has_values: some call has a result or arguments; set by the same pass
 * @has_begun: the output is open
 */
struct export {
	struct io_options	io;
	struct selection	selection;
	struct stacks		stacks;
	uint64_t		limit;
	struct trace		*trace;
	bool			is_partial;
	bool			has_values;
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
