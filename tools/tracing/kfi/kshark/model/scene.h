/* SPDX-License-Identifier: GPL-2.0 */
/* What one plot shows of a timeline, in pixels from its left edge */
#ifndef KFI_KSHARK_SCENE_H
#define KFI_KSHARK_SCENE_H

#include "timeline.h"

/**
 * struct view - the part of a timeline that one plot shows
 * @is_cpu: the plot is of a CPU, not of a task
 * @id: the CPU or the pid
 * @from: the time at its left edge
 * @step: the time that one pixel stands for
 * @width: the width in pixels
 * @is_hidden: tests whether a filter hides an entry; may be NULL
 */
struct view {
	bool	is_cpu;
	int	id;
	int64_t	from;
	int64_t	step;
	int	width;
	bool	(*is_hidden)(const void *entry);
};

/**
 * struct box - a span as it appears in a plot
 * @span: the span
 * @left: its first pixel
 * @right: the pixel after its last
 * @count: for a flag, how many fall on the pixel
 */
struct box {
	const struct span	*span;
	int			left;
	int			right;
	size_t			count;
};

/* Boxes from left to right, no two of which share a pixel */
struct row {
	struct box	*boxes;
	size_t		count;
};

/**
 * struct scene - one plot
 * @calls: a row for each depth
 * @waits: for a task, where it was off the CPU
 * @flags: a row for each kind
 * @is_unproven: the plot is a CPU's, and its calls may have spent their time off that CPU
 */
struct scene {
	struct row	calls[DEPTHS];
	struct row	waits;
	struct row	flags[FLAG_KINDS];
	bool		is_unproven;
};

struct scene *scene_choose(const struct timeline *timeline, const struct view *view);
void scene_free(struct scene *scene);

#endif
