// SPDX-License-Identifier: GPL-2.0
/* Passing records from a reader to the sink, and keeping the totals of runs, costs and losses */
#include <inttypes.h>
#include <string.h>

#include "read/emit/costs.h"
#include "read/emit/losses.h"

/*
 * A record gets its timestamp within this time of the return. So if the trace's
 * clock and the local clock seem to differ by less, they are the same clock.
 */
#define SAME_CLOCK	NSEC_PER_MSEC

/**
 * struct instance_state - what the records of one instance have shown so far
 * @run: the number of the current run, or 0
 * @costs: the cost of tracing a call in that run
 * @calls: the number of calls so far
 * @calls_before: the value of @calls at the last kfi_stop
 * @marked_lost: the lost records that the gaps have counted
 * @counted_lost: the lost records that kfi_stop has counted, which are mostly the same ones
 * @offset: what to add to the local clock to get the trace's clock
 * @has_offset: @offset is known
 * @wait_lag: the least time by which the record of a wait has seemed to follow its end
 * @has_wait_lag: there has been such a record
 * @is_apart: the times of the last call were far from its timestamp
 * @first_time: the timestamp at which @offset was measured
 * @is_boot: the current run began at start_kernel()
 * @may_be_frozen: a watch's hit or a pause of kptrace may have turned tracing off on purpose
 * @missed: what kptrace's probes have missed
 * @watches: the state of each watch, from the ksym_note and ksym_object records
 * @parts: for each CPU, a struct early_parts
 * @counts: for each CPU, the kfi_dropped records whose calls are still to come
 */
struct instance_state {
	uint32_t	run;
	struct run_costs costs;
	uint64_t	calls;
	uint64_t	calls_before;
	uint64_t	marked_lost;
	uint64_t	counted_lost;
	uint64_t	offset;
	bool		has_offset;
	int64_t		wait_lag;
	bool		has_wait_lag;
	bool		is_apart;
	uint64_t	first_time;
	bool		is_boot;
	bool		may_be_frozen;
	struct missed	missed;
	struct map	watches;
	struct map	parts;
	struct map	counts;
};

/* A kfi_parts record, whose call is the next of that CPU, unless an NMI comes between them */
struct early_parts {
	const struct task	*task;
	uint64_t		duration;
	struct call_parts	parts;
};

static struct instance_state *state_of(struct trace *trace, const char *instance)
{
	return map_get(&trace->instances, (uintptr_t)instance, 0) ?:
	       map_get_or_make(&trace->instances, (uintptr_t)instance, 0,
			       sizeof(struct instance_state));
}

bool emit_wants(const struct trace *trace, const char *instance)
{
	return !trace->only_instance || trace->only_instance == instance;
}

static void note_record(struct trace *trace, uint64_t first, uint64_t last)
{
	struct trace_facts *facts = &trace->facts;
	uint64_t records = facts->calls + facts->events;

	facts->first = records ? min_u64(facts->first, first) : first;
	facts->last = max_u64(facts->last, last);
	if (records % 65536 == 0 && progress_is_due())
		progress_show("reading: %" PRIu64 " records", records);
}

static void learn_offset(struct instance_state *state, uint64_t time, uint64_t local)
{
	/* A timestamp in text may have been rounded down to a microsecond. */
	state->offset = time + NSEC_PER_USEC - local < SAME_CLOCK ? 0 : time - local;
	state->first_time = time;
	state->has_offset = true;
}

/*
 * Mark the trace as untimed while the times of calls are far from their timestamps.
 * Clocks that really diverge never meet again. So if a later call fits, the earlier
 * one had only moved between CPUs whose local clocks differ, and the mark is
 * removed.
 */
static void note_drift(struct trace *trace, struct instance_state *state, uint64_t time,
		       uint64_t end)
{
	const bool is_apart = max_u64(time, end) - min_u64(time, end) >
			      NSEC_PER_SEC / 4 + excess(time, state->first_time) / 4;

	if (is_apart != state->is_apart)
		trace->facts.untimed = is_apart;
	state->is_apart = is_apart;
}

/*
 * Returns the start of @call on the trace's clock.
 *
 * @calltime and the duration are on the local clock. Using one offset for all calls
 * keeps their times exact relative to each other. If the trace's clock counts
 * events or cycles, the two clocks diverge, and note_drift() detects that.
 */
uint64_t emit_start_time(struct trace *trace, const struct call *call, uint64_t calltime)
{
	struct instance_state *state = state_of(trace, call->origin.task->instance);
	uint64_t time = call->origin.time, end = calltime + call->duration;

	if (!state->has_offset)
		learn_offset(state, time, end);
	end += state->offset;
	if (!(call->flags & CALL_UNFINISHED))
		note_drift(trace, state, time, end);

	/* A timestamp can be late, as that of kfi_start often is, but never early. */
	if (!state->calls && state->offset && time < end) {
		learn_offset(state, time, calltime + call->duration);
		end = calltime + call->duration + state->offset;
	}
	return excess(end, call->duration);
}

