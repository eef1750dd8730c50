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
 * struct remark - something that every report on a trace says about it
 * @text: a sentence without its full stop
 * @is_loss: it tells of something that is missing, which makes the result partial
 */
struct remark {
	char	*text;
	bool	is_loss;
};

/**
 * struct trace_facts - what is known of a trace once it has been read
 * @path: for messages
 * @format: detected from the content of the file
 * @format_name: what the JSON output calls the format
 * @calls: read, the unfinished ones too
 * @events: read
 * @runs: the kfi_start records among those
 * @stops: the kfi_stop records
 * @system_events: those that kptrace report sums up: kptrace's own, and switches
 * @watch_events: those of ksym_tracer
 * @first: the earliest time in it
 * @last: the latest
 * @lost: records that are known to be missing
 * @gaps: places where some are missing
 * @too_deep: calls that the kernel had no room to follow
 * @mintime: the largest that a run had
 * @paused: calls that were left out for tracing_on or tracing_cpumask
 * @switched_off: those of them that were left out for tracing_on, before the trace's end
 * @filtered: calls that a filter of their run dropped
 * @call_cost: what a call that is kept cost in the last run that says, in picoseconds
 * @dropped: calls under mintime in the runs that say what those cost
 * @dropped_cost: their cost, in nanoseconds
 * @pruned: the names of the functions that were unhooked for a time, each its own key
 * @bad_lines: lines that begin as a record and do not go on as one
 * @first_bad_line: its number
 * @incomplete: calls with calls missing beneath them, if an analysis has looked
 * @instances: those that have calls
 * @untimed: its stamps are not times, or it has none
 * @unknown_tasks: it does not say which task made some calls
 * @unknown_cpus: it does not say on which CPU calls returned
 * @damage: why only a part could be read, or NULL
 * @remarks: what else the user must know, each once
 * @remark_count: their number
 */
struct trace_facts {
	const char		*path;
	enum trace_format	format;
	const char		*format_name;
	uint64_t		calls;
	uint64_t		events;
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
	struct map		pruned;
	uint64_t		bad_lines;
	uint64_t		first_bad_line;
	uint64_t		incomplete;
	unsigned int		instances;
	bool			untimed;
	bool			unknown_tasks;
	bool			unknown_cpus;
	char			*damage;
	struct remark		*remarks;
	size_t			remark_count;
};

#endif
