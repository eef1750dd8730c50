// SPDX-License-Identifier: GPL-2.0
/*
 * Choosing the spans that a plot shows. Once a pixel of a row is taken, a binary
 * search skips to the next pixel. So the work depends on the size of the plot, and
 * not on the number of records.
 */
#include <stdlib.h>

#include "scene.h"

static int64_t earlier(int64_t a, int64_t b)
{
	return a < b ? a : b;
}

static int64_t later(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

static int64_t time_at(const struct view *view, int pixel)
{
	return view->from + pixel * view->step;
}

static int pixel_at(const struct view *view, int64_t time)
{
	return (int)((time - view->from) / view->step);
}

static int first_free_pixel(const struct row *row)
{
	return row->count ? row->boxes[row->count - 1].right : 0;
}

/* Add to @row what @lane has from the time @from to the time @to. */
static void choose(struct row *row, const struct lane *lane, const struct view *view,
		   int64_t from, int64_t to)
{
	size_t next = 0;

	to = earlier(to, time_at(view, view->width) - 1);
	for (;;) {
		const struct span *span;
		struct box box;

		from = later(from, time_at(view, first_free_pixel(row)));
		next = lane_find(lane, next, from);
		if (from > to || next == lane->count || lane->spans[next].start > to)
			return;
		span = &lane->spans[next++];
		if (view->is_hidden && view->is_hidden(span->entry))
			continue;

		box.span = span;
		box.left = pixel_at(view, later(span->start, from));
		box.right = pixel_at(view, earlier(span->end, to)) + 1;
		box.count = 1;
		if (span->start == span->end)
			box.count += lane_find(lane, next, time_at(view, box.right)) - next;
		if (!make_room(&row->boxes, row->count, sizeof(box)))
			return;
		row->boxes[row->count++] = box;
	}
}

static void choose_calls(struct scene *scene, const struct track *task, const struct view *view,
			 int64_t from, int64_t to)
{
	for (unsigned int depth = 0; depth < task->depths; depth++)
		choose(&scene->calls[depth], &task->calls[depth], view, from, to);
}

/* Returns the first pixel whose middle is not before @time, or the width. */
static int pixel_from(const struct view *view, int64_t time)
{
	time = earlier(time, time_at(view, view->width)) - view->step / 2;
	return time > view->from ? pixel_at(view, time - 1) + 1 : 0;
}

/*
 * A pixel shows the state of the task at its middle. If each wait got a pixel, as each
 * call does, a busy task with many short waits would seem never to run.
 */
static void choose_waits(struct row *row, const struct lane *waits, const struct view *view)
{
	size_t next = 0;

	for (int pixel = 0; pixel < view->width; next++) {
		struct box box = { .count = 1 };

		next = lane_find(waits, next, time_at(view, pixel) + view->step / 2 + 1);
		if (next == waits->count)
			return;
		box.span = &waits->spans[next];
		box.left = (int)later(pixel, pixel_from(view, box.span->start));
		box.right = pixel_from(view, box.span->end);
		pixel = (int)later(box.left, box.right);
		if (box.left >= box.right)
			continue;
		if (!make_room(&row->boxes, row->count, sizeof(box)))
			return;
		row->boxes[row->count++] = box;
	}
}

static bool shows_calls(const struct scene *scene)
{
	for (int depth = 0; depth < DEPTHS; depth++) {
		if (scene->calls[depth].count)
			return true;
	}
	return false;
}

/* A CPU shows the calls of each task for as long as that task ran on it. */
static void choose_slices(struct scene *scene, const struct timeline *timeline,
			  const struct lane *slices, const struct view *view)
{
	int64_t from = view->from, end = time_at(view, view->width);

	for (size_t i = 0; from < end; i++) {
		const struct span *slice;

		i = lane_find(slices, i, from);
		if (i == slices->count || slices->spans[i].start >= end)
			return;
		slice = &slices->spans[i];
		choose_calls(scene, track_find(&timeline->tasks, slice->task), view,
			     slice->start, slice->end);
		from = time_at(view, pixel_at(view, earlier(slice->end, end)) + 1);
	}
}

/* Returns NULL if memory runs out. The scene points into @timeline, which must be finished. */
struct scene *scene_choose(const struct timeline *timeline, const struct view *view)
{
	const struct track *track;
	struct scene *scene = calloc(1, sizeof(*scene));

	track = track_find(view->is_cpu ? &timeline->cpus : &timeline->tasks, view->id);
	if (!scene || !track || view->step <= 0)
		return scene;

	scene->is_unproven = view->is_cpu && !timeline->has_switches;
	choose_slices(scene, timeline, &track->slices, view);
	choose_calls(scene, track, view, INT64_MIN, INT64_MAX);
	if (shows_calls(scene))
		choose_waits(&scene->waits, &track->waits.lane, view);
	for (int kind = 0; kind < FLAG_KINDS; kind++)
		choose(&scene->flags[kind], &track->flags[kind], view, INT64_MIN, INT64_MAX);
	return scene;
}

void scene_free(struct scene *scene)
{
	if (!scene)
		return;

	for (int depth = 0; depth < DEPTHS; depth++)
		free(scene->calls[depth].boxes);
	for (int kind = 0; kind < FLAG_KINDS; kind++)
		free(scene->flags[kind].boxes);
	free(scene->waits.boxes);
	free(scene);
}
