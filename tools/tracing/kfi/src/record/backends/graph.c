// SPDX-License-Identifier: GPL-2.0
/*
 * The recorder's back end for function_graph, which records calls on a kernel that has no
 * kfi tracer.
 *
 * needs.c has already refused the options that function_graph has no filter for.
 * graph_filters.c translates the others. Most of those filters are shared by all of ftrace:
 * graph_shared.c changes and restores them, unless graph_users.c finds that someone else
 * depends on them.
 */
#include <inttypes.h>
#include <string.h>

#include "record/backends/graph.h"

/* This limit is the same as for the kfi tracer; see kfi_config.c. */
#define BUSY_THRESH_US	50

#define NOTE_CHANGED	"another user of ftrace changed what " GRAPH_TRACER " keeps"

static struct graph_filters filters;

/* The minimum that is in force, whoever has set it */
static uint64_t thresh_us;

/* The shared settings as the recording began */
static char *snapshot;

static bool is_wanted(const struct record_request *request)
{
	return request->kfi.on && !tracing_has(KFI_CONFIG);
}

static bool offers_tracer(struct tracefs_instance *instance)
{
	char *tracers __free(free) = tracing_try_read(instance, "available_tracers");

	return tracers && strstr(tracers, GRAPH_TRACER);
}

static void prepare(struct recording *recording)
{
	char *enabled __free(free) = read_file("/proc/sys/kernel/ftrace_enabled", SIZE_MAX, NULL);
	char *available __free(free) = NULL;
	const struct option_uses *options = &recording->request->options;
	char *error;

	if (!offers_tracer(NULL))
		die("this kernel has neither the kfi tracer nor " GRAPH_TRACER "; %s",
		    "it needs CONFIG_FUNCTION_GRAPH_TRACER=y");
	/* The tracer could be selected all the same, and would log nothing. */
	if (enabled && *enabled == '0')
		die("no function can be hooked while the sysctl kernel.ftrace_enabled is 0");

	if (graph_filters_need_names(options))
		available = tracing_read(NULL, "available_filter_functions");
	error = graph_filters_parse(&filters, options, available);
	if (error)
		die("%s", error);
}

static void claim(void)
{
	char *user __free(free) = graph_find_user(NULL);

	if (user)
		die("this kernel has no kfi tracer, and using " GRAPH_TRACER " would disturb %s",
		    user);
	shared_claim(&filters);
}

/* Leave the shared filters that no option overrides as they are, as the kfi tracer does. */
static void warn_of_shared_filters(void)
{
	char *roots __free(free) = tracing_try_read(NULL, GRAPH_ROOTS);
	char *hidden __free(free) = tracing_try_read(NULL, GRAPH_NOTRACE);

	if (has_functions(roots))
		warning(GRAPH_ROOTS " is not empty, and acts as --under");
	if (has_functions(hidden))
		warning(GRAPH_NOTRACE " is not empty, and hides those functions and their callees");
	if (!filters.thresh && !tracing_is(NULL, GRAPH_THRESH, "0"))
		warning(GRAPH_THRESH " is set, and acts as --min; --min 0 overrides it");
	if (!filters.depth && !tracing_is(NULL, GRAPH_DEPTH, "0"))
		warning(GRAPH_DEPTH " is set, and acts as --depth");
}

/* Whether set_ftrace_filter has a function that is not in the list @unhooked */
static bool hooks_any(struct instance *instance, const char *unhooked)
{
	char *list __free(free) = tracing_read(instance->handle, "set_ftrace_filter");

	for (char *rest = list, *name; (name = strsep(&rest, "\n")) && *name;) {
		if (!has_line(unhooked, name))
			return true;
	}
	return false;
}

