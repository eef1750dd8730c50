/* SPDX-License-Identifier: GPL-2.0 */
/* The record in which the recorder says what a trace lacks */
#ifndef KFI_MISSING_H
#define KFI_MISSING_H

#include <string.h>

#include "read/reader.h"

#define MISSING_RECORD	"kfi_missing"

/* Returns whether @event is such a record. It belongs to no task, and goes to no sink. */
static inline bool missing_take(struct trace *trace, const struct event *event)
{
	if (strcmp(event->kind, MISSING_RECORD) != 0)
		return false;
	emit_loss(trace, "%s", event_text(event, "text"));
	return true;
}

#endif