static void keep_parts(struct instance_state *state, const struct event *event)
{
	struct early_parts *early = map_get_or_make(&state->parts, event->origin.cpu, 0,
						    sizeof(*early));

	*early = (struct early_parts){
		event->origin.task, event_number(event, "duration"), parts_of_event(event)
	};
}

static void add_parts(struct call *call, struct instance_state *state)
{
	struct early_parts *early = map_get(&state->parts, call->origin.cpu, 0);

	if (!early || early->task != call->origin.task || early->duration != call->duration)
		return;
	call->parts = early->parts;
	call->flags |= CALL_SPLIT;
	early->task = NULL;
}

/* Take a kfi_dropped record. Most calls may have one, so a reader need not make an event of it. */
void emit_dropped(struct trace *trace, const struct origin *origin, uint64_t duration,
		  uint32_t calls)
{
	costs_keep_count(&state_of(trace, origin->task->instance)->counts, origin, duration, calls);
}

void emit_call(struct trace *trace, struct call *call)
{
	struct instance_state *state = state_of(trace, call->origin.task->instance);

	trace->facts.instances += !state->calls++;
	call->run = state->run;
	costs_add(&state->counts, &state->costs, call);
	add_parts(call, state);
	if (call->flags & (CALL_RESULT | CALL_ARGS))
		emit_check_values(trace, call);
	call->self = min_u64(call->self, call->duration);
	note_record(trace, call->start, call->start + call->duration);
	trace->facts.calls++;
	trace->facts.has_all_tasks |= !call->origin.task->pid;
	if (trace->sink->call)
		trace->sink->call(trace->sink->data, call);
}

static uint64_t count_filtered(const struct event *stop)
{
	uint64_t count = 0;

	for (size_t i = 0; i < stop->count; i++) {
		if (skip_prefix(stop->fields[i].name, "filtered_"))
			count += stop->fields[i].number;
	}
	return count - event_number(stop, "filtered_traceoff");
}

/* A boot run has "trigger stop full" by default. In any other run the user asked for that stop. */
static void note_early_stop(struct trace *trace, const struct instance_state *state,
			    const char *cause)
{
	if (!strcmp(cause, "error"))
		emit_loss(trace, "an error stopped a run early");
	else if (!strcmp(cause, "full") && state->is_boot)
		emit_loss(trace, "the buffer was full before the boot had ended");
}

/*
 * The run's counters reveal a loss even if the marks in the buffer are gone, as
 * after "trace-cmd split".
 */
static void note_stop(struct trace *trace, struct instance_state *state, const struct event *stop)
{
	uint64_t logged = event_number(stop, "kept") + event_number(stop, "unfinished");

	state->counted_lost += max_u64(event_number(stop, "lost"),
				       excess(logged, state->calls - state->calls_before));
	state->calls_before = state->calls;
	trace->facts.too_deep += event_number(stop, "too_deep");
	trace->facts.paused +=
		event_number(stop, "filtered_cpumask") + event_number(stop, "filtered_traceoff");
	/*
	 * Do not count calls as lost if a watch or a stopon turned tracing off on
	 * purpose. The recorder turned it on again only to write this record.
	 */
	if (!state->may_be_frozen || strcmp(event_text(stop, "stopped_by"), "tracing_on") != 0)
		trace->facts.switched_off += event_number(stop, "filtered_traceoff");
	state->may_be_frozen = false;
	trace->facts.filtered += count_filtered(stop);
	trace->facts.results += event_number(stop, "filtered_failed");
	trace->facts.stops++;
	note_early_stop(trace, state, event_text(stop, "stopped_by"));

	if (state->costs.of_call.dropped) {
		uint64_t dropped = event_number(stop, "filtered_mintime");

		trace->facts.dropped += dropped;
		trace->facts.dropped_cost += dropped * state->costs.of_call.dropped / PSEC_PER_NSEC;
	}
	state->costs = (struct run_costs){};
}

static void note_start(struct trace *trace, struct instance_state *state, const struct event *start)
{
	trace->facts.runs++;
	trace->facts.has_all_tasks |= event_number(start, "all_tasks");
	trace->facts.mintime = max_u64(trace->facts.mintime, event_number(start, "mintime"));
	state->run = event_number(start, "run");
	state->is_boot = !strcmp(event_text(start, "started_by"), "start_kernel");
	costs_take_start(trace, &state->costs, start);
	if (!state->has_offset && event_field(start, "started_at"))
		learn_offset(state, start->origin.time, event_number(start, "started_at"));
}

static void note_pruned(struct trace *trace, const struct event *event)
{
	const char *name = names_text(&trace->names, event_text(event, "func"));

	map_put(&trace->facts.pruned, (uintptr_t)name, 0, (void *)name);
}

/*
 * Add "start" to the record of a wait. Most are written as the wait ends, and none before.
 * So if nothing else relates the clocks, as in text that lacks its start, the least lag does.
 */
static void place_wait(struct instance_state *state, struct event *wait)
{
	const uint64_t since = event_number(wait, "since");
	const uint64_t end = since + event_number(wait, "sleeping") +
			     event_number(wait, "runnable") + event_number(wait, "duration");
	const int64_t lag = (int64_t)(wait->origin.time - end);

	if (!state->has_wait_lag || lag < state->wait_lag)
		state->wait_lag = llabs(lag) < (int64_t)SAME_CLOCK ? 0 : lag;
	state->has_wait_lag = true;
	event_add(wait, "start", NULL,
		  since + (state->has_offset ? state->offset : (uint64_t)state->wait_lag));
}

