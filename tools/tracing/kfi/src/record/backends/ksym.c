// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder's back end for ksym_tracer. The watches are set in the recorder's
 * own instance, so they have their own counts, log only to its buffer, and are
 * removed with it. No other user's watches are touched, and nothing needs undoing.
 */
#include <inttypes.h>
#include <string.h>

#include "record/backends/internal.h"
#include "record/watch/watch.h"

/* In ksym_trace_filter, this separates a request from the kernel's remark about it. */
#define REMARK	"  # "

/* The lines for ksym_trace_filter, and the number of watches that the kernel made of them */
static char *requests;
static int watch_count;

static bool is_wanted(const struct record_request *request)
{
	return request->watches.count;
}

static void prepare(struct recording *recording)
{
	const struct debug_search search = { recording->request->debug_files, true };
	const struct words *watches = &recording->request->watches;

	ksym_require();
	for (size_t i = 0; i < watches->count; i++) {
		char *earlier __free(free) = requests;
		char *request __free(free) = NULL;
		char *error;

		/* A plain name needs no DWARF, but if a file was given, it has the true size. */
		error = watch_request(watches->list[i], &search, search.files.count, &request);
		if (error)
			die("%s", error);
		requests = format("%s%s", earlier ?: "", request);
	}
}

static void configure(struct recording *recording)
{
	char *listing __free(free) = NULL;
	struct tracefs_instance *instance = recording->instance->handle;

	if (!tracefs_file_exists(instance, WATCH_FILTER))
		die("this kernel's instances have no %s; it needs newer KFI patches", WATCH_FILTER);
	ksym_add_watches(instance, requests);

	/* Count the watches in the listing, since requests for one address have been merged. */
	listing = tracing_read(instance, WATCH_FILTER);
	for (char *rest = listing, *line; (line = strsep(&rest, "\n")) && *line; watch_count++) {
		/* A new watch has a remark only if it covers just a part of its variable. */
		const char *remark = strstr(line, REMARK);

		if (remark)
			warning("the watch on %.*s covers %s; name a member, or give a /LENGTH",
				(int)strcspn(line, "/ "), line, remark + strlen(REMARK));
	}
}

static void warn_of_state(const struct watch_count *watch)
{
	if (strcmp(watch->state, "armed") != 0 && strcmp(watch->state, "paused") != 0 &&
	    strcmp(watch->state, "idle") != 0)
		warning("the watch on %s was %s", watch->name, watch->state);
	if (watch->blind)
		warning("the watch on %s was %s, in a storm of hits", watch->name, watch->blind);
}

static void account(struct recording *recording, struct losses *losses)
{
	char *table __free(free) = tracing_read(recording->instance->handle, WATCH_COUNTS);
	char *listing __free(free) = tracing_read(recording->instance->handle, WATCH_FILTER);
	struct watch_count watch;
	int gone = watch_count;

	/* A watch with the option "count" writes no records, so the table is its only result. */
	if (strstr(listing, " count"))
		fputs(table, stdout);

	for (char *rest = table; watch_count_next(&rest, &watch); gone--) {
		say("%s had %" PRIu64 " hit%s%s", watch.name, watch.hits, plural(watch.hits),
		    watch.hits && follows_some_tasks(recording->request) ?
		    "; any by other tasks are recorded only with --all" : "");
		warn_of_state(&watch);
		losses->refused += watch.lost;
	}
	if (gone > 0)
		warning("%d watch%s ended early, when a module was unloaded", gone,
			gone == 1 ? "" : "es");
}

static void list(struct recording *recording, FILE *out)
{
	list_lines(out, "watch", tracing_read(recording->instance->handle, WATCH_FILTER));
}

const struct backend ksym_backend = {
	.tracer = "ksym_tracer",
	.events = "ksym:access",
	.reader = "kfi report",
	.advice = "try a larger --buffer-size, or record less",
	.ignores_pid_filter = true,
	.is_wanted = is_wanted,
	.prepare = prepare,
	.configure = configure,
	.account = account,
	.list = list,
};
