// SPDX-License-Identifier: GPL-2.0
/* Laying out the rows of a scene, and finding the call or the wait under a point */
#include "paint.h"

static int height_of(const struct row *row)
{
	for (size_t i = 0; i < row->count; i++) {
		if (row->boxes[i].right - row->boxes[i].left >= NAMED_WIDTH)
			return NAMED_HEIGHT;
	}
	return row->count ? THIN_HEIGHT : 0;
}

/* A row is only as high as it needs to be, so that a deep stack of short calls stays small. */
void layout_rows(struct layout *layout, const struct scene *scene)
{
	int *flags = layout->flag_rows, *calls = layout->call_rows;

	flags[0] = 0;
	for (int kind = 0; kind < FLAG_KINDS; kind++)
		flags[kind + 1] = flags[kind] + (scene->flags[kind].count ? FLAG_HEIGHT : 0);
	calls[0] = 0;
	for (int depth = 0; depth < DEPTHS; depth++)
		calls[depth + 1] = calls[depth] + height_of(&scene->calls[depth]);
	calls[ROWS] = calls[WAITS_ROW] + height_of(&scene->waits);
}

/* For a plot that cannot grow: the calls get @height at most, and the flags share one row. */
void layout_squeeze(struct layout *layout, int height)
{
	int whole = layout->call_rows[ROWS];

	for (int row = 0; whole > height && row <= ROWS; row++)
		layout->call_rows[row] = layout->call_rows[row] * height / whole;
	for (int kind = 0; kind < FLAG_KINDS; kind++)
		layout->flag_rows[kind] = 0;
	layout->flag_rows[FLAG_KINDS] = FLAG_HEIGHT;
}

const struct span *layout_call_at(const struct layout *layout, const struct scene *scene,
				  int x, int y)
{
	x -= layout->left;
	y -= layout->calls_top;
	for (int depth = 0; depth < ROWS; depth++) {
		const struct row *row = depth == WAITS_ROW ? &scene->waits : &scene->calls[depth];

		if (y < layout->call_rows[depth] || y >= layout->call_rows[depth + 1])
			continue;
		for (size_t i = 0; i < row->count; i++) {
			if (x >= row->boxes[i].left && x < row->boxes[i].right)
				return row->boxes[i].span;
		}
	}
	return NULL;
}
