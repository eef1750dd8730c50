// SPDX-License-Identifier: GPL-2.0
/* Counts and times of the points with an entry and a return: system calls, interrupts, functions */
#include <string.h>

#include "cmd/kptrace_report/system.h"

/**
 * struct family - a kind of point
 * @entry: the name of the entry record
 * @leave: the name of the return record
 * @table: the key of its table in the result
 * @type: its value in the "type" column of that table, or NULL
 * @field: the field that has the name of the point
 */
static const struct family {
	const char	*entry;
	const char	*leave;
	const char	*table;
	const char	*type;
	const char	*field;
} families[] = {
	{ "kptrace_syscall", "kptrace_syscall_return", "syscalls", NULL, "name" },
	{ "kptrace_irq", "kptrace_irq_return", "interrupts", "irq", "name" },
	{ "kptrace_softirq", "kptrace_softirq_return", "interrupts", "softirq", "name" },
	{ "kptrace_call", "kptrace_return", "functions", "point", "name" },
	{ "kptrace_callback", "kptrace_callback_return", "functions", "callback", "func" },
};

static const struct family * const syscalls = &families[0];

struct point {
	const struct family	*family;
	const char		*name;
	int			irq;
	uint64_t		entries;
	uint64_t		returns;
	uint64_t		errors;
	uint64_t		total;
	uint64_t		max;
};

/* Returns the name of a system call as programs and strace know it. */
const char *syscall_name(const char *point)
{
	static const char * const renamed[][2] = {
		{ "newstat", "stat" }, { "newlstat", "lstat" }, { "newfstat", "fstat" },
		{ "newuname", "uname" }, { "sendfile64", "sendfile" }, { "umount", "umount2" },
		{ "fadvise64_64", "fadvise64" }, { "mmap_pgoff", "mmap2" },
	};
	const char *name = skip_prefix(point, "sys_") ?: point;

	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++) {
		if (!strcmp(name, renamed[i][0]))
			return renamed[i][1];
	}
	return name;
}

bool is_syscall_error(uint64_t ret)
{
	return ret >= (uint64_t)-MAX_ERRNO;
}

static void count(struct system *system, const struct family *family, const struct event *event,
		  bool returns)
{
	const char *name = event_text(event, family->field);
	uint64_t duration = event_number(event, "duration");
	int irq = event_field(event, "irq") ? (int)event_number(event, "irq") : -1;
	struct point *point;

	if (!*name || (returns && !event_field(event, "duration"))) {
		system->damaged++;
		return;
	}
	name = names_text(&system->names, family == syscalls ? syscall_name(name) : name);
	point = map_get_or_make(&system->points, (uintptr_t)name,
				(uint64_t)(family - families) << 32 | (uint32_t)irq,
				sizeof(*point));
	point->family = family;
	point->name = name;
	point->irq = irq;
	point->entries += !returns;
	point->returns += returns;
	point->errors += family == syscalls && is_syscall_error(event_number(event, "ret"));
	point->total += duration;
	point->max = max_u64(point->max, duration);
}

void points_take(struct system *system, const struct event *event)
{
	for (const struct family *family = families; family < families + ARRAY_SIZE(families);
	     family++) {
		bool returns = !strcmp(event->kind, family->leave);

		if (returns || !strcmp(event->kind, family->entry)) {
			count(system, family, event, returns);
			return;
		}
	}
}

static int by_total(const void *a, const void *b)
{
	const struct point *first = *(struct point * const *)a;
	const struct point *second = *(struct point * const *)b;

	return descending(first->total, second->total) ?: strcmp(first->name, second->name) ?:
	       (int)(first->family - second->family) ?: descending(second->irq, first->irq);
}

/* strace counts a system call when it returns. A function's return may not be logged at all. */
static void add_point(json_object *result, const struct point *point, uint64_t syscall_time)
{
	json_object *row = add_object(member(result, point->family->table), NULL);

	add_text(row, "name", point->name);
	if (point->family == syscalls) {
		add_number(row, "count", point->returns);
		add_number(row, "errors", point->errors);
		add_number(row, "unfinished", excess(point->entries, point->returns));
		add_share(row, "percent", point->total, syscall_time);
	} else {
		add_text(row, "type", point->family->type);
		if (point->irq >= 0)
			add_number(row, "irq", point->irq);
		add_number(row, "count", max_u64(point->entries, point->returns));
	}
	add_number(row, "total_ns", point->total);
	if (point->returns) {
		add_number(row, "avg_ns", point->total / point->returns);
		add_number(row, "max_ns", point->max);
	}
}

/* Add "interrupts", "syscalls", "syscall_totals" and "functions". */
void points_describe(const struct system *system, json_object *result)
{
	void **points __free(free) = map_values(&system->points);
	struct point sum = {};
	json_object *totals;

	qsort(points, system->points.count, sizeof(*points), by_total);
	for (size_t i = 0; points[i]; i++) {
		const struct point *point = points[i];

		if (point->family == syscalls) {
			sum.returns += point->returns;
			sum.errors += point->errors;
			sum.total += point->total;
		}
	}

	add_array(result, "interrupts");
	add_array(result, "syscalls");
	totals = add_object(result, "syscall_totals");
	add_number(totals, "count", sum.returns);
	add_number(totals, "errors", sum.errors);
	add_number(totals, "total_ns", sum.total);
	add_array(result, "functions");
	for (size_t i = 0; points[i]; i++)
		add_point(result, points[i], sum.total);
}
