// SPDX-License-Identifier: GPL-2.0
/*
 * The kfi tracer's part of a recording. The user's config is parsed by the
 * kernel alone; what we need to know of it comes from its canonical text.
 */
#include <ctype.h>
#include <string.h>

#include "recorder/recorder.h"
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

void calls_prepare(struct recorder *recorder)
{
	const char *path = recorder->options.kfi.config;

	function_require();
	/* It is every instance's, so to switch it on would fill the user's own buffer. */
	if (tracing_is(NULL, "options/kfi-log", "0"))
		die("the tracer would write no records; first write 1 to %s/options/kfi-log",
		    tracefs_tracing_dir());
	if (path)
		recorder->config = config_load(path, &recorder->config_size);
}

/* ftrace spells MODULE:NAME otherwise, and takes a number for a place in its list. */
static void leave_unhooked(struct instance *instance, const char *names)
{
	char *list __free(free) = must_have(strdup(names));

	for (char *rest = list, *name; (name = strsep(&rest, ","));) {
		char *line __free(free) = NULL;
		const char *colon = strchr(name, ':');

		line = colon ? format("%s:mod:%.*s\n", colon + 1, (int)(colon - name), name) :
			       format("%s\n", name);
		if (!*name || isdigit((unsigned char)*line) || strrchr(name, ':') != colon ||
		    !tracing_try_write(instance->handle, "set_ftrace_notrace", O_APPEND, line,
				       strlen(line)))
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

void calls_configure(struct recorder *recorder)
{
	char *status __free(free) = NULL;
	const struct record_options *options = &recorder->options;
	struct instance *instance = &recorder->instance;
	const struct config config = function_config(instance);

	/* The clock of calltime, so that other records can be placed inside a call */
	tracing_set(instance->handle, "trace_clock", "local");

	if (recorder->config)
		config_replace(&config, options->kfi.config, recorder->config,
			       recorder->config_size);
	if (options->kfi.statements)
		config_amend(&config, options->kfi.statements);
	for (size_t i = 0; i < options->notrace.count; i++)
		leave_unhooked(instance, options->notrace.list[i]);
	recorder->canonical = tracing_read(instance->handle, KFI_CONFIG);

	/* The last stop ends the whole timeline, before other records can overwrite the run. */
	if (!config_has(recorder->canonical, "autorepeat"))
		config_amend(&config, "freeze\n");

	status = tracing_read(instance->handle, KFI_STATUS);
	function_warn_of_config(status);
	warn_of_global_filters(recorder->canonical);
}
