// SPDX-License-Identifier: GPL-2.0
/* A quick test of whether a log has any record that the prescan would need; see stream/names.h */
#include <string.h>
#include <unistd.h>

#include "read/text/private.h"

#define BLOCK_SIZE	(256 * 1024UL)

/* Blocks overlap by this many bytes, so that no word is missed at a boundary. */
#define OVERLAP		32

static const char * const markers[] = {
	"sched_process_ex", "task_rename", "_module:", "kfi_cost:", "kfi_sample:",
};

/* Searching the bytes is much faster than parsing them, and most logs have no such records. */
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
