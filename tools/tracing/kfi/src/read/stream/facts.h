/* SPDX-License-Identifier: GPL-2.0 */
/* What a reader finds out about a trace as a whole: its totals, and what is missing from it */
#ifndef KFI_FACTS_H
#define KFI_FACTS_H

#include "util/util.h"

/* The formats that some code treats specially. A new format needs no value of its own. */
enum trace_format {
	FORMAT_OTHER,
	FORMAT_DAT,
	FORMAT_TEXT,		/* of tracefs, or of "trace-cmd report" */
	FORMAT_GRAPH_TEXT,	/* of function_graph */
	FORMAT_KFT,		/* of the old KFI and KFT */
	FORMAT_DMESG,		/* the kernel's messages, with initcall_debug */
};

/**
 * struct remark - a message that every report on the trace prints
 * @text: a sentence without its full stop
 * @is_loss: the message is about missing data, which makes the result partial
 */
struct remark {
	char	*text;
	bool	is_loss;
};

/**
 * struct trace_facts - what is known about a trace once it has been read
 * @path: the name of the file, for messages
 * @format: detected from the content of the file
 * @format_name: what the JSON output calls the format
 * @calls: the number of calls, including unfinished ones
 * @events: the number of other records
 * @results: the number of calls whose result is known, or that were dropped for not failing
 * @with_values: the number of calls that have a result or arguments
 * @runs: the number of kfi_start records
 * @stops: the number of kfi_stop records
 * @system_events: the number of kptrace's records and of context switches
 * @watch_events: the number of ksym_tracer's records
 * @first: the earliest time in the trace
 * @last: the latest time in the trace
 * @lost: the number of records that are known to be missing
 * @gaps: the number of places where records are missing
 * @too_deep: calls that were nested too deep for the kernel to time
 * @mintime: the largest mintime filter of any run
 * @paused: calls that tracing_on or tracing_cpumask kept out of the trace
 * @switched_off: the part of @paused that tracing_on kept out before the trace's end
 * @filtered: calls that a filter of their run dropped
 * @call_cost: the tracer's time for a kept call, in picoseconds, in the last run that states it
 * @dropped: calls under mintime, in the runs that state the cost of a dropped call
 * @dropped_cost: the tracer's time for all of @dropped, in nanoseconds
 * @countable: the running self time at which a count of dropped calls may have wrapped, or 0
 * @pruned: the set of the names of the functions that were unhooked for a time
 * @bad_lines: lines that begin like a record but cannot be parsed
 * @first_bad_line: the line number of the first of @bad_lines
 * @incomplete: calls that have calls missing beneath them; set by forest_walk()
 * @instances: the number of instances that have calls
 * @has_all_tasks: no filter chose the tasks, as a run says, or as calls of an idle task show
 * @has_corrections: the kernel is one that can count dropped calls. Only then are the waits, and
 *	the explanations of calls, corrected for the tracer's own time.
 * @is_correctable: besides, a run has stated its costs, and has logged or counted every call
 * @lacks_counts: a run had a mintime, and did not count the calls under it
 * @is_graph_fallback: "kfi record" made the trace with function_graph
 * @untimed: the trace has no timestamps, or its clock does not count time
 * @unknown_tasks: the trace does not say which task made some calls
 * @unknown_cpus: the trace does not say on which CPU calls returned
 * @damage: why only a part could be read, or NULL
 * @remarks: other messages for the user, without duplicates
 * @remark_count: the number of @remarks
 */
struct trace_facts {
	const char		*path;
	enum trace_format	format;
	const char		*format_name;
	uint64_t		calls;
	uint64_t		events;
	uint64_t		results;
	uint64_t		with_values;
	uint64_t		runs;
	uint64_t		stops;
	uint64_t		system_events;
	uint64_t		watch_events;
	uint64_t		first;
	uint64_t		last;
	uint64_t		lost;
	uint64_t		gaps;
	uint64_t		too_deep;
	uint64_t		mintime;
	uint64_t		paused;
	uint64_t		switched_off;
	uint64_t		filtered;
	uint64_t		call_cost;
	uint64_t		dropped;
	uint64_t		dropped_cost;
	uint64_t		countable;
	struct map		pruned;
	uint64_t		bad_lines;
	uint64_t		first_bad_line;
	uint64_t		incomplete;
	unsigned int		instances;
	bool			has_all_tasks;
	bool			has_corrections;
	bool			is_correctable;
	bool			lacks_counts;
	bool			is_graph_fallback;
	bool			untimed;
	bool			unknown_tasks;
	bool			unknown_cpus;
	char			*damage;
	struct remark		*remarks;
	size_t			remark_count;
};

#endif
