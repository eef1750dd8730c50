// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder's back end for ksym_tracer. The watches are set in the recorder's
 * own instance, so they have their own counts, log only to its buffer, and are
 * removed with it. No other user's watches are touched, and nothing needs undoing.
 */
#include <string.h>

#include "record/backends/internal.h"
#include "record/watch/watch.h"

/* In ksym_trace_filter, this separates a request from the kernel's remark about it. */
#define REMARK	"  # "

/* The user's watches, and the number of watches that the kernel made of them */
static struct watch *watches;
static int watch_count;

/* For the summary, the C name of each whole request. The trace has those of their pieces. */
static struct labels names;

static bool is_wanted(const struct record_request *request)
{
	return request->watches.count;
}

static void prepare(struct recording *recording)
{
	const struct record_request *request = recording->request;
	const struct debug_search search = { .files = request->debug_files, .for_here = true };
	/* Beside another tracer the hits come through the event, which obeys the pid filters. */
	const bool needs_all = !request->pid_count && (request->kfi.on || request->kptrace.on);

	ksym_require();
	watches = must_have(calloc(request->watches.count, sizeof(*watches)));
	for (size_t i = 0; i < request->watches.count; i++) {
		/* A plain name needs no types, but if a file was given, it has the true size. */
		char *error = watch_translate(request->watches.list[i], &search, search.files.count,
					      &watches[i]);

		if (error)
			die("%s", error);
		watch_add_defaults(&watches[i], needs_all);
	}
}

/* Only the kernel knows the name in the records, since it finds the module of a symbol. */
static void add_request(struct recording *recording, const struct watch *watch,
			const struct watch_part *part)
{
	char *before __free(free) = tracing_read(recording->instance->handle, WATCH_FILTER);
	char *line __free(free) = watch_line(watch, part);
	char *after __free(free) = NULL;
	char *table __free(free) = NULL;
	char *name __free(free) = NULL;
	struct tracefs_instance *instance = recording->instance->handle;

	ksym_add_watches(instance, line);
	if (!part->name)
		return;

	after = tracing_read(instance, WATCH_FILTER);
	table = tracing_read(instance, WATCH_COUNTS);
	name = watch_name_of_change(before, after, table);
	if (name) {
		labels_add(&names, name, part->name, VALUE_UNKNOWN);
		watch_label(part, name, &recording->output->labels);
	}
}

static void configure(struct recording *recording)
{
	char *listing __free(free) = NULL;
	struct tracefs_instance *instance = recording->instance->handle;

	if (!tracefs_file_exists(instance, WATCH_FILTER))
		die("this kernel's instances have no %s; it needs newer KFI patches", WATCH_FILTER);
	for (size_t i = 0; i < recording->request->watches.count; i++) {
		for (size_t j = 0; j < watches[i].count; j++)
			add_request(recording, &watches[i], &watches[i].parts[j]);
		cleanup_watch(&watches[i]);
	}
	free(watches);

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

/* Reading the counts makes the kernel look for a change that no hit has shown, and log it. */
static void flush(struct recording *recording)
{
	free(tracing_try_read(recording->instance->handle, WATCH_COUNTS));
}

static void warn_of_state(const struct watch_count *watch, const char *name)
{
	if (strcmp(watch->state, "armed") != 0 && strcmp(watch->state, "paused") != 0 &&
	    strcmp(watch->state, "idle") != 0)
		warning("the watch on %s was %s", name, watch->state);
	if (watch->blind)
		warning("the watch on %s was %s, in a storm of hits", name, watch->blind);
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
		char *counts __free(free) = NULL;
		const char *name = labels_expression(&names, watch.name);

		counts = watch_count_text(&watch, name);
		say("%s%s", counts, watch.hits && recording->request->pid_count ?
		    "; only the hits in the tasks of --pid are recorded" : "");
		warn_of_state(&watch, name);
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
	.reader = "kfi why",
	.advice = "try a larger --buffer-size, or record less",
	.ignores_pid_filter = true,
	.is_wanted = is_wanted,
	.prepare = prepare,
	.configure = configure,
	.flush = flush,
	.account = account,
	.list = list,
};
