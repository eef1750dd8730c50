// SPDX-License-Identifier: GPL-2.0
/*
 * The settings of function_graph that outlive the instance, since all of ftrace shares them.
 *
 * A setting is changed only if no other user depends on it. How to undo the changes is one
 * text, which serves the undo step, the guard process and "kfi recover" alike. Its lines are
 *
 *   FILE OURS EARLIER
 *
 * and each means: if FILE of the top level still has the value OURS, write EARLIER to it.
 * A root is taken out of set_graph_function by writing "!ROOT", so OURS is ANY_VALUE there.
 *
 * The tracer's options are shared in some kernels, and belong to the instance in others.
 * They are set through the instance, and restored at the top level only if that has followed.
 */
#include <errno.h>
#include <string.h>

#include "record/backends/graph.h"

#define ANY_VALUE	"*"

enum { THRESH, DEPTH, SLEEP_TIME, IRQS };

/**
 * struct setting - a file with a single value
 * @file: its path in an instance, or at the top level
 * @is_option: each instance has the file
 * @wanted: the value for the recording, or NULL if it is to stay as it is
 */
static struct setting {
	const char	*file;
	bool		is_option;
	const char	*wanted;
} settings[] = {
	[THRESH] = { GRAPH_THRESH, false, NULL },
	[DEPTH] = { GRAPH_DEPTH, false, NULL },
	/* Without these, durations would lack the sleep, and interrupts would be left out. */
	[SLEEP_TIME] = { "options/sleep-time", true, "1" },
	[IRQS] = { "options/funcgraph-irqs", true, "1" },
};

/* The lines for set_graph_function, or NULL */
static const char *roots;

/* The text that is described above, or NULL if nothing is to be changed */
static char *undo_text;

static char *read_value(const char *file)
{
	char *value = tracing_try_read(NULL, file);

	if (value)
		*strchrnul(value, '\n') = '\0';
	return value;
}

static bool undo_line(char *line)
{
	char *earlier __free(free) = NULL;
	char *now __free(free) = NULL;
	const char *file = strsep(&line, " ");
	const char *ours = strsep(&line, " ");
	bool is_root;

	if (!line)
		return true;
	is_root = !strcmp(ours, ANY_VALUE);
	now = is_root ? NULL : read_value(file);
	if (now && strcmp(now, ours) != 0)
		return true;

	/* EINVAL means that the root was never added, or has been removed already. */
	earlier = format("%s\n", line);
	if (tracing_try_write(NULL, file, O_APPEND, earlier, strlen(earlier)) ||
	    (is_root && errno == EINVAL))
		return true;
	say("cannot write '%s' back to %s: %s", line, file, tracing_strerror(errno));
	return false;
}

/* This cuts @text up. */
static bool undo(void *text)
{
	bool ok = true;

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
		ok &= undo_line(line);
	return ok;
}

static void plan_undo(const char *file, const char *ours, const char *earlier)
{
	char *reader __free(free) = graph_find_reader(file);
	char *so_far __free(free) = undo_text;

	if (reader)
		die("a change to %s, which all of ftrace shares, would disturb %s", file, reader);
	undo_text = format("%s%s %s %s\n", so_far ?: "", file, ours, earlier);
}

static void claim_setting(struct setting *setting)
{
	char *earlier __free(free) = read_value(setting->file);

	if (!earlier)
		die("cannot read %s: %s", setting->file, tracing_strerror(errno));
	if (!strcmp(earlier, setting->wanted))
		setting->wanted = NULL;
	else
		plan_undo(setting->file, setting->wanted, earlier);
}

static void claim_roots(void)
{
	char *earlier __free(free) = tracing_read(NULL, GRAPH_ROOTS);
	char *copy __free(free) = must_have(strdup(roots));

	if (has_functions(earlier))
		die("cannot use --under: %s/" GRAPH_ROOTS ", which all of ftrace shares, is in use",
		    tracefs_tracing_dir());
	for (char *rest = copy, *root; (root = strsep(&rest, "\n")) && *root;) {
		char *removal __free(free) = format("!%s", root);

		plan_undo(GRAPH_ROOTS, ANY_VALUE, removal);
	}
}

/* Push the undo step for what @filters need, or die if that would disturb another user. */
void shared_claim(const struct graph_filters *filters)
{
	settings[THRESH].wanted = filters->thresh;
	settings[DEPTH].wanted = filters->depth;
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		if (settings[i].wanted)
			claim_setting(&settings[i]);
	}
	roots = filters->roots;
	if (roots)
		claim_roots();
	if (undo_text)
		undo_push(undo, undo_text);
}

/* Make the changes that shared_claim() has planned. The tracer must not be selected yet. */
void shared_apply(struct instance *instance)
{
	if (!undo_text)
		return;
	state_save(instance->name, STATE_GRAPH, undo_text, strlen(undo_text));

	for (struct setting *setting = settings; setting < settings + ARRAY_SIZE(settings);
	     setting++) {
		if (setting->wanted)
			tracing_set(setting->is_option ? instance->handle : NULL, setting->file,
				    setting->wanted);
	}
	if (roots && !tracing_try_write(NULL, GRAPH_ROOTS, O_APPEND, roots, strlen(roots)))
		die("cannot write " GRAPH_ROOTS ": %s", tracing_strerror(errno));
}

/* Undo the changes of a recorder that was killed together with its guard. */
void shared_repair(const char *owner)
{
	char *text __free(free) = state_load(owner, STATE_GRAPH, NULL);

	if (text)
		undo(text);
}

/* Returns a text, to free, that changes when any of the settings that @instance obeys does. */
char *shared_snapshot(struct instance *instance)
{
	char *kept __free(free) = tracing_try_read(NULL, GRAPH_ROOTS);
	char *hidden __free(free) = tracing_try_read(NULL, GRAPH_NOTRACE);
	char *text = format("%s%s", kept ?: "", hidden ?: "");

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		char *so_far __free(free) = text;
		char *value __free(free) =
			tracing_read(settings[i].is_option ? instance->handle : NULL,
				     settings[i].file);

		text = format("%s%s", so_far, value);
	}
	return text;
}
