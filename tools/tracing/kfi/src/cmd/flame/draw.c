// SPDX-License-Identifier: GPL-2.0
/* Drawing stacks as a flame graph, with callers below and siblings sorted by name */
#include <inttypes.h>

#include "cmd/flame/draw.h"
#include "write/picture/picture.h"
#include "write/write.h"

struct flame {
	const struct stacks	*stacks;
	enum flame_kind		kind;
	struct picture		picture;
	unsigned int		rows;
	uint64_t		too_narrow;
};

static bool is_drawn(const struct flame *flame, const struct stack *frame)
{
	return frame->width && frame->width >= flame->picture.span / NARROWEST;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void measure(struct flame *flame, const struct stack *frame, unsigned int row)
{
	if (is_drawn(flame, frame))
		flame->rows = max_u64(flame->rows, row + 1);
	else
		flame->too_narrow += !!frame->width;
	for (size_t i = 0; i < frame->child_count; i++)
		measure(flame, frame->children[i], row + 1);
}

static char *describe_change(const struct stack *frame)
{
	return format(": %s (%s, then %s); itself %s; %" PRIu64 " calls, then %" PRIu64,
		      show_change((int64_t)(frame->total[1] - frame->total[0])).text,
		      show_duration(frame->total[0]).text, show_duration(frame->total[1]).text,
		      show_change((int64_t)(frame->self[1] - frame->self[0])).text, frame->count[0],
		      frame->count[1]);
}

static char *describe_waits(const struct stack *frame)
{
	const struct shown asleep = show_duration(frame->waiting[0]);
	const struct shown runnable = show_duration(frame->runnable[0]);

	return format("%s%s%s%s", frame->waiting[0] ? "; asleep " : "",
		      frame->waiting[0] ? asleep.text : "",
		      frame->runnable[0] ? "; waiting for a CPU " : "",
		      frame->runnable[0] ? runnable.text : "");
}

static char *describe(const struct flame *flame, const struct stack *frame)
{
	char *time __free(free) = format(": %s (%.2f%%)", show_duration(frame->width).text,
					 100 * (double)frame->width / (double)flame->picture.span);
	char *waits __free(free) = NULL;

	if (flame->stacks->is_comparison)
		return describe_change(frame);
	if (!frame->count[0])
		return format("%s", time);
	waits = describe_waits(frame);
	if (flame->kind == FLAME_WAITS)
		return format("%s off the CPU in %" PRIu64 " call%s%s", time, frame->count[0],
			      plural(frame->count[0]), waits);
	return format("%s in %" PRIu64 " call%s; itself %s %s%s", time, frame->count[0],
		      plural(frame->count[0]),
		      frame->unproven[0] || !frame->self[0] ? "took" : "running",
		      show_duration(frame->self[0]).text, waits);
}

static uint32_t colour_of(const struct flame *flame, const struct stack *frame)
{
	if (flame->stacks->is_comparison)
		return colour_of_change(frame->total[0], frame->total[1]);

	switch (frame->kind) {
	case STACK_TASK:
		return COLOUR_NEUTRAL;
	case STACK_SLEEPING:
		return COLOUR_SLEEP;
	case STACK_RUNNABLE:
		return COLOUR_RUNNABLE;
	case STACK_AGENT:
		return COLOUR_AGENT;
	case STACK_WAKER_CALL:
		return flame->kind == FLAME_WAITS ? colour_of_name(frame->name) : COLOUR_NEUTRAL;
	default:
		if (flame->kind == FLAME_WAITS)
			return COLOUR_ASLEEP;
		return colour_of_call(frame->name, frame->kind == STACK_INTERRUPT,
				      frame->waiting[0] + frame->runnable[0], frame->total[0]);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static void draw(const struct flame *flame, const struct stack *frame, uint64_t start, int y)
{
	char *details __free(free) = describe(flame, frame);

	picture_box(&flame->picture, &(struct box){
		y, start, frame->width, frame->name, details, colour_of(flame, frame), false
	});
	for (size_t i = 0; i < frame->child_count; start += frame->children[i++]->width) {
		if (is_drawn(flame, frame->children[i]))
			draw(flame, frame->children[i], start, y - ROW_HEIGHT);
	}
}

/* @source is the summary of the trace, for the subtitle. */
void draw_flame(const struct stacks *stacks, enum flame_kind kind, const char *title,
		const char *source)
{
	char *subtitle __free(free) = NULL;
	const struct legend kinds[] = {
		{ colour_of_name(""), stacks->has_unproven ? "work or unseen waits" : "running" },
		{ COLOUR_SLEEP, "sleeping" },
		{ COLOUR_ASLEEP, "over 90% off the CPU" }, { COLOUR_RUNNABLE, "waiting for a CPU" },
		{ COLOUR_INTERRUPT, "interrupt" },
		{ COLOUR_AGENT, stacks->has_agents ? "what was waited for" : NULL }, {}
	}, waits[] = {
		{ COLOUR_ASLEEP, "the waiting task's calls" }, { COLOUR_SLEEP, "sleeping" },
		{ COLOUR_RUNNABLE, "waiting for a CPU" },
		{ COLOUR_AGENT, "the waker, or the holder of the CPU" },
		{ colour_of_name(""), "its calls at the wake-up" }, {}
	}, changes[] = {
		{ colour_of_change(0, 1), "new" }, { colour_of_change(1, 2), "twice as long" },
		{ colour_of_change(1, 1), "the same" }, { colour_of_change(2, 1), "half as long" },
		{ colour_of_change(1, 0), "gone" }, {}
	};
	struct flame flame = {
		.stacks = stacks,
		.kind = kind,
		.picture = {
			.title = title,
			.legend = stacks->is_comparison ? changes :
				  kind == FLAME_WAITS ? waits : kinds,
			.span = stacks->root.width,
		},
	};

	measure(&flame, &stacks->root, 0);
	subtitle = !flame.too_narrow ? format("%s", source) :
				       format("%s; %" PRIu64 " frames are too narrow to draw",
					      source, flame.too_narrow);
	flame.picture.subtitle = subtitle;
	flame.picture.height = PICTURE_TOP + (int)flame.rows * ROW_HEIGHT + PICTURE_BOTTOM;

	picture_begin(&flame.picture);
	draw(&flame, &stacks->root, 0, flame.picture.height - PICTURE_BOTTOM - ROW_HEIGHT);
	picture_end(&flame.picture);
}
