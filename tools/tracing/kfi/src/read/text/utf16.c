// SPDX-License-Identifier: GPL-2.0
/* Converting a log that was saved in UTF-16, as PowerShell saves the output of a command */
#include <iconv.h>
#include <string.h>

#include "read/text/private.h"

#define COPY_SIZE	(64 * 1024UL)

/* The copy ends at the first code unit that is not valid. */
static void replace_with_utf8(struct trace *trace)
{
	char *in __free(free) = must_have(malloc(3 * COPY_SIZE));
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	int scratch = open_scratch();
	uint64_t size = 0;

	if ((intptr_t)converter == -1)
		die("cannot convert %s from UTF-16: %m", trace->facts.path);
	for (off_t at = 0, used = 1; used; at += used) {
		char *from = in, *out = in + COPY_SIZE, *to = out;
		ssize_t got = pread(trace->fd, in, COPY_SIZE, at);
		size_t left = got > 0 ? got : 0, room = 2 * COPY_SIZE;

		iconv(converter, &from, &left, &to, &room);
		write_scratch(scratch, out, to - out, size);
		size += to - out;
		used = from - in;
	}
	iconv_close(converter);
	trace_replace_file(trace, scratch, size);
}

/* If the file begins with a UTF-16 byte order mark, replace it with a copy in UTF-8. */
void convert_utf16(struct trace *trace)
{
	char mark[2];

	if (pread(trace->fd, mark, sizeof(mark), 0) == sizeof(mark) &&
	    (!memcmp(mark, "\xff\xfe", 2) || !memcmp(mark, "\xfe\xff", 2)))
		replace_with_utf8(trace);
}
