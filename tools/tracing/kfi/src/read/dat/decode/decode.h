/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the reader of trace.dat */
#ifndef KFI_DECODE_H
#define KFI_DECODE_H

#include <event-parse.h>

#include "read/graph/graph.h"

struct dat_range;

/**
 * struct dat - one instance of a trace.dat, while it is read
 * @trace: where the records go
 * @tep: the formats and the symbols
 * @instance: from names_text()
 * @swap: the file has the other byte order
 * @layouts: by the id of a format
 * @sites: the struct func of each address that has been looked up
 * @time: a time for which @sites holds
 * @sites_until: it holds for the records before this one
 * @symbols_time: when the symbols were saved, or UINT64_MAX
 * @ranges: code that had been freed by then, the oldest first
 * @range_count: their number
 * @last: the stamp of the last record, if that was a call
 * @graph: for function_graph's records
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
void dat_prescan_record(struct dat *dat, const struct tep_record *record);
void dat_take_record(struct dat *dat, const struct tep_record *record);

/* event.c */
void dat_take_event(struct dat *dat, const struct tep_event *format, const char *kind,
		    const struct tep_record *record, const struct origin *origin);

/* symbols.c */
void dat_load_symbols(struct dat *dat);
void dat_advance(struct dat *dat, uint64_t time);
const struct func *dat_func(struct dat *dat, uint64_t address, bool is_entry);

#endif
