/* SPDX-License-Identifier: GPL-2.0 */
/* The text of the flag for a record of a watch, with the name and the type that its label gives */
#ifndef KFI_KSHARK_WATCHES_H
#define KFI_KSHARK_WATCHES_H

#include <traceevent/event-parse.h>

struct labels;

/* Returns NULL if memory runs out, which the others accept. */
struct labels *watch_labels_load(struct tep_handle *tep);
void watch_labels_free(struct labels *labels);

/**
 * struct watch_line - what is needed for the text of one record
 * @labels: those of the trace
 * @event: the format of the record
 * @raw: the record
 * @name: its field "name"
 * @function: the function of its field "ip", or NULL if it has none
 */
struct watch_line {
	const struct labels	*labels;
	struct tep_event	*event;
	const struct tep_record	*raw;
	const char		*name;
	const char		*function;
};

void watch_change_text(const struct watch_line *line, char *text, size_t size);
void watch_object_text(const struct watch_line *line, const char *state, char *text, size_t size);

#endif
