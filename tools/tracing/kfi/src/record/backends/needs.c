// SPDX-License-Identifier: GPL-2.0
/* Refusing by name the options of "kfi record" that need a tracer which the kernel lacks */
#include <string.h>

#include "record/backends/internal.h"

/* The options that function_graph can serve too */
static const char * const common_options[] = {
	"all", "pid", "min", "func", "under", "notrace", "depth", "calls", "event", "no-sched",
	"output", "buffer-size", "flight-recorder", "dry-run", "vmlinux", "no-dropped", NULL
};

static const char * const watch_options[] = { "watch", NULL };

static const char * const point_options[] = {
	"set", "tracepoint", "backtrace", "returns", "stack-depth", "stopon", "starton", "peg",
	"peg-return", "points", "kptrace", NULL
};

/**
 * struct need - a tracer, and the options that cannot do without it
 * @tracer: its name
 * @file: one of its files at the top level
 * @kconfig: the Kconfig option that builds it
 * @options: their long names, up to a NULL
 *
 * The last row has the options of no list, so function_graph never silently ignores a new one.
 */
static const struct need {
	const char		*tracer, *file, *kconfig;
	const char * const	*options;
} needs[] = {
	{ "ksym_tracer", WATCH_FILTER, "CONFIG_KFI_KSYM", watch_options },
	{ "kptrace", KPTRACE_CONFIG, "CONFIG_KFI_KPTRACE", point_options },
	{ "kfi", KFI_CONFIG, "CONFIG_KFI_FUNCTION", NULL },
};

static bool is_among(const char * const *options, const char *option)
{
	while (*options && strcmp(*options, option) != 0)
		options++;
	return *options;
}

static bool needs_tracer(const char *option, const char *tracer)
{
	const struct need *need = needs;

	while (need->options && !is_among(need->options, option))
		need++;
	return !is_among(common_options, option) && !strcmp(need->tracer, tracer);
}

static bool is_repeated(const struct option_uses *options, size_t index)
{
	for (size_t i = 0; i < index; i++) {
		if (!strcmp(options->list[i].name, options->list[index].name))
			return true;
	}
	return false;
}

/* Returns those of @options that need @tracer, as "--a, --b", to free; or NULL if none does. */
char *options_needing(const struct option_uses *options, const char *tracer)
{
	char *names = NULL;

	for (size_t i = 0; i < options->count; i++) {
		const char *name = options->list[i].name;

		if (needs_tracer(name, tracer) && !is_repeated(options, i)) {
			char *earlier __free(free) = names;

			names = format("%s%s--%s", earlier ?: "", earlier ? ", " : "", name);
		}
	}
	return names;
}

/* Exit, having named each of @options that this kernel cannot serve, if there is any. */
void require_tracers(const struct option_uses *options)
{
	bool ok = true;

	for (const struct need *need = needs; need < needs + ARRAY_SIZE(needs); need++) {
		char *names __free(free) = options_needing(options, need->tracer);

		if (!names || tracing_has(need->file))
			continue;
		say("cannot use %s: " NO_TRACER, names, need->tracer, need->kconfig);
		ok = false;
	}
	if (!ok)
		exit(EXIT_FAILURE);
}
