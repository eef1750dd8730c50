// SPDX-License-Identifier: GPL-2.0
/*
 * The kfi tracer's part of a recording. The user's config is parsed by the
 * kernel alone; what we need to know of it comes from its canonical text.
 */
#include <ctype.h>
#include <string.h>

#include "record/recorder.h"
#include "util/text.h"

/* As for a boot run: a mintime up to this keeps a good part of all calls. */
#define BUSY_MINTIME_NS		(50 * NSEC_PER_USEC)
#define BUSY_BUFFER_KB		(32 * 1024UL)
#define USUAL_BUFFER_KB		(8 * 1024UL)
#define SMALLEST_BUFFER_KB	256UL
#define SHARE_OF_MEMORY		16

/* Returns what follows the words of @statement in the first line that has them, or NULL. */
static const char *find_statement(const char *canonical, const char *statement)
{
	char *start __free(free) = format("\n  %s", statement);
	const char *found = strstr(canonical, start);

	return found ? found + strlen(start) : NULL;
}

bool config_has(const char *canonical, const char *statement)
{
	return find_statement(canonical, statement);
}

/* Whether the first block has no list of functions */
bool config_hooks_all(const char *canonical)
{
	const char *list = find_statement(canonical, "filter funclist");

	return !list || list > strstr(canonical, "\nend\n");
}

static bool is_busy(const char *canonical)
{
	const char *mintime = find_statement(canonical, "filter mintime ");
	uint64_t ns = 0;

	if (mintime)
		scan_decimal(mintime, NSEC_PER_USEC, &ns);
	return *canonical && config_hooks_all(canonical) && ns <= BUSY_MINTIME_NS;
}

/* For each CPU. @memory_kb is what is available, or 0 if that is not known. */
uint64_t choose_buffer_kb(const char *canonical, uint64_t memory_kb, unsigned int cpus)
{
	uint64_t wanted = is_busy(canonical) ? BUSY_BUFFER_KB : USUAL_BUFFER_KB;
	uint64_t share = memory_kb / SHARE_OF_MEMORY / (cpus ?: 1);

	return memory_kb ? max_u64(min_u64(wanted, share), SMALLEST_BUFFER_KB) : wanted;
}

static bool is_wanted(const struct record_request *request)
{
	return request->kfi.on;
}

static void prepare(struct recorder *recorder)
{
	const char *path = recorder->request->kfi.config;

	function_require();
	/* It is every instance's, so to switch it on would fill the user's own buffer. */
	if (tracing_is(NULL, "options/kfi-log", "0"))
		die("the tracer would write no records; first write 1 to %s/options/kfi-log",
		    tracefs_tracing_dir());
	if (path)
		recorder->calls.bytes = config_load(path, &recorder->calls.size);
	recorder->calls.origin = path;
}

/* ftrace spells MODULE:NAME otherwise. Returns whether any function matches. */
static bool add_notrace(struct instance *instance, const char *name, const char *before,
			const char *after)
{
	char *line __free(free) = NULL;
	const char *colon = strchr(name, ':');

	line = colon ? format("%s%s%s:mod:%.*s\n", before, colon + 1, after, (int)(colon - name),
			      name) :
		       format("%s%s%s\n", before, name, after);
	return tracing_try_write(instance->handle, "set_ftrace_notrace", O_APPEND, line,
				 strlen(line));
}

/* As in a config, a name also means its clones, and sys_NAME the wrappers of that system call. */
static bool leave_unhooked(struct instance *instance, const char *name)
{
	const char *function = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
	bool found;

	/* ftrace takes a number for a place in its list. */
	if (!*function || isdigit((unsigned char)*function) ||
	    strchr(name, ':') != strrchr(name, ':'))
		return false;

	found = add_notrace(instance, name, "", "");
	if (function[strlen(function) - 1] != '*')
		found |= add_notrace(instance, name, "", ".*");
	if (skip_prefix(name, "sys_"))
		found |= add_notrace(instance, name, "__*_", "");
	return found;
}

static void leave_all_unhooked(struct instance *instance, const char *names)
{
	char *list __free(free) = must_have(strdup(names));

	for (char *rest = list, *name; (name = strsep(&rest, ","));) {
		if (!leave_unhooked(instance, name))
			die("--notrace: no function that can be traced matches '%s'", name);
	}
}

/* These two files of the top level apply to every instance. */
static void warn_of_global_filters(const char *canonical)
{
	char *roots __free(free) = tracing_try_read(NULL, "set_graph_function");

	if (roots && *roots && *roots != '#')
		warning("set_graph_function is not empty, and acts as --under");
	if (!config_has(canonical, "filter mintime") && !tracing_is(NULL, "tracing_thresh", "0"))
		warning("tracing_thresh is set, and acts as --min; --min 0 overrides it");
}

static void configure(struct recorder *recorder)
{
	char *status __free(free) = NULL;
	const struct record_request *request = recorder->request;
	struct instance *instance = &recorder->instance;
	const struct config config = function_config(instance);

	/* The clock of calltime, so that other records can be placed inside a call */
	tracing_set(instance->handle, "trace_clock", "local");

	if (recorder->calls.bytes)
		config_replace(&config, recorder->calls.origin, recorder->calls.bytes,
			       recorder->calls.size);
	if (request->kfi.statements)
		config_amend(&config, request->kfi.statements);
	for (size_t i = 0; i < request->notrace.count; i++)
		leave_all_unhooked(instance, request->notrace.list[i]);
	recorder->canonical = tracing_read(instance->handle, KFI_CONFIG);

	/* The last stop ends the whole timeline, before other records can overwrite the run. */
	if (!config_has(recorder->canonical, "autorepeat"))
		config_amend(&config, "freeze\n");

	status = tracing_read(instance->handle, KFI_STATUS);
	function_warn_of_config(status);
	warn_of_global_filters(recorder->canonical);
}

static void account(struct recorder *recorder, struct losses *losses)
{
	char *status __free(free) = tracing_read(recorder->instance.handle, KFI_STATUS);
	char *cause __free(free) = value_of(status, "stopped_by");

	if (cause && strcmp(cause, "none") != 0 && strcmp(cause, "tracing_on") != 0)
		say("the run was stopped by: %s", cause);
	function_warn_of_run(status, &recorder->output);
	losses_add_run(losses, status);
}

const struct backend calls_backend = {
	.tracer = "kfi",
	.events = "kfi:call",
	.reader = "kfi why",
	.advice = "try a larger --buffer-size, or a higher --min",
	.is_wanted = is_wanted,
	.prepare = prepare,
	.configure = configure,
	.account = account,
};