/* A sample is written as it is taken, so its own timestamp will do if the offset is not known. */
static void place_sample(const struct instance_state *state, struct event *sample)
{
	const uint64_t end = state->has_offset ? event_number(sample, "at") + state->offset :
						 sample->origin.time;

	event_add(sample, "start", NULL, end - event_number(sample, "duration"));
}

static uint64_t number_after(const char *text, const char *label)
{
	const char *at = strstr(text, label);

	return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

static void take_missing(struct trace *trace, struct instance_state *state, const char *text)
{
	if (skip_prefix(text, MISSING_COUNT))
		state->counted_lost += number_after(text, MISSING_COUNT);
	else
		emit_loss(trace, "%s", text);
}

/* Take what kfi_start would say from the recorder's GRAPH_MARK. Returns whether @event is one. */
static bool take_graph_mark(struct trace *trace, const struct event *event)
{
	struct trace_facts *facts = &trace->facts;
	const char *text = strcmp(event->kind, "print") ? NULL :
			   skip_prefix(event_text(event, "buf"), GRAPH_MARK);

	if (!text)
		return false;
	facts->is_graph_fallback = true;
	facts->mintime = max_u64(facts->mintime, number_after(text, " mintime="));
	facts->has_all_tasks |= number_after(text, " all_tasks=");
	if (number_after(text, " lacks_open_calls="))
		emit_note(trace, "with --min, function_graph omits calls that are open at the end");
	return true;
}

void emit_event(struct trace *trace, const struct event *event)
{
	struct instance_state *state = state_of(trace, event->origin.task->instance);
	struct event placed;

	/* The recorder's record of what is missing belongs to no task, so no sink gets it. */
	if (!strcmp(event->kind, MISSING_RECORD)) {
		take_missing(trace, state, event_text(event, "text"));
		return;
	}
	if (take_graph_mark(trace, event))
		return;
	if (!strcmp(event->kind, "kfi_parts")) {
		keep_parts(state, event);
		return;
	}
	if (!strcmp(event->kind, "kfi_dropped")) {
		emit_dropped(trace, &event->origin, event_number(event, "duration"),
			     event_number(event, "calls"));
		return;
	}
	if (is_wait_record(event)) {
		placed = *event;
		place_wait(state, &placed);
		event = &placed;
	} else if (is_sample(event)) {
		placed = *event;
		place_sample(state, &placed);
		event = &placed;
	}
	names_follow_event(&trace->names, event);

	if (!strcmp(event->kind, "kfi_start"))
		note_start(trace, state, event);
	else if (!strcmp(event->kind, "kfi_stop"))
		note_stop(trace, state, event);
	else if (!strcmp(event->kind, "kfi_cost") && event_number(event, "run") == state->run &&
		 state->costs.has_corrections)
		costs_take_late(trace, &state->costs, event);
	else if (!strcmp(event->kind, "kfi_pruned"))
		note_pruned(trace, event);
	else if (!strcmp(event->kind, "kptrace_missed"))
		missed_take(&state->missed, event);
	else if (!strcmp(event->kind, "ksym_note") || !strcmp(event->kind, "ksym_object"))
		watch_notes_take(trace, &state->watches, event);
	else if (!strcmp(event->kind, "ksym_access") || !strcmp(event->kind, "kptrace_pause"))
		state->may_be_frozen = true;
	else if (!strcmp(event->kind, "kptrace_restart"))
		state->may_be_frozen = false;

	trace->facts.system_events += skip_prefix(event->kind, "kptrace_") || is_switch(event);
	trace->facts.watch_events += !!skip_prefix(event->kind, "ksym_");
	note_record(trace, event->origin.time, event->origin.time);
	trace->facts.events++;
	if (trace->sink->event)
		trace->sink->event(trace->sink->data, event);
}

void emit_gap(struct trace *trace, const struct gap *gap)
{
	state_of(trace, gap->instance)->marked_lost += gap->count;
	trace->facts.gaps++;
	if (trace->sink->gap)
		trace->sink->gap(trace->sink->data, gap);
}

void emit_end(struct trace *trace)
{
	void **states __free(free) = map_values(&trace->instances);

	for (size_t i = 0; states[i]; i++) {
		struct instance_state *state = states[i];

		trace->facts.lost += max_u64(state->marked_lost, state->counted_lost);
		missed_end(trace, &state->missed);
		watch_notes_end(trace, &state->watches);
		map_free(&state->parts, free);
		map_free(&state->counts, free);
	}
	map_free(&trace->instances, free);
	if (types_misfits(trace->types))
		emit_note(trace, "%" PRIu64 " function%s elsewhere in the vmlinux, %s",
			  types_misfits(trace->types),
			  types_misfits(trace->types) == 1 ? " is" : "s are",
			  "which may be of another build; it gives them no types");
	progress_clear();
}
