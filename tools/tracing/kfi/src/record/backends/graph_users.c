// SPDX-License-Identifier: GPL-2.0
/* Finding the other users of ftrace that a recording with function_graph would disturb */
#include <dirent.h>
#include <fnmatch.h>
#include <string.h>

#include "record/backends/graph.h"

/* Whether a tracer is in the way. @instance is the path of its instance, with a final slash. */
typedef bool (*tracer_test)(const char *tracer, const char *instance);

static bool reads_one(const char *directory, const char *file)
{
	char *path __free(free) = format("%s%s", directory, file);
	char *text __free(free) = tracing_try_read(NULL, path);

	return text && *text == '1';
}

static bool is_latency_tracer(const char *tracer)
{
	return !fnmatch("*off", tracer, 0) || skip_prefix(tracer, "wakeup");
}

static bool logs_a_graph(const char *tracer, const char *instance)
{
	return !strcmp(tracer, GRAPH_TRACER) ||
	       (is_latency_tracer(tracer) && reads_one(instance, "options/display-graph"));
}

static bool reads_thresh(const char *tracer, const char *instance)
{
	(void)instance;
	return is_latency_tracer(tracer) || !strcmp(tracer, "hwlat") ||
	       !strcmp(tracer, "osnoise") || !strcmp(tracer, "timerlat");
}

/* @name is that of an instance, or NULL for the top level. */
static char *find_in(const char *name, tracer_test test)
{
	char *instance __free(free) = name ? format("instances/%s/", name) : format("%s", "");
	char *file __free(free) = format("%scurrent_tracer", instance);
	char *tracer __free(free) = tracing_try_read(NULL, file);

	if (!tracer)
		return NULL;
	*strchrnul(tracer, '\n') = '\0';
	if (!test(tracer, instance))
		return NULL;
	return format("the %s tracer that is running in %s/%s", tracer, tracefs_tracing_dir(),
		      instance);
}

static char *find_tracer(tracer_test test, const char *except)
{
	char *path __free(free) = format("%s/instances", tracefs_tracing_dir());
	char *found = find_in(NULL, test);
	DIR *directory = opendir(path);

	if (!directory)
		die("cannot list %s: %m", path);
	for (const struct dirent *entry; !found && (entry = readdir(directory));) {
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
		    (!except || strcmp(entry->d_name, except) != 0))
			found = find_in(entry->d_name, test);
	}
	closedir(directory);
	return found;
}

/*
 * Find a tracer that logs a call graph, outside @own_instance, which may be NULL. A task has
 * one depth for all such tracers, so each would shift the other's depths, and with them what
 * max_graph_depth and set_graph_function keep. Returns its description, to free, or NULL.
 */
char *graph_find_user(const char *own_instance)
{
	return find_tracer(logs_a_graph, own_instance);
}

/* Find who else depends on the shared setting @file. The result is as for graph_find_user(). */
char *graph_find_reader(const char *file)
{
	if (reads_one("", "function_profile_enabled"))
		return format("the function profiler, which is running");
	return strcmp(file, GRAPH_THRESH) ? NULL : find_tracer(reads_thresh, NULL);
}
