/* SPDX-License-Identifier: GPL-2.0 */
/* From a buffer to the parts of a trace, as far as the disk has room */
#ifndef KFI_SAVE_H
#define KFI_SAVE_H

#include "record/drain.h"
#include "record/output.h"
#include "record/peek.h"

/**
 * struct save - the saving of one buffer
 * @instance: the buffer
 * @output: the trace
 * @drain: takes the records out as they come; NULL if they stay until the end
 * @peek: maps them at the end instead, or NULL
 * @margin: the bytes of the disk that are left to others while records come
 * @error: why some records are not saved, or 0
 * @records: how many are, after save_rest()
 */
struct save {
	struct instance	*instance;
	struct output	*output;
	struct drain	*drain;
	struct peek	*peek;
	uint64_t	margin;
	int		error;
	uint64_t	records;
};

void save_begin(struct save *save, const char *events);
void save_symbols_early(struct save *save);
void save_as_they_come(struct save *save);
bool save_wait(struct save *save, int wake_fd, int timeout_ms);
bool save_rest(struct save *save);
bool save_all_or_nothing(struct save *save);
void save_warn(const struct save *save);
void save_end(struct save *save, bool consume);

#endif
