// SPDX-License-Identifier: GPL-2.0
/*
 * The chart of a boot: the phases, a lane of steps for each task with their
 * calls hanging beneath, the messages, and the slowest steps in words.
 */
#include <inttypes.h>

#include "cmd/boot/boot.h"
#include "write/picture/picture.h"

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

/**
 * struct chart - the state of the layout, which runs twice: to measure the height, and to draw
 * @boot: the boot to show
 * @picture: the frame of the picture
 * @rows: the most rows in a lane
 * @is_drawing: this is the second pass
 * @y: the top of the next row or lane
 * @bottom: the bottom of the lowest box in the current lane
 */
struct chart {
	const struct boot	*boot;
	struct picture		picture;
	uint64_t		rows;
	bool			is_drawing;
	int			y;
	int			bottom;
};

/* The start of @box is on the trace's clock, and its @y is a row number within the lane. */
static void put_box(struct chart *chart, struct box box)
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

static void begin_lane(struct chart *chart, const char *heading)
{
	chart->y = chart->bottom + GAP;
	put_line(chart, "heading", heading);
}

static char *times_of(uint64_t start, uint64_t end)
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

static void put_call(struct chart *chart, const struct node *node, uint64_t end, int row)
{
	char *times __free(free) = times_of(node->start, end);
	char *details __free(free) = format("%s; itself %s; asleep %s%s", times,
					    show_duration(node->self).text,
					    node->unknown ? "at least " : "",
					    show_duration(node->sleeping).text);
	uint32_t colour = colour_of_call(node->func->name, node->context, node->sleeping,
					 node->duration);

	put_box(chart, (struct box){
		row, node->start, end - node->start, node->func->name, details, colour, false
	});
}

static bool passes_on(const struct boot *boot, const struct boot_call *call)
{
	for (size_t i = call->index + 1; i < call->after; i = boot->calls[i]->after) {
		const struct node *child = &boot->calls[i]->visit.node;

		if (child->duration >= call->visit.node.duration / 100 * PASSED_ON)
			return only_waits(call->visit.node.func) || !only_waits(child->func);
	}
	return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void put_callees(struct chart *chart, const struct boot_call *parent, int row)
{
	const struct boot *boot = chart->boot;

	for (size_t i = parent->index + 1; i < parent->after && (uint64_t)row < chart->rows;
	     i = boot->calls[i]->after) {
		const struct boot_call *call = boot->calls[i];
		bool is_shown = call->step || !passes_on(boot, call);

		if (call->visit.node.duration < chart->picture.span / NARROWEST)
			continue;
		if (call->step)
			put_step(chart, call->step, row);
		else if (is_shown)
			put_call(chart, &call->visit.node, call->visit.end, row);
		put_callees(chart, call, row + is_shown);
	}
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

	heading = format("%s%s", lane & 1 ? "Probes in " : "",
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

static void put_lanes(struct chart *chart)
{
	const struct boot *boot = chart->boot;
	struct map done = {};

	/* The two lanes of the boot's own task come first. */
	for (int round = 0; round < 2; round++) {
		for (size_t i = 0; i < boot->step_count; i++) {
			uint64_t lane = lane_of(boot->steps[i]);

			if ((!round && lane > 1) || map_get(&done, lane, 0))
				continue;
			map_put(&done, lane, 0, chart);
			put_lane(chart, i);
		}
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
	begin_lane(chart, "The slowest steps");
	for (size_t i = 0; i < json_object_array_length(rows) && i < SLOWEST_ROWS; i++) {
		char *line __free(free) = NULL;
		const json_object *row = json_object_array_get_idx(rows, i);

		line = format("%10s  %-8s  %-32s  %s",
			      show_duration(number_at(row, "duration_ns")).text,
			      text_at(row, "kind"), text_at(row, "name"), text_at(row, "cause"));
		put_line(chart, "slowest", line);
	}
}

static void lay_out(struct chart *chart, const json_object *slowest)
{
	chart->y = PICTURE_TOP + ROW_HEIGHT;
	chart->bottom = chart->y;
	put_phases(chart);
	put_lanes(chart);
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
		{ COLOUR_ASLEEP, "over 90% asleep" }, { COLOUR_INTERRUPT, "interrupt" }, {}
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
