// SPDX-License-Identifier: GPL-2.0
/*
 * The watches of a recording. They are set in its own instance, so they have
 * their own counts, log to its buffer alone, and go away with it. Nobody else's
 * watches are touched, and there is nothing to put back.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "record/config.h"
#include "util/text.h"
#include "cmd/watch/filter.h"
#include "cmd/watch/request.h"
#include "cmd/watch/setup.h"

/* Turn the user's @watches into requests, and change nothing yet. */
void watch_setup_prepare(struct watch_setup *setup, const struct words *watches,
			 const struct words *debug_files)
{
	const struct debug_search search = { .files = *debug_files, .for_here = true };

	filter_require();
	for (size_t i = 0; i < watches->count; i++) {
		char *earlier __free(free) = setup->requests;
		char *request __free(free) = NULL;
		char *error;

		/* A plain name needs no DWARF, but DWARF knows its true size. */
		error = watch_request(watches->list[i], &search, search.files.count, &request);
		if (error)
			die("%s", error);
		setup->requests = format("%s%s", earlier ?: "", request);
	}
}

/* Set the watches. Selecting ksym_tracer or enabling ksym:access in @instance arms them. */
void watch_setup_configure(struct watch_setup *setup, struct tracefs_instance *instance)
{
	char *listing __free(free) = NULL;
	const struct config filter = { .instance = instance, .file = WATCH_FILTER };

	if (!tracefs_file_exists(instance, WATCH_FILTER))
		die("this kernel's instances have no %s; it needs newer KFI patches", WATCH_FILTER);

	setup->instance = instance;
	config_amend(&filter, setup->requests);

	/* Requests for one address have become one watch. */
	listing = watch_setup_list(setup);
	for (char *rest = listing, *line; (line = strsep(&rest, "\n")) && *line; setup->count++) {
		const char *comment = strstr(line, "# only ");

		if (comment)
			warning("the watch on %.*s covers %s; name a member, or give a /LENGTH",
				(int)strcspn(line, "/ "), line, comment + strlen("# "));
	}
}

/* Returns a line for each watch, to free. */
char *watch_setup_list(const struct watch_setup *setup)
{
	return tracing_read(setup->instance, WATCH_FILTER);
}

/* The state is "armed", "paused" or "disarmed: WHY", and then maybe "; blind for ...". */
static void warn_of_state(const struct watch_count *watch)
{
	const char *blind = strstr(watch->state, "blind for ");

	if (skip_prefix(watch->state, "disarmed"))
		warning("the watch on %s was %.*s", watch->name, (int)strcspn(watch->state, ";"),
			watch->state);
	if (blind)
		warning("the watch on %s was %s, in a storm of hits", watch->name, blind);
}

/**
 * watch_setup_check - tell the user what the watches saw, and what they may have missed
 * @setup: after the recording, while its instance is still there
 * @some_tasks: the trace has only the hits of the tasks that were followed
 *
 * Return: the records that the buffer refused.
 */
uint64_t watch_setup_check(const struct watch_setup *setup, bool some_tasks)
{
	char *table __free(free) = tracing_read(setup->instance, WATCH_COUNTS);
	char *listing __free(free) = watch_setup_list(setup);
	int gone = (int)setup->count;
	struct watch_count watch;
	uint64_t lost = 0;

	/* Such a watch writes no records, so this is all that there is of it. */
	if (strstr(listing, " count"))
		fputs(table, stdout);

	for (char *rest = table; watch_count_next(&rest, &watch); lost += watch.lost) {
		say("%s had %" PRIu64 " hit%s%s", watch.name, watch.hits, plural(watch.hits),
		    watch.hits && some_tasks ?
		    "; any by other tasks are recorded only with --all" : "");
		warn_of_state(&watch);
		gone--;
	}
	if (gone > 0)
		warning("%d watch%s ended early, when a module was unloaded", gone,
			gone == 1 ? "" : "es");
	return lost;
}
