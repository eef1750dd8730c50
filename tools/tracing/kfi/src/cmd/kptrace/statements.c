// SPDX-License-Identifier: GPL-2.0
/* The statements that the command line of kptrace adds to the config */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/kptrace/kptrace.h"

/*
 * The longest label. A C++ name can be longer, and a word of the config has at
 * most 1024 bytes, of which the path may take half.
 */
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

/* Returns the statements, which may be an empty string. The caller frees them. */
char *kptrace_statements(const struct kptrace_options *options, const struct functions *functions)
{
	char *result = NULL;
	size_t size;
	FILE *text = must_have(open_memstream(&result, &size));

	if (options->stack_depth)
		fprintf(text, "stackdepth %" PRIu64 "\n", options->stack_depth);
	if (options->request.pid_count)
		fprintf(text, "pid %d\nset " ATTACH_SET " on\n", options->request.pids[0]);
	for (size_t i = 0; i < functions->count; i++)
		put_point(text, &functions->list[i], program_point_mode(&options->request, false));
	return must_have(fclose(text) ? NULL : result);
}
