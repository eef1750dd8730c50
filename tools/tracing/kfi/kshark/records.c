// SPDX-License-Identifier: GPL-2.0
/* Reading the records of a trace.dat into a timeline, with a function for each kind of record */
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../src/types/words.h"
#include "records.h"
#include "watches.h"

#define CALL_UNFINISHED	0x1
#define CALL_RESULT	0x4
#define CALL_ARGS	0x8

/* The low bits of sched_switch's prev_state are the state. A higher bit only marks a preemption. */
#define STATE_MASK	0xff
#define STATE_EXITED	0x30

/* A record that is long enough for the fields of its @source */
struct record {
	struct reader		*reader;
	const struct source	*source;
	const struct tep_record	*raw;
	struct origin		origin;
};

struct function {
	uint64_t	address;
	char		name[];
};

static uint64_t number(const struct record *record, int field)
{
	unsigned long long value = 0;

	tep_read_number_field(record->source->fields[field], record->raw->data, &value);
	return value;
}

static struct label text(const struct record *record, int index)
{
	const struct tep_format_field *field = record->source->fields[index];
	size_t offset = field->offset, size = field->size, whole = record->raw->size;

	if (field->flags & TEP_FIELD_IS_DYNAMIC) {
		uint64_t place = number(record, index);

		offset = place & 0xffff;
		size = place >> 16;
	}
	if (offset > whole)
		offset = whole;
	if (!size || size > whole - offset)
		size = whole - offset;
	return label_of_bytes((const char *)record->raw->data + offset, size);
}

