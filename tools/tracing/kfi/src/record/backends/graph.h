/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the back end for function_graph. graph.c has an overview. */
#ifndef KFI_RECORD_BACKENDS_GRAPH_H
#define KFI_RECORD_BACKENDS_GRAPH_H

#include "record/backends/internal.h"

#define GRAPH_TRACER	"function_graph"

#define GRAPH_THRESH	"tracing_thresh"
#define GRAPH_DEPTH	"max_graph_depth"
#define GRAPH_ROOTS	"set_graph_function"
#define GRAPH_NOTRACE	"set_graph_notrace"

/**
 * struct graph_filters - the options that choose calls, in the terms of ftrace's files
 * @thresh: --min as the text for tracing_thresh, or NULL if it was not given
 * @depth: --depth as the text for max_graph_depth, or NULL
 * @functions: --func as lines for set_ftrace_filter, or NULL
 * @roots: --under as lines for set_graph_function, or NULL
 */
struct graph_filters {
	char	*thresh;
	char	*depth;
	char	*functions;
	char	*roots;
};

/* graph_filters.c */
bool graph_filters_need_names(const struct option_uses *options);
char *graph_filters_parse(struct graph_filters *filters, const struct option_uses *options,
			  const char *available);
void graph_filters_free(struct graph_filters *filters);

/* graph_names.c */
bool has_line(const char *lines, const char *line);
bool has_functions(const char *list);
bool graph_add_patterns(char **patterns, const char *name, const char *available);
char *graph_find_match(const char *patterns, const char *list);

/* graph_shared.c */
void shared_claim(const struct graph_filters *filters);
void shared_apply(struct instance *instance);
void shared_repair(const char *owner);
char *shared_snapshot(struct instance *instance);

/* graph_users.c */
char *graph_find_user(const char *own_instance);
char *graph_find_reader(const char *file);

#endif
