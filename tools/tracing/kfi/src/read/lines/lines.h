/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading a log line by line, undoing what a serial console did to it, and parsing
 * the words of a line. Other directories include only this header.
 */
#ifndef KFI_LINES_H
#define KFI_LINES_H

#include <stdio.h>

#include "read/emit/emit.h"

/**
 * struct message - what the prefix of a line says about it
 * @is_message: the line is one of the kernel's messages
 * @has_time: @time is known
 * @time: the kernel's timestamp
 * @pid: the task that printed it, or 0 if that is not known
 * @newline: the escape that stands for a newline inside the message, or NULL
 */
struct message {
	bool		is_message;
	bool		has_time;
	uint64_t	time;
	int		pid;
	const char	*newline;
};

/* prefix.c: each returns what follows the prefix, or @text if there is none. */
const char *skip_wall_clock(const char *text);
const char *skip_printk_time(const char *text, struct message *message);
const char *skip_message_prefix(const char *text, struct message *message);

char *find_printk_time(const char *text);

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

/* lines.c */
void lines_open(struct lines *lines, int fd, bool (*begins_record)(const char *text));
bool lines_next(struct lines *lines);
bool lines_next_as_saved(struct lines *lines);
void lines_close(struct lines *lines);

#define BLANKS	" \t"

/**
 * struct symbol_text - a function as the kernel prints it
 * @name: the start of the name, which is not NUL-terminated
 * @length: the length of @name; 0 if only an address is printed
 * @address: the address if it is printed; else 0
 */
struct symbol_text {
	const char	*name;
	size_t		length;
	uint64_t	address;
};

/*
 * scan.c: each function skips blanks and moves *@at past what it has parsed. If the
 * text does not match, it returns false and leaves *@at alone.
 */
bool scan_literal(const char **at, const char *literal);
bool scan_number(const char **at, uint64_t *value);
bool scan_hex(const char **at, uint64_t *value);
bool scan_time(const char **at, uint64_t unit, uint64_t *ns);
bool scan_symbol(const char **at, struct symbol_text *symbol);
bool scan_context(const char **at, uint8_t *context);
bool is_at_end(const char *at);

const struct func *func_of_symbol(struct trace *trace, const struct symbol_text *symbol,
				  bool is_entry);

#endif