static int by_address(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

/* Returns the name of the function at @address, or NULL if memory runs out. */
static const char *function_at(struct reader *reader, uint64_t address)
{
	struct function **found = tfind(&address, &reader->functions, by_address), *function;
	const char *symbol;
	struct label name;

	if (found)
		return (*found)->name;

	symbol = tep_find_function(reader->tep, address);
	if (symbol)
		name = label_of_bytes(symbol, TEXT_MAX);
	else
		snprintf(name.text, TEXT_MAX, "0x%" PRIx64, address);

	function = malloc(sizeof(*function) + strlen(name.text) + 1);
	if (!function)
		return NULL;
	function->address = address;
	memcpy(function->name, name.text, strlen(name.text) + 1);
	if (tsearch(function, &reader->functions, by_address))
		return function->name;
	free(function);
	return NULL;
}

enum { FUNC, CALLTIME, DURATION, DEPTH, FLAGS, RESULT, ERROR, RESULT_TYPE, NR_ARGS, ARG1 };
#define CALL_NAMES	"func", "calltime", "duration", "depth", "flags"
#define RESULT_NAMES	CALL_NAMES, "result", "error", "result_type"
#define CALL_FIELDS	{ CALL_NAMES }
#define RESULT_FIELDS	{ RESULT_NAMES }
#define ARGS_FIELDS	{ RESULT_NAMES, "nr_args", "arg1", "arg2", "arg3", "arg4", "arg5", "arg6" }

/* function_graph's record has the time of the return in place of the duration, and no flags. */
enum { RETTIME = DURATION };
#define GRAPH_FIELDS	{ "func", "calltime", "rettime", "depth" }

static int by_text(const void *left, const void *right)
{
	return strcmp(left, right);
}

/* Returns "(a, b) = result" as far as @flags say, or NULL if memory runs out. */
static const char *values_of(const struct record *record, uint64_t flags)
{
	const struct source *source = record->source;
	char line[(ARGS_MAX + 2) * sizeof(struct word_text)] = "", *end = line, *copy, **found;

	if ((flags & CALL_ARGS) && source->fields[NR_ARGS]) {
		end = stpcpy(end, "(");
		for (int i = 0; i < ARGS_MAX && (uint64_t)i < number(record, NR_ARGS); i++)
			end = stpcpy(stpcpy(end, i ? ", " : ""),
				     show_word(number(record, ARG1 + i), TYPE_UNKNOWN).text);
		end = stpcpy(end, ")");
	}
	if ((flags & CALL_RESULT) && source->fields[RESULT])
		stpcpy(stpcpy(end, " = "),
		       show_result(number(record, RESULT), number(record, RESULT_TYPE),
				   number(record, ERROR)).text);
	if (!*line)
		return "";

	copy = strdup(label_of_bytes(line, sizeof(line)).text);
	found = copy ? tsearch(copy, &record->reader->values, by_text) : NULL;
	if (!found || *found != copy)
		free(copy);
	return found ? *found : NULL;
}

static bool add_call(const struct record *record, uint64_t duration, uint64_t flags)
{
	uint64_t calltime = number(record, CALLTIME);
	struct span call = {
		.start = (int64_t)calltime,
		.duration = duration,
		.text = function_at(record->reader, number(record, FUNC)),
		.values = values_of(record, flags),
		.unfinished = flags & CALL_UNFINISHED,
	};

	if (calltime > TIME_MAX || call.duration > TIME_MAX - calltime)
		return true;
	return call.text && call.values &&
	       timeline_add_call(&record->reader->timeline, &record->origin, call,
				 number(record, DEPTH));
}

static bool take_call(const struct record *record)
{
	return add_call(record, number(record, DURATION), number(record, FLAGS));
}

/* A call that has moved to a CPU whose clock is behind may seem to return before its entry. */
static bool take_graph_exit(const struct record *record)
{
	uint64_t calltime = number(record, CALLTIME), rettime = number(record, RETTIME);

	return add_call(record, rettime > calltime ? rettime - calltime : 0, 0);
}

static bool take_start(const struct record *record)
{
	uint64_t at = number(record, 0);

	return at > TIME_MAX ||
	       clock_add(&record->reader->timeline.clock, (int64_t)at, record->origin.ts);
}

/* Add a red flag at a record that reports missing data. */
static bool flag_loss(const struct record *record, const char *what)
{
	char line[TEXT_MAX + 16];

	snprintf(line, sizeof(line), "partial: %s", what);
	return timeline_add_flag(&record->reader->timeline, &record->origin, FLAG_WATCH, line);
}

enum { STOPPED_AT, LOST, TOO_DEEP };
#define STOP_FIELDS	{ "stopped_at", "lost", "too_deep" }

static bool take_stop(const struct record *record)
{
	uint64_t at = number(record, STOPPED_AT);

	if (at <= TIME_MAX)
		record->reader->timeline.clock.stop =
			(struct clock_sample){ (int64_t)at, record->origin.ts };
	if (number(record, LOST) || number(record, TOO_DEEP))
		return flag_loss(record, "calls of this run have no record");
	return true;
}

static bool take_missed(const struct record *record)
{
	return flag_loss(record, "a probe missed calls");
}

static bool take_missing(const struct record *record)
{
	return flag_loss(record, text(record, 0).text);
}

/* A watch whose module has gone has missed nothing. */
static bool take_note(const struct record *record)
{
	return !strcmp(text(record, 0).text, "module") || flag_loss(record, "a watch was blind");
}

enum { NEXT_PID, PREV_STATE };
#define SWITCH_FIELDS	{ "next_pid", "prev_state" }

/* kptrace has the state as letters, and the scheduler's event as bits. */
static enum step_kind leaving_step(const struct record *record)
{
	uint64_t bits = number(record, PREV_STATE) & STATE_MASK;
	char letter;

	if (!(record->source->fields[PREV_STATE]->flags & TEP_FIELD_IS_DYNAMIC))
		return !bits ? STEP_PREEMPTED : bits & STATE_EXITED ? STEP_EXITS : STEP_SLEEPS;
	letter = text(record, PREV_STATE).text[0];
	return letter == 'R' ? STEP_PREEMPTED :
	       letter == 'X' || letter == 'Z' ? STEP_EXITS : STEP_SLEEPS;
}

static bool take_switch(const struct record *record)
{
	return timeline_add_switch(&record->reader->timeline, &record->origin,
				   (int)number(record, NEXT_PID), leaving_step(record));
}

static bool take_wakeup(const struct record *record)
{
	return timeline_add_wakeup(&record->reader->timeline, &record->origin,
				   (int)number(record, 0));
}

static bool take_task(const struct record *record)
{
	return strcmp(text(record, 1).text, "try_to_wake_up") != 0 || take_wakeup(record);
}

static bool add_wait(const struct record *record, enum wait_kind kind, uint64_t since,
		     uint64_t duration)
{
	if (since > TIME_MAX || duration > TIME_MAX - since)
		return true;
	return timeline_add_wait(&record->reader->timeline, &record->origin, kind, (int64_t)since,
				 duration);
}

enum { WAIT_SINCE, SLEEPING, RUNNABLE };
#define WAIT_FIELDS	{ "since", "sleeping", "runnable" }

static bool take_wait(const struct record *record)
{
	uint64_t since = number(record, WAIT_SINCE), sleeping = number(record, SLEEPING);

	return add_wait(record, WAIT_ASLEEP, since, sleeping) &&
	       add_wait(record, WAIT_RUNNABLE, since + sleeping, number(record, RUNNABLE));
}

enum { DELAY_SINCE, DELAY, REASON };
#define DELAY_FIELDS	{ "since", "duration", "reason" }

/* Any other delay is a part of a kfi_wait, or a spin, which is on the CPU. */
static bool take_delay(const struct record *record)
{
	return strcmp(text(record, REASON).text, "preempted") != 0 ||
	       add_wait(record, WAIT_RUNNABLE, number(record, DELAY_SINCE), number(record, DELAY));
}

enum { NAME, IP, STATE, REFUSED, MISSED };
#define ACCESS_FIELDS	{ "name", "ip" }
#define OBJECT_FIELDS	{ "name", "ip", "state", "refused", "missed" }

/* Add a flag for a hit, an unseen change, or an object in that @state. */
static bool flag_watch(const struct record *record, const char *state)
{
	const uint64_t ip = record->source->fields[IP] ? number(record, IP) : 0;
	const struct label name = text(record, NAME);
	const struct watch_line line = {
		record->reader->labels, record->source->fields[NAME]->event, record->raw, name.text,
		ip ? function_at(record->reader, ip) : NULL,
	};
	char words[TEXT_MAX];

	if (ip && !line.function)
		return false;
	if (state)
		watch_object_text(&line, state, words, sizeof(words));
	else
		watch_change_text(&line, words, sizeof(words));
	return timeline_add_flag(&record->reader->timeline, &record->origin,
				 state ? FLAG_MARK : FLAG_WATCH,
				 label_of_bytes(words, sizeof(words)).text);
}

static bool take_change(const struct record *record)
{
	return flag_watch(record, NULL);
}

static bool take_object(const struct record *record)
{
	const struct label state = text(record, STATE);

	if (strcmp(state.text, "counts") != 0)
		return flag_watch(record, state.text);
	return !(number(record, REFUSED) || number(record, MISSED)) ||
	       flag_loss(record, "a watch refused or missed objects");
}

static bool take_mark(const struct record *record)
{
	struct label label = text(record, 0);

	return timeline_add_flag(&record->reader->timeline, &record->origin, FLAG_MARK,
				 label.text[0] ? label.text : "(mark)");
}

static const struct record_kind {
	const char	*system;
	const char	*name;
	bool		(*take)(const struct record *record);
	const char	*fields[FIELDS_MAX];
} kinds[SOURCES_MAX] = {
	{ "ftrace",	"kfi_call",		take_call,	CALL_FIELDS },
	{ "ftrace",	"kfi_call_result",	take_call,	RESULT_FIELDS },
	{ "ftrace",	"kfi_call_args",	take_call,	ARGS_FIELDS },
	/* The first of these that has its fields is used. An older event has no values. */
	{ "kfi",	"call",			take_call,	ARGS_FIELDS },
	{ "kfi",	"call",			take_call,	CALL_FIELDS },
	{ "ftrace",	"funcgraph_exit",	take_graph_exit, GRAPH_FIELDS },
	{ "ftrace",	"kfi_start",		take_start,	{ "started_at" } },
	{ "ftrace",	"kfi_stop",		take_stop,	STOP_FIELDS },
	{ "ftrace",	"kfi_wait",		take_wait,	WAIT_FIELDS },
	{ "ftrace",	"kfi_delay",		take_delay,	DELAY_FIELDS },
	{ "sched",	"sched_waking",		take_wakeup,	{ "pid" } },
	{ "sched",	"sched_wakeup",		take_wakeup,	{ "pid" } },
	{ "ftrace",	"kptrace_task",		take_task,	{ "pid", "name" } },
	{ "kptrace",	"kptrace_task",		take_task,	{ "pid", "name" } },
	{ "sched",	"sched_switch",		take_switch,	SWITCH_FIELDS },
	{ "ftrace",	"kptrace_switch",	take_switch,	SWITCH_FIELDS },
	{ "kptrace",	"kptrace_switch",	take_switch,	SWITCH_FIELDS },
	{ "ftrace",	"kptrace_missed",	take_missed,	{ "name" } },
	{ "kptrace",	"kptrace_missed",	take_missed,	{ "name" } },
	{ "kfi_recorder", "kfi_missing",		take_missing,	{ "text" } },
	{ "ftrace",	"ksym_note",		take_note,	{ "reason" } },
	{ "ftrace",	"ksym_access",		take_change,	ACCESS_FIELDS },
	{ "ksym",	"access",		take_change,	ACCESS_FIELDS },
	{ "ftrace",	"ksym_unseen",		take_change,	{ "name" } },
	{ "ftrace",	"ksym_object",		take_object,	OBJECT_FIELDS },
	{ "ftrace",	"kptrace_mark",		take_mark,	{ "text" } },
	{ "kptrace",	"kptrace_mark",		take_mark,	{ "text" } },
	{ "ftrace",	"kptrace_print",	take_mark,	{ "text" } },
	{ "kptrace",	"kptrace_print",	take_mark,	{ "text" } },
};

static bool find_source(struct source *source, struct tep_handle *tep,
			const struct record_kind *kind)
{
	struct tep_event *event = tep_find_event_by_name(tep, kind->system, kind->name);

	if (!event)
		return false;

	*source = (struct source){ .id = event->id, .kind = kind };
	for (int i = 0; kind->fields[i]; i++) {
		source->fields[i] = tep_find_field(event, kind->fields[i]);
		if (!source->fields[i])
			return false;
	}
	return true;
}

void reader_open(struct reader *reader, struct tep_handle *tep)
{
	*reader = (struct reader){ .tep = tep, .labels = watch_labels_load(tep) };
	for (const struct record_kind *kind = kinds; kind->name; kind++) {
		if (find_source(&reader->sources[reader->source_count], tep, kind))
			reader->source_count++;
	}
}

static bool is_whole(const struct source *source, const struct tep_record *raw)
{
	for (struct tep_format_field * const *field = source->fields; *field; field++) {
		if ((*field)->offset < 0 || (*field)->size < 0 ||
		    (*field)->size > raw->size - (*field)->offset)
			return false;
	}
	return raw->ts <= TIME_MAX;
}

/* Returns false if memory runs out. A damaged record is passed over. */
bool reader_take(struct reader *reader, struct tep_record *raw, const void *entry)
{
	int id = tep_data_type(reader->tep, raw);
	struct record record = {
		.reader = reader,
		.raw = raw,
		.origin = { (int64_t)raw->ts, raw->cpu, tep_data_pid(reader->tep, raw), entry },
	};

	for (size_t i = 0; i < reader->source_count; i++) {
		record.source = &reader->sources[i];
		if (record.source->id == id && is_whole(record.source, raw))
			return record.source->kind->take(&record);
	}
	return true;
}

void reader_close(struct reader *reader)
{
	timeline_clear(&reader->timeline);
	tdestroy(reader->functions, free);
	tdestroy(reader->values, free);
	watch_labels_free(reader->labels);
}
