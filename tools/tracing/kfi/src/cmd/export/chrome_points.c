// SPDX-License-Identifier: GPL-2.0
/*
 * kptrace's system calls, on a track of their task, and its interrupt handlers and
 * softirqs, on tracks of their CPU. A return has the duration, so it needs no entry.
 * The entry adds the arguments.
 */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/export/chrome.h"

#define ARGS_MAX	6

/* A timestamp in text is rounded by up to this time. */
#define ROUNDING	NSEC_PER_USEC

enum family { SYSCALL, IRQ, SOFTIRQ, FAMILIES };

static const struct {
	const char *entry, *leave, *category;
} families[FAMILIES] = {
	[SYSCALL] = { "kptrace_syscall", "kptrace_syscall_return", "syscall" },
	[IRQ] = { "kptrace_irq", "kptrace_irq_return", "irq" },
	[SOFTIRQ] = { "kptrace_softirq", "kptrace_softirq_return", "softirq" },
};

/**
 * struct entry - what is kept of a record
 * @origin: where and when it was written
 * @name: the system call or the handler; NULL if there is no record
 * @paths: the paths of a system call, or NULL
 * @args: the arguments of a system call
 * @arg_count: the number of @args
 * @irq: the number of an interrupt or a softirq
 */
struct entry {
	struct origin	origin;
	char		*name;
	char		*paths[2];
	uint64_t	args[ARGS_MAX];
	unsigned int	arg_count;
	int		irq;
};

/**
 * struct point_track - the system calls of a task, or one family of a CPU. These never nest.
 * @family: which of them it has
 * @open: the last entry, until its return
 * @written_to: the end of its last slice
 * @order: the number of tracks that were made before it
 */
struct point_track {
	enum family	family;
	struct entry	open;
	uint64_t	written_to;
	size_t		order;
};

static char *copy_of(const char *text)
{
	return *text ? must_have(strdup(text)) : NULL;
}

static struct entry entry_of(const struct event *event)
{
	static const char * const names[ARGS_MAX] = {
		"arg0", "arg1", "arg2", "arg3", "arg4", "arg5"
	};
	const uint64_t count = event_field(event, "nr_args") ? event_number(event, "nr_args") :
							       ARGS_MAX;
	struct entry entry = {
		.origin = event->origin,
		.name = copy_of(event_text(event, "name")),
		.paths[0] = copy_of(event_text(event, "path")),
		.paths[1] = copy_of(event_text(event, "path2")),
		.irq = (int)event_number(event, "irq"),
	};

	for (size_t i = 0; i < min_u64(count, ARGS_MAX) && event_field(event, names[i]); i++)
		entry.args[entry.arg_count++] = event_number(event, names[i]);
	return entry;
}

static void clear_entry(struct entry *entry)
{
	free(entry->name);
	free(entry->paths[0]);
	free(entry->paths[1]);
	*entry = (struct entry){};
}

static struct track track_of_point(struct chrome *chrome, enum family family,
				   const struct origin *origin)
{
	if (family == SYSCALL)
		return track_of_task(chrome, origin->task, TRACK_SYSCALLS);
	return track_of_cpu(chrome, origin->task->instance, origin->cpu,
			    family == IRQ ? TRACK_IRQS : TRACK_SOFTIRQS);
}

/* Write the open entry of @point, and clear it. @leave is its return, or NULL. */
static void put_point(struct chrome *chrome, struct point_track *point, uint64_t start,
		      uint64_t end, const struct event *leave)
{
	struct entry *entry = &point->open;
	const struct origin *origin = leave ? &leave->origin : &entry->origin;

	start = max_u64(start, point->written_to);
	point->written_to = max_u64(start, end);
	if (!chrome_selects(chrome, origin->task, (struct turn){ start, end, origin->cpu })) {
		clear_entry(entry);
		return;
	}

	chrome_begin_slice(chrome, entry->name, families[point->family].category,
			   track_of_point(chrome, point->family, origin), start, end);
	if (leave)
		printf("\"ret\":%" PRId64, (int64_t)event_number(leave, "ret"));
	else
		fputs("\"unfinished\":true", stdout);
	if (point->family != SYSCALL)
		printf(",\"irq\":%d", entry->irq);
	for (unsigned int i = 0; i < entry->arg_count; i++)
		printf(",\"arg%u\":\"0x%" PRIx64 "\"", i, entry->args[i]);
	for (size_t i = 0; i < ARRAY_SIZE(entry->paths); i++) {
		if (entry->paths[i])
			chrome_put_text(i ? "path2" : "path", entry->paths[i]);
	}
	fputs("}}", stdout);
	clear_entry(entry);
}

