// SPDX-License-Identifier: GPL-2.0
/*
 * The chart of a boot: the phases, the critical path, a lane of steps for each task
 * with their calls hanging beneath, the messages, and the slowest steps in words.
 */
#include <inttypes.h>

#include "cmd/boot/chart.h"

#define MESSAGE_ROWS	6
#define SLOWEST_ROWS	8
#define GAP		6

/*
 * A call that spends this percentage of its time in one child gets no row of its
 * own, unless that child is the beginning of a wait.
 */
#define PASSED_ON	95

static const uint32_t step_colours[] = {
	[STEP_INITCALL] = 0x7cc576,
	[STEP_PROBE] = 0x4fc4c4,
	[STEP_ASYNC] = 0xc4d65a,
	[STEP_WAIT] = COLOUR_SLEEP,
	[STEP_OTHER] = 0xc2c2c2,
};

/* The start of @box is on the trace's clock, and its @y is a row number within the lane. */
void put_box(struct chart *chart, struct box box)
{
	box.y = chart->y + box.y * ROW_HEIGHT;
	box.start = excess(box.start, chart->boot->start);
	if (chart->bottom < box.y + ROW_HEIGHT)
		chart->bottom = box.y + ROW_HEIGHT;
	if (chart->is_drawing)
		picture_box(&chart->picture, &box);
}

static void put_line(struct chart *chart, const char *class, const char *text)
{
	if (chart->is_drawing)
		picture_text(chart->y, class, text);
	chart->y += ROW_HEIGHT;
	chart->bottom = chart->y;
}

void begin_lane(struct chart *chart, const char *heading)
{
	chart->y = chart->bottom + GAP;
	put_line(chart, "heading", heading);
}

char *times_of(uint64_t start, uint64_t end)
{
	return format(": %s from %s", show_duration(excess(end, start)).text,
		      show_timestamp(start).text);
}

static void put_step(struct chart *chart, const struct step *step, int row)
{
	char *times __free(free) = times_of(step->start, step->end);
	char *result __free(free) = step->has_result ? format(", returned %" PRId64, step->result) :
						       NULL;
	char *details __free(free) = format("%s; %s%s%s", times, step_kind_names[step->kind],
					    result ?: "",
					    step->is_unfinished ? ", unfinished" : "");

	put_box(chart, (struct box){
		row, step->start, step->end - step->start, step->name, details,
		step_colours[step->kind], false
	});
}

/* Returns the part of @call that lies in @window. */
static struct span clip(const struct boot_call *call, struct span window)
{
	return (struct span){
		max_u64(call->visit.node.start, window.start), min_u64(call->visit.end, window.end)
	};
}

static uint64_t time_within(const struct boot_call *call, struct span window)
{
	window = clip(call, window);
	return excess(window.end, window.start);
}

static void put_call(struct chart *chart, const struct boot_call *call, struct span window,
		     int row)
{
	const struct node *node = &call->visit.node;

	char *times __free(free) = times_of(node->start, call->visit.end);
	char *details __free(free) =
		format("%s; itself %s; asleep %s%s; waiting for a CPU %s", times,
		       show_duration(node->self).text, node->unknown ? "at least " : "",
		       show_duration(node->sleeping).text, show_duration(node->runnable).text);
	uint32_t colour = colour_of_call(node->func->name, node->context,
					 node->sleeping + node->runnable, node->duration);

	put_box(chart, (struct box){
		row, clip(call, window).start, time_within(call, window), node->func->name, details,
		colour, false
	});
}

static bool passes_on(const struct boot *boot, const struct boot_call *call, struct span window)
{
	for (size_t i = call->index + 1; i < call->after; i = boot->calls[i]->after) {
		const struct boot_call *child = boot->calls[i];

		if (time_within(child, window) > time_within(call, window) / 100 * PASSED_ON)
			return only_waits(call->visit.node.func) ||
			       !only_waits(child->visit.node.func);
	}
	return false;
}

/* Draw the part of @call that lies in @window, from @row downwards. A step is drawn if whole. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
void put_tree(struct chart *chart, const struct boot_call *call, struct span window, int row)
{
	const struct boot *boot = chart->boot;
	const uint64_t time = time_within(call, window);

	if (!time || time < chart->picture.span / NARROWEST || (uint64_t)row >= chart->rows)
		return;

	if (call->step && time == call->visit.end - call->visit.node.start)
		put_step(chart, call->step, row++);
	else if (call->step || !passes_on(boot, call, window))
		put_call(chart, call, window, row++);
	for (size_t i = call->index + 1; i < call->after; i = boot->calls[i]->after)
		put_tree(chart, boot->calls[i], window, row);
}

static void put_callees(struct chart *chart, const struct boot_call *parent, int row)
{
	const struct boot *boot = chart->boot;

	for (size_t i = parent->index + 1; i < parent->after; i = boot->calls[i]->after)
		put_tree(chart, boot->calls[i], (struct span){ 0, UINT64_MAX }, row);
}

/* The boot passes from the first idle task to init, so those two share a lane. */
static uint64_t lane_of(const struct step *step)
{
	return (step->task->pid > 1 ? step->task->id + 1ULL : 0) << 1 | (step->kind == STEP_PROBE);
}

/*
 * Draw the lane whose first step is @first. A step inside another is drawn among
 * that step's calls.
 */
