// SPDX-License-Identifier: GPL-2.0
/* A recording, from switching the buffer on to switching it off */
#include <unistd.h>

#include "record/recording.h"

/*
 * With enough points on the way to the disk, saving a page makes more than a
 * page of records, and an idle machine fills its disk. This is the last resort,
 * since it also hides the interrupts that the recorder takes.
 */
static void leave_out_recorder(const struct recording *recording)
{
	char *pid __free(free) = format("%d", getpid());

	tracing_set(recording->instance->handle, "set_event_notrace_pid", pid);
	warning("records come as fast as they are saved; the recorder's own are now left out");
}

static bool save_until_the_end(const struct recording *recording)
{
	enum drain_result result = drain_until(recording->drain, recording->ending->fd);

	if (result == DRAIN_BEHIND)
		leave_out_recorder(recording);
	while (result == DRAIN_BEHIND)
		result = drain_until(recording->drain, recording->ending->fd);
	return result == DRAIN_WOKEN;
}

/* Returns with the buffer switched off, and its last records still in it. */
void recording_run(struct recording *recording)
{
	struct ending *ending = recording->ending;
	bool ok = true;

	recording->drain = drain_open(recording->instance, recording->output);
	instance_switch(recording->instance, true);

	/* A script may wait for this line, so it comes only now. */
	if (!recording->command)
		say("recording; press Ctrl-C to stop");
	else if (!ending_wait(ending, 0))
		ending_run(ending, recording->command);

	if (recording->flight_recorder)
		ending_wait(ending, -1);
	else
		ok = save_until_the_end(recording);

	instance_switch(recording->instance, false);
	ending_settle(ending);
	if (!ok)
		exit(EXIT_FAILURE);
}

/* Save those last records. */
struct buffer_counts recording_save(struct recording *recording)
{
	if (!drain_rest(recording->drain))
		exit(EXIT_FAILURE);
	return instance_counts(recording->instance);
}
