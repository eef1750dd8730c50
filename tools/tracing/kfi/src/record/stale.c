// SPDX-License-Identifier: GPL-2.0
/*
 * The recorders' locks, and cleaning up after a recorder that was killed.
 *
 * Normally its guard process cleans up at once; see tracefs/undo.c. If the
 * guard was killed too, the next recorder or "kfi recover" does it here, from
 * the state that the dead recorder left in /run.
 */
#include <string.h>
#include <unistd.h>

#include "record/internal.h"

/**
 * struct front - the resources of one command that records
 * @instance: the name of its instance
 * @lock: the directory of tracefs that serves as the lock on that instance
 * @busy: the error message if another recorder holds the lock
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

static bool save_what_is_left(void *data)
{
	struct save *save = data;
	struct instance *instance = save->instance;

	instance->handle = tracefs_instance_alloc(NULL, instance->name);
	if (!instance->handle || !parts_scan(&save->output->parts))
		return true;

	instance_switch(instance, false);
	if (!instance_counts(instance).waiting && !parts_pages(&save->output->parts))
		return true;
	output_note(save->output, NOTE_NOT_FINISHED);
	if (!save_rest(save))
		die("cannot save the last records: %m");
	return true;
}

/*
 * Stop a recording that its recorder did not finish, and add what is left in
 * its buffer to the parts. The work is done in a child process, so that this
 * never exits.
 */
bool salvage(struct instance *instance, struct output *output)
{
	struct save save = { .instance = instance, .output = output };

	if (!output->path || !part_exists(&output->parts, PART_FORMATS) ||
	    join_is_planned(&output->parts))
		return true;
	return undo_in_child(save_what_is_left, &save);
}

/* Clean up after a dead recorder of @front, whose lock must be held. Returns false on failure. */
static bool clean(const struct front *front)
{
	char *directory __free(free) = state_load(front->instance, STATE_PARTS, NULL);
	struct instance instance = { .name = front->instance };
	struct output output = {};
	bool is_removed;

	if (directory && output_adopt(&output, directory))
		salvage(&instance, &output);
	is_removed = instance_remove(&instance);
	if (is_removed) {
		for (size_t i = 0; all_backends[i]; i++) {
			if (all_backends[i]->repair)
				all_backends[i]->repair(front->instance);
		}
		state_remove(front->instance);
	}
	if (output.path) {
		output_recover(&output);
		output_close(&output);
	}
	return is_removed;
}

/* The lock is taken only if something is left over, since holding it turns a new recorder away. */
static bool clean_if_stale(const struct front *front)
{
	char *directory __free(free) = state_load(front->instance, STATE_PARTS, NULL);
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

/* Whether the parts at @directory belong to a recording that has not been cleaned up yet */
bool stale_knows(const char *directory)
{
	for (size_t i = 0; i < FRONTS; i++) {
		char *known __free(free) = state_load(fronts[i].instance, STATE_PARTS, NULL);

		if (known && !strcmp(known, directory))
			return true;
	}
	return false;
}

/* Clean up after every dead recorder. Returns false, having said why, if something is left. */
bool stale_clean_all(void)
{
	bool ok = true;

	for (size_t i = 0; i < FRONTS; i++)
		ok &= clean_if_stale(&fronts[i]);
	return ok;
}

static bool remove_state(void *owner)
{
	state_remove(owner);
	return true;
}

/**
 * stale_take_over - take the locks of a recording, and clean up after earlier ones
 * @front: the command that records
 * @needs_points: the recording will change kptrace/config
 * @output: the trace, which has no path in a dry run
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

	undo_push(remove_state, (void *)fronts[front].instance);
	if (output->path)
		state_save(fronts[front].instance, STATE_PARTS, output->parts.path,
			   strlen(output->parts.path));
}
