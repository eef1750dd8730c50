/* SPDX-License-Identifier: GPL-2.0 */
/* From the records of a trace.dat to a timeline */
#ifndef KFI_KSHARK_RECORDS_H
#define KFI_KSHARK_RECORDS_H

#include <traceevent/event-parse.h>

#include "model/model.h"

#define SOURCES_MAX	24
#define FIELDS_MAX	6

/* An event of the trace that is of use, and its fields in the order of @kind */
struct source {
	int				id;
	const struct record_kind	*kind;
	struct tep_format_field		*fields[FIELDS_MAX];
};

/**
 * struct reader - the state of one instance
 * @tep: the formats and symbols
 * @sources: the events that the file describes
 * @source_count: of those
 * @functions: a tsearch() tree of the names that calls point to
 * @timeline: the result
 */
struct reader {
	struct tep_handle	*tep;
	struct source		sources[SOURCES_MAX];
	size_t			source_count;
	void			*functions;
	struct timeline		timeline;
};

void reader_open(struct reader *reader, struct tep_handle *tep);
bool reader_take(struct reader *reader, struct tep_record *record, const void *entry);
void reader_close(struct reader *reader);

#endif
