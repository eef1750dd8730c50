// SPDX-License-Identifier: GPL-2.0
/* Looking ahead, for the changes to tasks and modules that a trace logs after they matter */
#include <string.h>
#include <unistd.h>

#include "read/text/private.h"

#define BLOCK_SIZE	(256 * 1024UL)

/* Each block begins with so much of the last, so that no word is missed between them. */
#define OVERLAP		32

static const char * const markers[] = { "sched_process_ex", "task_rename", "_module:" };

/* This is far quicker than to parse the text, and most traces have none of these records. */
bool text_has_changes(const struct trace *trace)
{
	char *block __free(free) = must_have(malloc(BLOCK_SIZE));
	ssize_t got = BLOCK_SIZE;

	for (off_t at = 0; got == BLOCK_SIZE; at += BLOCK_SIZE - OVERLAP) {
		got = pread(trace->fd, block, BLOCK_SIZE, at);
		for (size_t i = 0; got > 0 && i < ARRAY_SIZE(markers); i++) {
			if (memmem(block, got, markers[i], strlen(markers[i])))
				return true;
		}
	}
	return false;
}
