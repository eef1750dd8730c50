// SPDX-License-Identifier: GPL-2.0
/* Decoding one record. This is the hot path, so the offsets of fields are looked up only once. */
#include <byteswap.h>
#include <string.h>

#include "read/dat/decode/decode.h"

enum slot {
	PID, CONTEXT, FUNC, DEPTH, CALLTIME, RETTIME, DURATION, SELF, CALL_SITE, FLAGS, OVERRUN,
	SLEEPING, RUNNABLE, PREEMPTED, INTERRUPTED, RESULT, ERROR, RESULT_TYPE, CALLS, NR_ARGS,
	ARG1,
	SLOTS = ARG1 + ARGS_MAX
};

static const char * const slot_names[SLOTS] = {
	"common_pid", "common_flags", "func", "depth", "calltime", "rettime", "duration", "self",
	"call_site", "flags", "overrun", "sleeping", "runnable", "preempted", "interrupted",
	"result", "error", "result_type", "calls", "nr_args",
	"arg1", "arg2", "arg3", "arg4", "arg5", "arg6",
};

struct layout;

typedef void (*take_fn)(struct dat *dat, const struct layout *layout,
			const struct tep_record *record, struct call *call);

/**
 * struct layout - how to decode one type of record
 * @format: its format, or NULL if the file lacks it
 * @kind: its name in the stream
 * @take: emits a record, given a call in which only the origin is set
 * @prescan_wants: the record reports a change to a task or a module, or tells of a run
 * @size: the smallest record size that holds all of @slots
 * @slots: the offset and size of each field; the size is 0 if the field does not exist
 */
struct layout {
	const struct tep_event	*format;
	const char		*kind;
	take_fn			take;
	bool			prescan_wants;
	int			size;
	struct {
		int	offset;
		int	size;
	} slots[SLOTS];
};

static inline uint64_t number(const struct dat *dat, const void *data, int size)
{
	uint64_t quad;
	uint32_t word;
	uint16_t half;

	switch (size) {
	case 8:
		memcpy(&quad, data, sizeof(quad));
		return dat->swap ? bswap_64(quad) : quad;
	case 4:
		memcpy(&word, data, sizeof(word));
		return dat->swap ? bswap_32(word) : word;
	case 2:
		memcpy(&half, data, sizeof(half));
		return dat->swap ? bswap_16(half) : half;
	default:
		return size == 1 ? *(const uint8_t *)data : 0;
	}
}

static inline uint64_t get(const struct dat *dat, const struct layout *layout,
			   const struct tep_record *record, enum slot slot)
{
	return number(dat, (const char *)record->data + layout->slots[slot].offset,
		      layout->slots[slot].size);
}

static inline const struct func *func_at(struct dat *dat, uint64_t address, bool is_entry)
{
	return map_get(&dat->sites, address, is_entry) ?: dat_func(dat, address, is_entry);
}

static void take_values(const struct dat *dat, const struct layout *layout,
			const struct tep_record *record, struct call_values *values)
{
	values->result = get(dat, layout, record, RESULT);
	values->error = get(dat, layout, record, ERROR);
	values->type = get(dat, layout, record, RESULT_TYPE);
	values->nr_args = get(dat, layout, record, NR_ARGS);
	for (int i = 0; i < ARGS_MAX; i++)
		values->args[i] = get(dat, layout, record, ARG1 + i);
}

static void take_call(struct dat *dat, const struct layout *layout, const struct tep_record *record,
		      struct call *call)
{
	call->func = func_at(dat, get(dat, layout, record, FUNC), true);
	call->caller = func_at(dat, get(dat, layout, record, CALL_SITE), false);
	call->duration = get(dat, layout, record, DURATION);
	call->self = get(dat, layout, record, SELF);
	call->depth = get(dat, layout, record, DEPTH);
	call->flags = (get(dat, layout, record, FLAGS) & CALL_RECORDED) | CALL_EXACT_START;
	if (call->flags & (CALL_RESULT | CALL_ARGS))
		take_values(dat, layout, record, &call->values);
	/* Only the kfi:call event has these fields. */
	if (layout->slots[SLEEPING].size) {
		call->parts = (struct call_parts){
			get(dat, layout, record, SLEEPING), get(dat, layout, record, RUNNABLE),
			get(dat, layout, record, PREEMPTED), get(dat, layout, record, INTERRUPTED),
		};
		call->flags |= CALL_SPLIT;
	}
	call->start = emit_start_time(dat->trace, call, get(dat, layout, record, CALLTIME));
	emit_call(dat->trace, call);
}

static void take_dropped(struct dat *dat, const struct layout *layout,
			 const struct tep_record *record, struct call *call)
{
	emit_dropped(dat->trace, &call->origin, get(dat, layout, record, DURATION),
		     get(dat, layout, record, CALLS));
}

static void take_graph(struct dat *dat, const struct layout *layout,
		       const struct tep_record *record, struct call *call)
{
	uint64_t depth = get(dat, layout, record, DEPTH), calltime;

	if (depth >= GRAPH_DEPTH_MAX) {
		emit_damage(dat->trace, "a record has an impossible depth");
		return;
	}
	call->func = func_at(dat, get(dat, layout, record, FUNC), true);
	call->depth = depth;
	call->start = call->origin.time;
	if (!layout->slots[RETTIME].size) {
		graph_enter(&dat->graph, call);
		return;
	}

	calltime = get(dat, layout, record, CALLTIME);
	call->duration = excess(get(dat, layout, record, RETTIME), calltime);
	call->flags = CALL_EXACT_START;
	call->start = emit_start_time(dat->trace, call, calltime);
	graph_leave(&dat->graph, call);
	graph_note_overruns(&dat->graph, call->origin.task, get(dat, layout, record, OVERRUN));
}

