// SPDX-License-Identifier: GPL-2.0
/*
 * Translating the options that choose calls into function_graph's filters. An option must keep
 * the calls that it keeps with the kfi tracer, or else it is refused.
 */
#include <inttypes.h>
#include <string.h>

#include "record/backends/graph.h"

/* Each parser returns NULL, or an error message to free. The command line has checked the form. */
static char *parse_min(struct graph_filters *filters, const char *value)
{
	uint64_t ns = 0;

	parse_time(value, NSEC_PER_USEC, &ns);
	if (ns % NSEC_PER_USEC)
		return format("cannot use --min %s: " GRAPH_TRACER " takes only whole microseconds",
			      value);
	/* The kernel keeps the nanoseconds in a long. */
	if ((unsigned long)ns != ns)
		return format("cannot use --min %s: it is too long for " GRAPH_TRACER, value);
	free(filters->thresh);
	filters->thresh = format("%" PRIu64, ns / NSEC_PER_USEC);
	return NULL;
}

static char *parse_depth(struct graph_filters *filters, const char *value)
{
	uint64_t depth;

	/* To ftrace, 0 would mean no limit. */
	if (!parse_number(value, 1, UINT16_MAX, &depth))
		return format("cannot use --depth %s: it must be from 1 to %d", value, UINT16_MAX);
	free(filters->depth);
	filters->depth = format("%" PRIu64, depth);
	return NULL;
}

static char *parse_names(char **patterns, const struct option_use *option, const char *available)
{
	char *names __free(free) = must_have(strdup(option->value));

	for (char *rest = names, *name; (name = strsep(&rest, ","));) {
		if (!graph_add_patterns(patterns, name, available))
			return format("--%s: no function that can be traced matches '%s'",
				      option->name, name);
	}
	return NULL;
}

static char *parse_option(struct graph_filters *filters, const struct option_use *option,
			  const char *available)
{
	if (!strcmp(option->name, "min"))
		return parse_min(filters, option->value);
	if (!strcmp(option->name, "depth"))
		return parse_depth(filters, option->value);
	if (!strcmp(option->name, "func"))
		return parse_names(&filters->functions, option, available);
	if (strcmp(option->name, "under") != 0)
		return NULL;
	if (strchr(option->value, ':'))
		return format("cannot use --under %s: " GRAPH_TRACER " takes no MODULE: here",
			      option->value);
	return parse_names(&filters->roots, option, available);
}

/* Whether graph_filters_parse() needs the list of functions, which is slow to read */
bool graph_filters_need_names(const struct option_uses *options)
{
	for (size_t i = 0; i < options->count; i++) {
		if (!strcmp(options->list[i].name, "func") ||
		    !strcmp(options->list[i].name, "under"))
			return true;
	}
	return false;
}

/**
 * graph_filters_parse - translate the options
 * @filters: starts zeroed, and must be freed even after an error
 * @options: the command line
 * @available: the text of available_filter_functions, if graph_filters_need_names()
 *
 * Return: NULL, or an error message to free.
 */
char *graph_filters_parse(struct graph_filters *filters, const struct option_uses *options,
			  const char *available)
{
	for (size_t i = 0; i < options->count; i++) {
		char *error = parse_option(filters, &options->list[i], available);

		if (error)
			return error;
	}

	/* function_graph sees only the roots that it hooks, and it logs all of those. */
	if (filters->functions && filters->roots)
		return format("cannot use --under with --func: that needs the kfi tracer");
	return NULL;
}

void graph_filters_free(struct graph_filters *filters)
{
	free(filters->thresh);
	free(filters->depth);
	free(filters->functions);
	free(filters->roots);
}
