// SPDX-License-Identifier: GPL-2.0
/*
 * Cleaning up after a recorder that was killed.
 *
 * Its guard does that at once; see undo.c. If the guard was killed too, the next
 * recorder does. For that one, each leaves in /run what it would need to know.
 */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/join.h"
#include "record/point_list.h"
#include "record/save.h"
#include "record/stale.h"
#include "record/undo.h"
#include "util/file.h"

#define STATE_DIRECTORY	"/run/kfi"

/* The directory of the trace's parts */
#define STATE_PARTS	"parts"
/* The kptrace config to put back, a NUL, and the recorder's */
#define STATE_POINTS	"points"

/**
 * struct front - what a command that records has to itself
 * @instance: the name of its buffer
 * @lock: the directory of tracefs that stands for that
 * @busy: what to say if another has the lock
 */
static const struct front {
	const char *instance, *lock, *busy;
} fronts[FRONTS] = {
	[FRONT_RECORD] = { "kfi-record", "instances", "another kfi record is running" },
	/* Whoever changes kptrace/config holds this lock. */
	[FRONT_KPTRACE] = { "kfi-kptrace", "kptrace",
			    "another kptrace is recording, and the tracer has only one config" },
};

const char *front_instance(enum record_front front)
{
	return fronts[front].instance;
}

static char *state_path(const struct front *front, const char *kind)
{
	return format(STATE_DIRECTORY "/%s.%s", front->instance, kind);
}

/* With no /run we can still record, and "kfi recover" can be given the parts by name. */
static void remember(const struct front *front, const char *kind, const char *data, size_t size)
{
	char *path __free(free) = state_path(front, kind);

	mkdir(STATE_DIRECTORY, 0700);
	write_file(path, O_CREAT | O_TRUNC, data, size);
}

static char *recall(const struct front *front, const char *kind, size_t *size)
{
	char *path __free(free) = state_path(front, kind);

	return read_file(path, SIZE_MAX, size);
}

static bool forget(void *front)
{
	char *parts __free(free) = state_path(front, STATE_PARTS);
	char *points __free(free) = state_path(front, STATE_POINTS);

	unlink(parts);
	unlink(points);
	return true;
}

/* Call this once kptrace/config is ours. @saved is the text to put back. */
void stale_remember_points(enum record_front front, const char *saved)
{
	char *ours __free(free) = tracing_read(NULL, KPTRACE_CONFIG);
	char *both __free(free) = format("%s%c%s", saved, '\0', ours);

	remember(&fronts[front], STATE_POINTS, both, strlen(saved) + 1 + strlen(ours));
}

/* Unless someone has written another config since */
static void restore_points(const struct front *front)
{
	char *now __free(free) = tracing_try_read(NULL, KPTRACE_CONFIG);
	struct config config = points_config();
	size_t size = 0;

	config.saved = recall(front, STATE_POINTS, &size);
	if (config.saved && now && strlen(config.saved) < size &&
	    !strcmp(now, config.saved + strlen(config.saved) + 1))
		config_restore(&config);
	else
		free(config.saved);
}

static bool save_what_is_left(void *data)
{
	struct save *save = data;
	struct instance *instance = save->instance;

	instance->handle = tracefs_instance_alloc(NULL, instance->name);
	if (!instance->handle || !parts_survey(&save->output->parts))
		return true;

	instance_switch(instance, false);
	if (!instance_counts(instance).waiting && !parts_pages(&save->output->parts))
		return true;
	output_note(save->output, NOTE_NOT_FINISHED);
	if (!save_rest(save))
		die("cannot save the last records: %m");
	return true;
}

/* End a recording whose recorder could not, and add its buffer to the parts. This does not exit. */
bool salvage(struct instance *instance, struct output *output)
{
	struct save save = { .instance = instance, .output = output };

	if (!output->path || !part_exists(&output->parts, PART_FORMATS) ||
	    join_is_planned(&output->parts))
		return true;
	return undo_in_child(save_what_is_left, &save);
}

/* With the lock held */
static bool clean(const struct front *front)
{
	char *directory __free(free) = recall(front, STATE_PARTS, NULL);
	struct instance instance = { .name = front->instance };
	struct output output = {};
	bool is_removed;

	if (directory && output_adopt(&output, directory))
		salvage(&instance, &output);
	is_removed = instance_remove(&instance);
	if (is_removed) {
		restore_points(front);
		forget((void *)front);
	}
	if (output.path) {
		output_recover(&output);
		output_close(&output);
	}
	return is_removed;
}

/* The lock is not tried without a cause, since that could turn a recorder away. */
static bool clean_if_stale(const struct front *front)
{
	char *directory __free(free) = recall(front, STATE_PARTS, NULL);
	bool ok;
	int lock;

	if ((!directory && !tracefs_instance_exists(front->instance)) ||
	    !tracefs_dir_exists(NULL, front->lock))
		return true;
	lock = tracing_lock(front->lock);
	if (lock < 0)
		return true;
	ok = clean(front);
	close(lock);
	return ok;
}

/* Whether a recording into the parts at @directory has not been cleaned up after */
bool stale_knows(const char *directory)
{
	for (size_t i = 0; i < FRONTS; i++) {
		char *known __free(free) = recall(&fronts[i], STATE_PARTS, NULL);

		if (known && !strcmp(known, directory))
			return true;
	}
	return false;
}

/* Returns false, having said why, if something is left. */
bool stale_clean_all(void)
{
	bool ok = true;

	for (size_t i = 0; i < FRONTS; i++)
		ok &= clean_if_stale(&fronts[i]);
	return ok;
}

/**
 * stale_take_over - take the locks of a recording, and clean up after earlier ones
 * @front: the command that records
 * @needs_points: it will change kptrace/config
 * @output: its trace, which has no path in a dry run
 */
void stale_take_over(enum record_front front, bool needs_points, const struct output *output)
{
	for (enum record_front i = 0; i < FRONTS; i++) {
		if (i != front && !(i == FRONT_KPTRACE && needs_points))
			clean_if_stale(&fronts[i]);
		else if (tracing_lock(fronts[i].lock) < 0)
			die("%s", fronts[i].busy);
		else if (!clean(&fronts[i]))
			exit(EXIT_FAILURE);
	}

	undo_push(forget, (void *)&fronts[front]);
	if (output->path)
		remember(&fronts[front], STATE_PARTS, output->parts.path,
			 strlen(output->parts.path));
}
