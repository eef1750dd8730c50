// SPDX-License-Identifier: GPL-2.0
/*
 * Reporting when a watch could not see accesses, from the ksym_note records,
 * and which objects it did not follow, from the totals in the ksym_object records.
 *
 * A pause has one ksym_note at its start and one at its end, and either may have
 * been overwritten. So when tracing is switched off, the kernel repeats whether
 * each watch was disarmed, and the total time for which it was paused.
 */
#include <inttypes.h>
#include <string.h>

#include "read/emit/losses.h"

/**
 * struct watch_state - what the records have said about one watch
 * @name: what the user called the watch, escaped for printing
 * @blind_ns: the total length of the pauses that have ended
 * @paused_at: when the present pause began
 * @is_paused: the last record began a pause
 * @was_paused: some record reported a pause
 * @end: why the watch was first disarmed, or NULL
 * @objects: what has become of its objects
 */
struct watch_state {
	char			*name;
	uint64_t		blind_ns;
	uint64_t		paused_at;
	bool			is_paused;
	bool			was_paused;
	char			*end;
	struct object_counts	objects;
};

/* In text the kernel prints a sentence instead of the field "reason". These are the beginnings. */
static const struct {
	const char *reason, *text;
} kinds[] = {
	{ "pause",	"paused: " },
	{ "resume",	"resumed" },
	{ "blind",	"has been blind" },
	{ "module",	"removed: " },
	{ "storm",	"disarmed: a storm of hits, above its rate" },
	{ "stall",	"disarmed: a storm of hits that stalled a CPU" },
	{ "exclusive",	"disarmed: an exclusive store cannot be stepped" },
	{ "register",	"disarmed: it could not get a debug register" },
	{ "probe",	"disarmed: ftrace is off, and its probe with it" },
};

/*
 * Returns an index into kinds[], or its size if no row fits. In a log in text, the
 * field "name" holds the name, a space and the sentence.
 */
static size_t kind_of(const struct event *note)
{
	const char *text = strchrnul(event_text(note, "name"), ' ');
	size_t i = 0;

	text += strspn(text, " ");
	while (i < ARRAY_SIZE(kinds) && strcmp(event_text(note, "reason"), kinds[i].reason) != 0 &&
	       !skip_prefix(text, kinds[i].text))
		i++;
	return i;
}

static void take_note(struct trace *trace, struct watch_state *watch, const struct event *note)
{
	uint64_t blind_ns = event_number(note, "blind_ns");
	size_t kind = kind_of(note);
	const char *reason = kind < ARRAY_SIZE(kinds) ? kinds[kind].reason : "";

	if (!strcmp(reason, "pause")) {
		watch->paused_at = note->origin.time;
		watch->is_paused = true;
		watch->was_paused = true;
	} else if (!strcmp(reason, "resume") || !strcmp(reason, "blind")) {
		/* Both records have the total paused time since the watch was armed. */
		watch->blind_ns = max_u64(watch->blind_ns, blind_ns);
		watch->is_paused = false;
		watch->was_paused = true;
	} else if (!strcmp(reason, "module")) {
		/* The variable is gone too, so no access to it was missed. */
		emit_note(trace, "the watch on %s ended when its module was unloaded", watch->name);
	} else if (!watch->end) {
		watch->end = format("%s", *reason ? kinds[kind].text : "disarmed");
	}
}

/* @event is a ksym_note or a ksym_object. */
void watch_notes_take(struct trace *trace, struct map *watches, const struct event *event)
{
	struct watch_record record;
	struct watch_state *watch;

	if (!watch_record_of(&trace->names, event, &record))
		return;
	watch = map_get_or_make(watches, (uintptr_t)record.name, 0, sizeof(*watch));
	if (!watch->name)
		watch->name = escape_text(record.expression, true);
	if (record.kind == WATCH_OBJECT)
		object_counts_update(&watch->objects, &record.counts);
	else
		take_note(trace, watch, event);
}

/* A watch follows one object at a time by design, so being busy is no loss. */
static void report_objects(struct trace *trace, const struct watch_state *watch)
{
	const struct object_counts *objects = &watch->objects;

	if (objects->refused)
		emit_loss(trace, "the watch on %s refused %" PRIu64 " object%s", watch->name,
			  objects->refused, plural(objects->refused));
	if (objects->missed)
		emit_loss(trace, "the probes of the watch on %s missed %" PRIu64 " call%s",
			  watch->name, objects->missed, plural(objects->missed));
	if (objects->busy)
		emit_note(trace, "%" PRIu64 " object%s found the watch on %s busy", objects->busy,
			  plural(objects->busy), watch->name);
}

static void report_pauses(struct trace *trace, const struct watch_state *watch)
{
	if (!watch->is_paused)
		emit_loss(trace, "the watch on %s was blind for %s, in a storm of hits",
			  watch->name, show_duration(watch->blind_ns).text);
	else if (watch->blind_ns)
		emit_loss(trace, "the watch on %s was blind for %s, and again from %s on, %s",
			  watch->name, show_duration(watch->blind_ns).text,
			  show_timestamp(watch->paused_at).text, "in a storm of hits");
	else
		emit_loss(trace, "the watch on %s was blind from %s on, in a storm of hits",
			  watch->name, show_timestamp(watch->paused_at).text);
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(struct watch_state * const *)a)->name,
		      (*(struct watch_state * const *)b)->name);
}

void watch_notes_end(struct trace *trace, struct map *watches)
{
	void **list __free(free) = map_values(watches);

	qsort(list, watches->count, sizeof(*list), by_name);
	for (size_t i = 0; list[i]; i++) {
		struct watch_state *watch = list[i];

		if (watch->was_paused)
			report_pauses(trace, watch);
		if (watch->end)
			emit_loss(trace, "the watch on %s was %s", watch->name, watch->end);
		report_objects(trace, watch);
		free(watch->name);
		free(watch->end);
	}
	map_free(watches, free);
}
