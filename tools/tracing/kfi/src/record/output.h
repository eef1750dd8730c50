/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_OUTPUT_H
#define KFI_OUTPUT_H

#include "util/base.h"

/**
 * struct output - a trace.dat in the making
 * @path: where it goes, with links followed
 * @folder: holds its parts
 * @cpus: the number of files of records there
 * @events: what set_event read, if any event was on
 * @all_events: which events were on is not known
 * @keep: leave @folder to the user
 */
struct output {
	char		*path;
	char		*folder;
	unsigned int	cpus;
	const char	*events;
	bool		all_events;
	bool		keep;
};

void output_begin(struct output *output, const char *path);
int output_add_cpu(struct output *output);
void output_finish(struct output *output);

#endif
