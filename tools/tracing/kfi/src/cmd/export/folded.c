// SPDX-License-Identifier: GPL-2.0
/* Folded stacks: "OUTER;INNER NANOSECONDS" */
#include <inttypes.h>
#include <stdio.h>

#include "cmd/export/export.h"
#include "write/write.h"

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void fold(const struct stack *parent, const char *path)
{
	for (size_t i = 0; i < parent->child_count; i++) {
		char *name __free(free) = escape_also(parent->children[i]->name, ";");
		char *longer __free(free) = format("%s%s%s", path, *path ? ";" : "", name);
		const struct stack *frame = parent->children[i];

		if (frame->self[0])
			printf("%s %" PRIu64 "\n", longer, frame->self[0]);
		fold(frame, longer);
	}
}

void export_folded(struct export *export)
{
	stacks_read(&export->stacks, 0, export->trace, &export->selection);
	stacks_sum(&export->stacks);
	export_begin(export);
	/* The format has no comments, so use a stack with no time, which no tool draws. */
	if (trace_is_partial(export->trace))
		puts("[partial] 0");
	fold(&export->stacks.root, "");
	stacks_free(&export->stacks);
}
