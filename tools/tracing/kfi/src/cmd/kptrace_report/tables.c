// SPDX-License-Identifier: GPL-2.0
/* Printing the statistics of kptrace report as tables */
#include <inttypes.h>
#include <stdio.h>

#include "cmd/kptrace_report/system.h"

static const struct column tasks[] = {
	{ "CPU TIME", "cpu_ns", COLUMN_DURATION, false },
	{ "OF A CPU", "cpu_percent", COLUMN_SHARE, false },
	{ "SWITCHES", "switches", COLUMN_NUMBER, false },
	{ "PREEMPTED", "preempted", COLUMN_NUMBER, false },
	{ "CPU", "cpu", COLUMN_NUMBER, true },
	{ "PID", "pid", COLUMN_NUMBER, false },
	{ "TASK", "task", COLUMN_TEXT, false },
	{}
}, interrupts[] = {
	{ "TOTAL", "total_ns", COLUMN_DURATION, false },
	{ "AVG", "avg_ns", COLUMN_DURATION, false },
	{ "MAX", "max_ns", COLUMN_DURATION, false },
	{ "COUNT", "count", COLUMN_NUMBER, false },
	{ "TYPE", "type", COLUMN_TEXT, false },
	{ "IRQ", "irq", COLUMN_NUMBER, false },
	{ "NAME", "name", COLUMN_TEXT, false },
	{}
}, syscalls[] = {
	{ "SHARE", "percent", COLUMN_SHARE, false },
	{ "TOTAL", "total_ns", COLUMN_DURATION, false },
	{ "AVG", "avg_ns", COLUMN_DURATION, false },
	{ "MAX", "max_ns", COLUMN_DURATION, false },
	{ "COUNT", "count", COLUMN_NUMBER, false },
	{ "ERRORS", "errors", COLUMN_NUMBER, false },
	{ "UNFINISHED", "unfinished", COLUMN_NUMBER, false },
	{ "SYSCALL", "name", COLUMN_TEXT, false },
	{}
}, functions[] = {
	{ "TOTAL", "total_ns", COLUMN_DURATION, false },
	{ "AVG", "avg_ns", COLUMN_DURATION, false },
	{ "MAX", "max_ns", COLUMN_DURATION, false },
	{ "COUNT", "count", COLUMN_NUMBER, false },
	{ "TYPE", "type", COLUMN_TEXT, false },
	{ "FUNCTION", "name", COLUMN_TEXT, false },
	{}
}, allocations[] = {
	{ "BYTES", "bytes", COLUMN_NUMBER, false },
	{ "COUNT", "count", COLUMN_NUMBER, false },
	{ "OLDEST AT", "oldest_ns", COLUMN_TIMESTAMP, false },
	{ "ALLOCATOR", "allocator", COLUMN_TEXT, false },
	{ "CALLER", "caller", COLUMN_TEXT, false },
	{}
}, marks[] = {
	{ "TIME", "time_ns", COLUMN_TIMESTAMP, false },
	{ "CPU", "cpu", COLUMN_NUMBER, false },
	{ "PID", "pid", COLUMN_NUMBER, false },
	{ "TASK", "task", COLUMN_TEXT, false },
	{ "TEXT", "text", COLUMN_TEXT, false },
	{}
};

/* Returns the number of rows. A table with none is left out. */
static size_t print_section(const char *heading, const struct column *columns,
			    const json_object *rows)
{
	if (json_object_array_length(rows)) {
		print_heading(heading);
		print_table(columns, rows);
	}
	return json_object_array_length(rows);
}

static const char *allocations_heading(const json_object *rows)
{
	for (size_t i = 0; i < json_object_array_length(rows); i++) {
		if (number_at(json_object_array_get_idx(rows, i), "unproven"))
			return "Allocations with no free in the trace, which may lack frees";
	}
	return "Allocations outstanding";
}

void system_print(const json_object *result)
{
	const json_object *totals = member(result, "syscall_totals");
	uint64_t calls = number_at(totals, "count"), errors = number_at(totals, "errors");
	const json_object *blocks = member(result, "allocations");
	uint64_t more;

	if (number_at(result, "paused_ns"))
		printf("# logging was paused for %s of that\n",
		       show_duration(number_at(result, "paused_ns")).text);
	if (number_at(result, "recorder_cpu_ns"))
		printf("# the recorder's own work is left out; it had a CPU for %s\n",
		       show_duration(number_at(result, "recorder_cpu_ns")).text);
	if (print_section("Tasks", tasks, member(result, "tasks")) &&
	    number_at(result, "lacks_switches"))
		print_comment("a pid filter hid switches; only the tasks that it follows have all");
	print_section("Interrupts", interrupts, member(result, "interrupts"));
	if (print_section("System calls", syscalls, member(result, "syscalls")))
		printf("# %" PRIu64 " call%s, %" PRIu64 " error%s, %s in all\n", calls,
		       plural(calls), errors, plural(errors),
		       show_duration(number_at(totals, "total_ns")).text);
	print_section("Functions", functions, member(result, "functions"));
	if (!print_section(allocations_heading(blocks), allocations, blocks) &&
	    json_object_get_boolean(member(result, "has_memory_records")))
		print_heading("No allocations outstanding");

	more = number_at(result, "mark_count") -
	       print_section("Marks", marks, member(result, "marks"));
	if (more)
		printf("# and %" PRIu64 " more, which --log shows\n", more);
}
