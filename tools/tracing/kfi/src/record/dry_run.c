// SPDX-License-Identifier: GPL-2.0
/*
 * Listing what a recording would arm. The tracers really are armed, with the buffer
 * off, and the list comes from the kernel. So the program needs no copy of the
 * kernel's rules for matching names.
 */
#include "record/internal.h"

/* Returns the listing, which the caller frees. Each line begins with its kind. */
static char *list_all(struct recorder *recorder)
{
	char *listing = NULL;
	size_t size;
	FILE *out = must_have(open_memstream(&listing, &size));

	if (recorder->backends[0]->list_hooks)
		recorder->backends[0]->list_hooks(&recorder->recording, out);
	else
		recorder_select_tracer(recorder);

	/* The events come after that, since their kprobes would be listed as hooked functions. */
	recorder_enable_events(recorder);
	for (size_t i = BACKENDS_MAX; i--;) {
		if (recorder->backends[i] && recorder->backends[i]->list)
			recorder->backends[i]->list(&recorder->recording, out);
	}
	list_lines(out, "event", tracing_read(recorder->instance.handle, "set_event"));
	return must_have(fclose(out) ? NULL : listing);
}

/* Returns the exit status. */
int recorder_dry_run(struct recorder *recorder)
{
	char *listing __free(free) = NULL;
	const char *file = recorder->request->dry_run_file;
	bool restored;

	recorder_configure(recorder);
	/* The file shows what is armed, and nothing is until the tracer is selected. */
	if (file)
		recorder_select_tracer(recorder);
	listing = file ? tracing_read(NULL, file) : list_all(recorder);
	restored = undo_to(0);

	/* Print only after tracefs is restored, since a pager may block us for ever. */
	progress_clear();
	ending_allow_signals(&recorder->ending);
	fputs(listing, stdout);
	return restored ? EXIT_SUCCESS : EXIT_FAILURE;
}