static void put_lane(struct chart *chart, size_t first)
{
	char *label __free(free) = task_label(chart->boot->steps[first]->task);
	char *heading __free(free) = NULL;
	const struct boot *boot = chart->boot;
	uint64_t lane = lane_of(boot->steps[first]), reached = 0;

	heading = format("%s in %s", lane & 1 ? "Probes" : "Steps",
			 lane > 1 ? label : "the boot's own task");
	begin_lane(chart, lane ? heading : "Initcalls and other steps");
	for (size_t i = first; i < boot->step_count; i++) {
		const struct step *step = boot->steps[i];

		if (lane_of(step) != lane || step->end <= reached)
			continue;
		reached = step->end;
		put_step(chart, step, 0);
		if (step->call)
			put_callees(chart, step->call, 1);
	}
}

/* Draw the lanes of steps whose numbers are from @first to @last. */
static void put_lanes(struct chart *chart, uint64_t first, uint64_t last)
{
	const struct boot *boot = chart->boot;
	struct map done = {};

	for (size_t i = 0; i < boot->step_count; i++) {
		uint64_t lane = lane_of(boot->steps[i]);

		if (lane < first || lane > last || map_get(&done, lane, 0))
			continue;
		map_put(&done, lane, 0, chart);
		put_lane(chart, i);
	}
	map_free(&done, NULL);
}

static void put_phases(struct chart *chart)
{
	const struct boot *boot = chart->boot;

	for (size_t i = 0; i < boot->phase_count; i++) {
		char *times __free(free) = times_of(boot->phases[i].time, phase_end(boot, i));
		uint64_t start = boot->phases[i].time;

		put_box(chart, (struct box){
			0, start, excess(phase_end(boot, i), start), boot->phases[i].text, times,
			i % 2 ? 0xd5dbe3 : 0xe9edf2, false
		});
	}
}

/* The messages use the rows in rotation, and each has the room up to the next one in its row. */
static void put_messages(struct chart *chart)
{
	const struct boot *boot = chart->boot;

	if (boot->message_count)
		begin_lane(chart, "Messages");
	for (size_t i = 0; i < boot->message_count; i++) {
		char *time __free(free) = format(" [%s]",
						 show_timestamp(boot->messages[i].time).text);
		const struct timed_text *message = &boot->messages[i];
		uint64_t end = i + MESSAGE_ROWS < boot->message_count ? message[MESSAGE_ROWS].time :
									boot->end;

		put_box(chart, (struct box){
			(int)(i % MESSAGE_ROWS), message->time, excess(end, message->time) ?: 1,
			message->text, time, 0x999999, true
		});
	}
}

static void put_slowest(struct chart *chart, const json_object *rows)
{
	const bool is_corrected = number_at(json_object_array_get_idx(rows, 0), "overhead_ns");

	begin_lane(chart, is_corrected ? "The slowest steps, without the tracer's own time" :
					 "The slowest steps");
	for (size_t i = 0; i < json_object_array_length(rows) && i < SLOWEST_ROWS; i++) {
		char *line __free(free) = NULL, *root __free(free) = NULL;
		const json_object *row = json_object_array_get_idx(rows, i);

		line = format("%10s  %-8s  %-32s  %s",
			      show_duration(number_at(row, "corrected_ns")).text,
			      text_at(row, "kind"), text_at(row, "name"), text_at(row, "cause"));
		put_line(chart, "slowest", line);

		root = boot_root_cause(row);
		if (!root)
			continue;
		free(line);
		line = format("%10s  %-8s  %32s  %s", "", "", "root cause:", root);
		put_line(chart, "slowest root", line);
	}
}

static void lay_out(struct chart *chart, const json_object *slowest)
{
	chart->y = PICTURE_TOP + ROW_HEIGHT;
	chart->bottom = chart->y;
	put_phases(chart);
	put_path(chart);
	put_lanes(chart, 0, 0);
	put_path_lanes(chart);
	put_lanes(chart, 1, 1);
	put_lanes(chart, 2, UINT64_MAX);
	put_messages(chart);
	chart->picture.axis_end = chart->bottom + GAP;
	chart->bottom += GAP;
	put_slowest(chart, slowest);
}

/*
 * @source is the summary of the trace, @rows is 0 for no limit, and @result is from
 * boot_describe().
 */
void boot_draw(const struct boot *boot, const char *source, uint64_t rows,
	       const struct json_object *result)
{
	const struct legend legend[] = {
		{ step_colours[STEP_INITCALL], "initcall" }, { step_colours[STEP_PROBE], "probe" },
		{ step_colours[STEP_ASYNC], "asynchronous" }, { step_colours[STEP_WAIT], "wait" },
		{ step_colours[STEP_OTHER], "other step" }, { colour_of_name(""), "call" },
		{ COLOUR_ASLEEP, "over 90% off the CPU" }, { COLOUR_INTERRUPT, "interrupt" },
		{ COLOUR_RUNNABLE, boot->slice_count ? "waiting for a CPU" : NULL },
		{ COLOUR_AGENT, "waited for" }, {}
	};
	struct chart chart = {
		.boot = boot,
		.picture = {
			.title = "Where the boot went",
			.subtitle = source,
			.legend = legend,
			.span = boot->end - boot->start,
			.origin = boot->start,
		},
		.rows = rows ?: UINT64_MAX,
	};

	lay_out(&chart, member(result, "slowest"));
	chart.picture.height = chart.bottom + PICTURE_BOTTOM;
	chart.is_drawing = true;
	picture_begin(&chart.picture);
	lay_out(&chart, member(result, "slowest"));
	picture_end(&chart.picture);
}