static bool may_have_lost_return(const struct chrome *chrome, const struct point_track *point,
				 uint64_t now)
{
	const struct origin *origin = &point->open.origin;

	return coverage_has_hole(&chrome->coverage, origin->task->instance,
				 point->family == SYSCALL ? -1 : origin->cpu, origin->time, now);
}

/* The end of the open entry is not in the trace, so its slice has no length. */
static void abandon(struct chrome *chrome, struct point_track *point, uint64_t now)
{
	chrome->lacks_returns |= !may_have_lost_return(chrome, point, now);
	put_point(chrome, point, point->open.origin.time, point->open.origin.time, NULL);
}

static void take_return(struct chrome *chrome, struct point_track *point, const struct event *event)
{
	const uint64_t now = event->origin.time, duration = event_number(event, "duration");
	const uint64_t start = excess(now, duration);
	const struct entry *open = &point->open;

	/* Across a hole, the entry may be that of an earlier call of the same name. */
	if (open->name &&
	    (strcmp(open->name, event_text(event, "name")) != 0 ||
	     (start > open->origin.time && may_have_lost_return(chrome, point, start))))
		abandon(chrome, point, now);
	if (!open->name)
		point->open = entry_of(event);

	/* If rounding makes the slice overlap the one before it, move it and keep its length. */
	put_point(chrome, point, start, now + min_u64(excess(point->written_to, start), ROUNDING),
		  event);
	chrome->returns++;
}

static void take_point(struct chrome *chrome, enum family family, const struct event *event,
		       bool returns)
{
	const struct origin *origin = &event->origin;
	const void *owner = family == SYSCALL ? (const void *)origin->task : origin->task->instance;
	struct point_track *point =
		map_get_or_make(&chrome->points, (uintptr_t)owner,
				family == SYSCALL ? 0 : origin->cpu * FAMILIES + family,
				sizeof(*point));

	point->family = family;
	point->order = point->order ?: chrome->points.count;
	if (returns) {
		take_return(chrome, point, event);
		return;
	}

	if (point->open.name)
		abandon(chrome, point, origin->time);
	point->open = entry_of(event);
	if (family == SYSCALL && skip_prefix(event_text(event, "name"), "sys_exit"))
		put_point(chrome, point, origin->time, origin->time, NULL);
}

void chrome_points_take(struct chrome *chrome, const struct event *event)
{
	for (enum family family = 0; family < FAMILIES; family++) {
		const bool returns = !strcmp(event->kind, families[family].leave);

		if ((returns || !strcmp(event->kind, families[family].entry)) &&
		    *event_text(event, "name"))
			take_point(chrome, family, event, returns);
	}
}

static int by_order(const void *a, const void *b)
{
	return descending((*(struct point_track * const *)b)->order,
			  (*(struct point_track * const *)a)->order);
}

/* An open system call lasts to the end of the trace, if its return would have been logged. */
void chrome_points_finish(struct chrome *chrome)
{
	void **points __free(free) = map_values(&chrome->points);
	const uint64_t end = trace_facts(chrome->export->trace)->last;

	qsort(points, chrome->points.count, sizeof(*points), by_order);
	for (size_t i = 0; points[i]; i++) {
		struct point_track *point = points[i];
		const uint64_t start = point->open.origin.time;
		bool lasts;

		if (!point->open.name)
			continue;
		lasts = point->family == SYSCALL && chrome->returns && !chrome->lacks_returns &&
			!may_have_lost_return(chrome, point, end);
		put_point(chrome, point, start, lasts ? end : start, NULL);
	}
	map_free(&chrome->points, free);
}
