/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading a log line by line, undoing what a serial console did to it. Other
 * directories include only this header.
 */
#ifndef KFI_LINES_H
#define KFI_LINES_H

#include <stdio.h>

#include "read/lines/prefix.h"
#include "read/lines/scan.h"

/* The kernel begins the dump of a trace buffer with these words. */
#define DUMP_TITLE	"Dumping ftrace "

/* A record has at most a page of text. The rest of a longer line is dropped. */
#define LINE_MAX_SIZE	(128 * 1024UL)

/**
 * struct lines - a file that is being read line by line
 * @file: the stream
 * @begins_record: tests whether a line begins like a record
 * @text: the current line, which the caller may modify
 * @message: what the prefix of the current line said
 * @width: the length of the line in the file, without escape sequences
 * @number: the line number of the current line, from 1
 * @is_ended: the line was terminated, so the end of the file has not cut it
 * @bytes: the number of bytes read so far
 * @limit: stop after this many bytes, as if the file ended there
 * @count: the number of lines read so far, including @ahead
 * @ahead: a buffer for the next line
 * @has_ahead: @ahead holds the next line
 * @more: the remaining lines of a multi-line message, stored in @ahead; or NULL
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
