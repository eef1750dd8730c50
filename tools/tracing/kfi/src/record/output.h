/* SPDX-License-Identifier: GPL-2.0 */
/* A trace.dat in the making */
#ifndef KFI_OUTPUT_H
#define KFI_OUTPUT_H

#include "record/parts.h"
#include "util/options.h"

/**
 * struct output - a trace.dat in the making
 * @path: where it goes, absolute and with links followed; NULL once that is settled
 * @parts: what there is of it so far
 * @notes: what it lacks, which it will say itself
 */
struct output {
	char		*path;
	struct parts	parts;
	struct words	notes;
};

char *output_target(const char *path);
void output_begin(struct output *output, const char *path);
bool output_adopt(struct output *output, const char *directory);
__printf(2, 3) void output_note(struct output *output, const char *text, ...);
bool output_cut(struct output *output);
bool output_finish(struct output *output, bool flush);
bool output_recover(struct output *output);
void output_discard(struct output *output);
void output_close(struct output *output);

#define NOTE_NOT_FINISHED	"the recorder did not finish, so the end of the recording is missing"

#endif