/* Refuse a --notrace that would make function_graph keep other calls than the kfi tracer. */
static void check_unhooked(struct instance *instance)
{
	char *unhooked __free(free) = tracing_read(instance->handle, "set_ftrace_notrace");
	char *root __free(free) = filters.roots ? graph_find_match(filters.roots, unhooked) : NULL;

	if (root)
		die("cannot use --notrace for %s: " GRAPH_TRACER " must hook it for --under", root);
	/* Some kernels take a filter of which nothing is left to mean every function. */
	if (filters.functions && !hooks_any(instance, unhooked))
		die("--notrace leaves none of the functions of --func");
}

static void configure(struct recording *recording)
{
	char *thresh __free(free) = NULL;
	const struct record_request *request = recording->request;
	struct instance *instance = recording->instance;

	if (!offers_tracer(instance->handle))
		die("this kernel has no kfi tracer, and no " GRAPH_TRACER " in instances; %s",
		    "use 'trace-cmd record -p " GRAPH_TRACER "', which 'kfi report' reads");

	/* A call's start is timed with this clock, so other records can be placed inside a call. */
	tracing_set(instance->handle, "trace_clock", "local");
	if (filters.functions)
		tracing_set(instance->handle, "set_ftrace_filter", filters.functions);
	for (size_t i = 0; i < request->notrace.count; i++)
		leave_unhooked(instance, request->notrace.list[i]);
	if (request->notrace.count)
		check_unhooked(instance);

	say("this kernel has no kfi tracer; using " GRAPH_TRACER);
	warn_of_shared_filters();
	if (!request->dry_run)
		shared_apply(instance);

	thresh = tracing_read(NULL, GRAPH_THRESH);
	parse_digits(thresh, &thresh_us);
	recording->is_busy = !filters.functions && thresh_us <= BUSY_THRESH_US;
	snapshot = shared_snapshot(instance);
}

/* The mark is written at both ends of the recording, since the first may be overwritten. */
static void write_mark(const struct recording *recording, bool lacks_open_calls)
{
	char *mark __free(free) =
		format(GRAPH_MARK " mintime=%" PRIu64 " all_tasks=%d lacks_open_calls=%d\n",
		       thresh_us * NSEC_PER_USEC, !follows_some_tasks(recording->request),
		       lacks_open_calls);

	tracing_try_write(recording->instance->handle, "trace_marker", O_APPEND, mark,
			  strlen(mark));
}

static void start(struct recording *recording)
{
	write_mark(recording, false);
}

/* With a minimum, function_graph writes no entry records, so only a return reveals a call. */
static void stop(struct recording *recording)
{
	write_mark(recording, thresh_us && !recording->has_seen_exit);
}

static void account(struct recording *recording, struct losses *losses)
{
	char *user __free(free) = graph_find_user(recording->instance->name);
	char *now __free(free) = shared_snapshot(recording->instance);

	/* A page says how many records are missing before it only if it has room for the number. */
	if (losses->counts.overwritten)
		output_note(recording->output, MISSING_COUNT "%" PRIu64,
			    losses->counts.overwritten);
	if (!user && !strcmp(now, snapshot))
		return;
	warning(NOTE_CHANGED);
	output_note(recording->output, NOTE_CHANGED);
}

static void list_hooks(struct recording *recording, FILE *out)
{
	if (filters.thresh)
		fprintf(out, "config " GRAPH_THRESH " %s\n", filters.thresh);
	if (filters.depth)
		fprintf(out, "config " GRAPH_DEPTH " %s\n", filters.depth);
	list_lines(out, "config " GRAPH_ROOTS, format("%s", filters.roots ?: ""));
	list_hooked_functions(out, &graph_backend, recording->instance,
			      !filters.functions && !recording->request->notrace.count);
}

const struct backend graph_backend = {
	.tracer = GRAPH_TRACER,
	.reader = "kfi why",
	.advice = "try a larger --buffer-size, or a higher --min",
	.is_slow_to_select = true,
	.is_wanted = is_wanted,
	.prepare = prepare,
	.claim = claim,
	.configure = configure,
	.start = start,
	.stop = stop,
	.account = account,
	.list_hooks = list_hooks,
	.repair = shared_repair,
};
