/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the records of a trace.dat into a timeline */
#ifndef KFI_KSHARK_RECORDS_H
#define KFI_KSHARK_RECORDS_H

#include <traceevent/event-parse.h>

#include "model/model.h"

#define SOURCES_MAX	32
#define FIELDS_MAX	16

/* An event type that the plugin uses, with its fields in the order that @kind lists them */
struct source {
	int				id;
	const struct record_kind	*kind;
	struct tep_format_field		*fields[FIELDS_MAX];
};

/**
 * struct reader - the state of one instance
 * @tep: the formats and symbols
 * @sources: the event types of the file that the plugin uses
 * @source_count: the number of @sources
 * @functions: a tsearch() tree of function names, which the calls point to
 * @values: another, of the texts of their arguments and results
 * @labels: the labels of the watches, or NULL
 * @timeline: the result
 */
struct reader {
	struct tep_handle	*tep;
	struct source		sources[SOURCES_MAX];
	size_t			source_count;
	void			*functions;
	void			*values;
	struct labels		*labels;
	struct timeline		timeline;
};

void reader_open(struct reader *reader, struct tep_handle *tep);
bool reader_take(struct reader *reader, struct tep_record *record, const void *entry);
void reader_close(struct reader *reader);

#endif
