// SPDX-License-Identifier: GPL-2.0
/* The table of back ends, and the helpers that they share with the recorder */
#include <string.h>
#include <unistd.h>

#include "record/backends/internal.h"

/* Up to a NULL. The first that a request wants becomes the instance's current tracer. */
const struct backend * const all_backends[BACKENDS_MAX + 1] = {
	&kfi_backend,
	&graph_backend,
	&kptrace_backend,
	&ksym_backend,
	NULL
};

/*
 * Announce a slow step on the terminal. The usual progress line appears only after
 * a delay, which does not work for a step that is a single long system call.
 */
void show_phase(const char *text)
{
	if (tcgetpgrp(STDERR_FILENO) == getpgrp())
		progress_show("%s...", text);
}

/* Make @backend's tracer the current one, or "nop" if it is NULL. The buffer stays off. */
void backend_select(const struct backend *backend, struct instance *instance)
{
	if (backend && backend->is_slow_to_select)
		show_phase("hooking the functions");
	instance_set_tracer(instance, backend ? backend->tracer : "nop");
}

/*
 * For a dry run, print each line of @text after the word @kind, and free @text.
 * kptrace's two dozen events are left out, since its points are listed instead.
 */
void list_lines(FILE *out, const char *kind, char *text)
{
	for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;) {
		if (!skip_prefix(line, "kptrace:kptrace_"))
			fprintf(out, "%s %s\n", kind, line);
	}
	free(text);
}
