// SPDX-License-Identifier: GPL-2.0
/* The records of watches: a counter for each watched value, and an instant event for each record */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/export/chrome.h"

static void put_counter(struct chrome *chrome, const struct watch_record *record)
{
	chrome_begin(chrome, 'C', record->expression, track_of_watches());
	chrome_put_time("ts", record->origin.time);
	if (record->is_signed)
		printf(",\"args\":{\"value\":%" PRId64 "}}",
		       value_extended(record->new.word, record->bits));
	else
		printf(",\"args\":{\"value\":%" PRIu64 "}}", record->new.word);
	chrome->tracks.has_watches = true;
}

static char *text_of(const struct watch_record *record)
{
	const char *watch = record->expression;

	if (record->kind == WATCH_UNSEEN)
		return format("%s changed unseen", watch);
	if (record->kind == WATCH_HIT)
		return format("%s %s by %s%s", watch, record->mode, record->func ?: "0x0",
			      record->is_freed ? ", after the free" : "");
	return format("%s: object %" PRIu64 " %s%s%s", watch, record->object,
		      strcmp(record->state, "until") ? record->state : "released",
		      record->func ? " in " : "", record->func ?: "");
}

/* An unseen change is on no task's track, since its task is only where it was noticed. */
static void put_record(struct chrome *chrome, const struct watch_record *record)
{
	char *text __free(free) = text_of(record);
	const bool is_unseen = record->kind == WATCH_UNSEEN;

	chrome_begin(chrome, 'i', text, is_unseen ? track_of_watches() :
						    track_of_calls(chrome, record->origin.task));
	chrome_put_time("ts", record->origin.time);
	printf(",\"cat\":\"watch\",\"s\":\"%s\",\"args\":{\"text\":", is_unseen ? "p" : "t");
	chrome_put_string(text);
	if (record->kind != WATCH_OBJECT) {
		chrome_put_text("old", show_watched(record, &record->old).text);
		chrome_put_text("new", show_watched(record, &record->new).text);
	}
	if (record->object)
		printf(",\"object\":%" PRIu64, record->object);
	if (record->copy >= 0)
		printf(",\"copy\":%d", record->copy);
	fputs("}}", stdout);
}

void chrome_watches_take(struct chrome *chrome, const struct event *event)
{
	const struct trace_facts *facts = trace_facts(chrome->export->trace);
	struct selection *selection = &chrome->export->selection;
	struct watch_record record;

	if (!watch_record_of(trace_names(chrome->export->trace), event, &record) ||
	    record.kind == WATCH_NOTE || !strcmp(record.state, "counts"))
		return;
	chrome->untimed += facts->untimed;
	if (facts->untimed ||
	    !(record.kind == WATCH_UNSEEN ?
	      selection_has_time(selection, record.origin.time, facts->first) :
	      selection_has_event(selection, &record.origin, facts->first)))
		return;

	put_record(chrome, &record);
	if (record.kind != WATCH_OBJECT)
		put_counter(chrome, &record);
}