static void take_event(struct dat *dat, const struct layout *layout,
		       const struct tep_record *record, struct call *call)
{
	/* An event may give the pid to another task, so drop the cached task. */
	dat->last.task = NULL;
	dat_take_event(dat, layout->format, layout->kind, record, &call->origin);
}

static const struct {
	const char	*system, *name, *kind;
	take_fn		take;
} known[] = {
	{ "ftrace", "kfi_call", "kfi_call", take_call },
	{ "ftrace", "kfi_call_result", "kfi_call", take_call },
	{ "ftrace", "kfi_call_args", "kfi_call", take_call },
	{ "kfi", "call", "kfi_call", take_call },
	{ "ftrace", "kfi_dropped", "kfi_dropped", take_dropped },
	{ "ftrace", "funcgraph_entry", "funcgraph_entry", take_graph },
	{ "ftrace", "fgraph_retaddr_entry", "funcgraph_entry", take_graph },
	{ "ftrace", "funcgraph_exit", "funcgraph_exit", take_graph },
	{ "ksym", "access", "ksym_access", take_event },
};

static bool prescan_wants(const struct dat *dat, const char *kind)
{
	/* Only the frames of samples are looked up among the pruned functions. */
	if (!strcmp(kind, "kfi_pruned"))
		return tep_find_event_by_name(dat->tep, "ftrace", "kfi_sample");
	return tasks_prescan_wants(kind) || is_module_record(kind) || !strcmp(kind, "kfi_cost");
}

static const struct layout *make_layout(struct dat *dat, int id)
{
	struct layout *layout = map_get_or_make(&dat->layouts, id, 0, sizeof(*layout));
	struct tep_event *format = tep_find_event(dat->tep, id);

	if (!format || !format->name)
		return layout;

	*layout = (struct layout){ .format = format, .kind = format->name, .take = take_event };
	layout->prescan_wants = prescan_wants(dat, format->name);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (!strcmp(format->system, known[i].system) &&
		    !strcmp(format->name, known[i].name)) {
			layout->kind = known[i].kind;
			layout->take = known[i].take;
		}
	}

	for (enum slot slot = 0; slot < (layout->take == take_event ? FUNC : SLOTS); slot++) {
		const struct tep_format_field *field = tep_find_any_field(format, slot_names[slot]);

		if (!field || field->offset < 0 || field->offset > UINT16_MAX || field->size > 8)
			continue;
		layout->slots[slot].offset = field->offset;
		layout->slots[slot].size = field->size;
		if (layout->size < field->offset + field->size)
			layout->size = field->offset + field->size;
	}
	return layout;
}

static const struct task *task_of(struct dat *dat, int pid, int cpu)
{
	struct names *names = &dat->trace->names;
	struct task *task;

	if (dat->last.task && dat->last.task->pid == pid && dat->last.cpu == cpu)
		return dat->last.task;

	task = names_task(names, dat->instance, pid, cpu);
	if (task_wants_name(task))
		names_set_comm(names, task, tep_data_comm_from_pid(dat->tep, pid));
	dat->last = (struct origin){ .task = task, .cpu = cpu };
	return task;
}

static inline const struct layout *layout_of(struct dat *dat, const struct tep_record *record)
{
	/* The id of the format is the first field of every record. */
	int id = record->size >= 2 ? (int)number(dat, record->data, 2) : 0;

	return map_get(&dat->layouts, id, 0) ?: make_layout(dat, id);
}

/* Does the file have the format of any record that the prescan needs? */
bool dat_needs_prescan(const struct dat *dat)
{
	for (int i = 0; i < tep_get_events_count(dat->tep); i++) {
		const char *name = tep_get_event(dat->tep, i)->name;

		if (name && prescan_wants(dat, name))
			return true;
	}
	return false;
}

bool dat_prescan_wants(struct dat *dat, const struct tep_record *record)
{
	return layout_of(dat, record)->prescan_wants;
}

static void prescan_record(struct dat *dat, const struct layout *layout,
			   const struct tep_record *record)
{
	const struct task nobody = { .instance = dat->instance };

	if (!layout->prescan_wants || record->size < layout->size)
		return;

	/* The history of the modules is still growing, so no name of an address may be kept. */
	dat->time = record->ts;
	dat_take_event(dat, layout->format, layout->kind, record,
		       &(struct origin){ .task = &nobody, .time = record->ts });
	map_free(&dat->sites, NULL);
	dat->sites_until = 0;
}

static void take_loss(struct dat *dat, const struct tep_record *record)
{
	const struct gap gap = {
		dat->instance, record->ts, record->missed_events > 0 ? record->missed_events : 0,
		record->cpu
	};

	emit_gap(dat->trace, &gap);
}

/* Take the next record of the instance, in the prescan or in the real reading. */
void dat_take_record(struct dat *dat, const struct tep_record *record)
{
	const struct layout *layout = layout_of(dat, record);
	struct call call = {};

	if (dat->trace->names.is_prescanning) {
		prescan_record(dat, layout, record);
		return;
	}

	if (record->missed_events)
		take_loss(dat, record);
	if (!layout->format || record->size < layout->size) {
		emit_damage(dat->trace, "some records do not fit any format in the file");
		return;
	}

	if (record->ts >= dat->sites_until)
		dat_advance(dat, record->ts);
	call.origin = (struct origin){
		task_of(dat, (int)get(dat, layout, record, PID), record->cpu), record->ts,
		record->cpu, context_of(get(dat, layout, record, CONTEXT))
	};
	layout->take(dat, layout, record, &call);
}
