// SPDX-License-Identifier: GPL-2.0
/* The statements that the command line adds to the config */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/kptrace/amendment.h"

/* With the longest path, a point still fits the 1024 bytes of a word. C++ has longer names. */
#define LABEL_MAX	480

static void put_point(FILE *text, const struct function *function, const char *mode)
{
	fprintf(text, "tracepoint \"%s:0x%" PRIx64 "=", function->path, function->offset);
	for (size_t i = 0; function->name[i] && i < LABEL_MAX; i++) {
		unsigned char c = function->name[i];

		fputc(isalnum(c) || strchr("_.$@", c) ? c : '_', text);
	}
	fprintf(text, "\" %s\n", mode);
}

/* Returns a text to free, which may be empty. */
char *kptrace_amendment(const struct kptrace_options *options, const struct functions *functions)
{
	char *result = NULL;
	size_t size;
	FILE *text = must_have(open_memstream(&result, &size));

	if (options->stack_depth)
		fprintf(text, "stackdepth %u\n", options->stack_depth);
	if (options->pid)
		fprintf(text, "pid %d\nset " ATTACH_SET " on\n", options->pid);
	for (size_t i = 0; i < functions->count; i++)
		put_point(text, &functions->list[i], program_point_mode(&options->request, false));
	return must_have(fclose(text) ? NULL : result);
}
