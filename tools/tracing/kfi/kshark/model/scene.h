/* SPDX-License-Identifier: GPL-2.0 */
/* What one plot shows of a timeline, in pixels from its left edge */
#ifndef KFI_KSHARK_SCENE_H
#define KFI_KSHARK_SCENE_H

#include "timeline.h"

/**
 * struct view - a plot
 * @is_cpu: it is a CPU's, not a task's
 * @id: the CPU or the pid
 * @from: the time at its left edge
 * @step: the time of a pixel
 * @width: in pixels
 * @is_hidden: says if a filter hides an entry; may be NULL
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
 * struct box - a span as it is seen
 * @span: that
 * @left: its first pixel
 * @right: the one after its last
 * @count: for a flag, how many fall on the pixel
 */
struct box {
	const struct span	*span;
	int			left;
	int			right;
	size_t			count;
};

/* From left to right, and no two on one pixel */
struct row {
	struct box	*boxes;
	size_t		count;
};

/**
 * struct scene - one plot
 * @calls: a row for each depth
 * @flags: a row for each kind
 * @is_unproven: the plot is a CPU's, and its calls may have spent their time off that CPU
 */
struct scene {
	struct row	calls[DEPTHS];
	struct row	flags[FLAG_KINDS];
	bool		is_unproven;
};

struct scene *scene_choose(const struct timeline *timeline, const struct view *view);
void scene_free(struct scene *scene);

#endif
