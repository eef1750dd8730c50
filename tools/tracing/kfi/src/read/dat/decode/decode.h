/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Decoding the records of a trace.dat into calls and events, with libtraceevent
 * alone. Other directories include only this header.
 */
#ifndef KFI_DECODE_H
#define KFI_DECODE_H

#include <event-parse.h>

#include "read/graph/graph.h"

struct dat_range;

/**
 * struct dat - the state of decoding one instance
 * @trace: the trace that receives the records
 * @tep: the event formats and the symbols
 * @instance: the name of the instance, from names_text()
 * @swap: the file's byte order differs from ours
 * @layouts: a struct layout for each event id
 * @sites: a cache of the struct func of each address
 * @time: a time at which @sites is valid
 * @sites_until: the time at which @sites becomes stale
 * @symbols_time: when the symbols were saved, or UINT64_MAX
 * @ranges: the code that had been freed by then, the oldest first
 * @range_count: the number of @ranges
 * @last: a cache of the last record's task and CPU; the task is NULL after an event
 * @graph: pairs the entries and exits of function_graph
 */
struct dat {
	struct trace		*trace;
	struct tep_handle	*tep;
	const char		*instance;
	bool			swap;
	struct map		layouts;
	struct map		sites;
	uint64_t		time;
	uint64_t		sites_until;
	uint64_t		symbols_time;
	struct dat_range	*ranges;
	size_t			range_count;
	struct origin		last;
	struct graph		graph;
};

/* record.c */
bool dat_needs_prescan(const struct dat *dat);
bool dat_prescan_wants(struct dat *dat, const struct tep_record *record);
void dat_take_record(struct dat *dat, const struct tep_record *record);

/* event.c */
void dat_take_event(struct dat *dat, const struct tep_event *format, const char *kind,
		    const struct tep_record *record, const struct origin *origin);

/* symbols.c */
void dat_load_symbols(struct dat *dat);
void dat_advance(struct dat *dat, uint64_t time);
const struct func *dat_func(struct dat *dat, uint64_t address, bool is_entry);

#endif
