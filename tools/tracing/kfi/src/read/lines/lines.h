/* SPDX-License-Identifier: GPL-2.0 */
/* The lines of a log, as they were before a serial console had them */
#ifndef KFI_LINES_H
#define KFI_LINES_H

#include <stdio.h>

#include "read/lines/prefix.h"
#include "read/lines/scan.h"

/* The kernel announces the dump of a buffer so. */
#define DUMP_TITLE	"Dumping ftrace "

/* A record has at most a page of text. The rest of a longer line is dropped. */
#define LINE_MAX_SIZE	(128 * 1024UL)

/**
 * struct lines - a file that is being read
 * @file: it
 * @begins_record: whether a line begins as a record does
 * @text: the current line; its reader may change it
 * @message: what its prefix said
 * @width: its length in the file, without escape sequences
 * @number: of that, from 1
 * @is_ended: it had a line end
 * @bytes: read so far
 * @limit: the file seems to end after this many
 * @count: lines read so far
 * @ahead: the next line
 * @has_ahead: that has been read already
 * @more: in @ahead, the further lines of the current message; or NULL
 */
struct lines {
	FILE		*file;
	bool		(*begins_record)(const char *text);
	char		*text;
	struct message	message;
	size_t		width;
	uint64_t	number;
	bool		is_ended;
	uint64_t	bytes;
	uint64_t	limit;
	uint64_t	count;
	char		*ahead;
	bool		has_ahead;
	char		*more;
};

void lines_open(struct lines *lines, int fd, bool (*begins_record)(const char *text));
bool lines_next(struct lines *lines);
bool lines_next_as_saved(struct lines *lines);
void lines_close(struct lines *lines);

#endif
