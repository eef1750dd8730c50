// SPDX-License-Identifier: GPL-2.0
/* Keeping the samples of a task's stack until the calls that they were taken in are visited */
#include <string.h>

#include "analysis/walk/walk.h"

/* The kernel takes a few hundred of a call. So the older of this many are in no call. */
#define PENDING_MAX	65536

/* A sleep is sampled as it ends. Text rounds the times of calls, so keep this far from that end. */
#define SLEEP_MARGIN	(2 * NSEC_PER_USEC)

static void drop_oldest(struct samples *samples, size_t count)
{
	samples->count -= count;
	memmove(samples->list, samples->list + count, samples->count * sizeof(*samples->list));
}

/* Add a kfi_sample record to the samples of its task. */
void samples_take(struct samples *samples, struct names *names, const struct event *event)
{
	const uint64_t duration = event_number(event, "duration");
	struct sample sample = {
		.time = event_number(event, "start") + duration,
		.duration = duration,
		.where = names_text(names, event_text(event, "where")),
		.is_asleep = !strcmp(event_text(event, "state"), "sleeping"),
	};

	if (sample.is_asleep)
		sample.time -= min_u64(duration / 2, SLEEP_MARGIN);
	if (samples->count == PENDING_MAX)
		drop_oldest(samples, PENDING_MAX / 2);
	/* The clocks of two CPUs may differ a little. */
	if (samples->count)
		sample.time = max_u64(sample.time, samples->list[samples->count - 1].time);
	samples->list = grow_array(samples->list, samples->count, sizeof(sample));
	samples->list[samples->count++] = sample;
}

static size_t count_before(struct samples samples, uint64_t time)
{
	size_t low = 0, high = samples.count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (samples.list[middle].time >= time)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

/* Give @visit those of its caller's @samples that were taken in its own time. */
void samples_assign(struct visit *visit, struct samples samples)
{
	const size_t first = count_before(samples, visit->node.start);

	/* The tick that takes a sample shows what it has interrupted. */
	if (visit->node.context >= CONTEXT_HARDIRQ)
		return;

	visit->samples = (struct samples){
		samples.list + first, excess(count_before(samples, visit->end), first)
	};
	for (size_t i = 0; i < visit->samples.count; i++)
		visit->samples.list[i].level = visit->level;
}

/* The trees of the task have been visited up to @time. */
void samples_forget(struct samples *samples, uint64_t time)
{
	drop_oldest(samples, count_before(*samples, time));
}
