/* SPDX-License-Identifier: GPL-2.0 */
/* Laying a scene out around a plot, and painting it with OpenGL */
#ifndef KFI_KSHARK_PAINT_H
#define KFI_KSHARK_PAINT_H

#include "model/model.h"

struct ksplot_font;

/* The rows beneath a plot: one for each depth, and then one for the waits */
#define WAITS_ROW	DEPTHS
#define ROWS		(WAITS_ROW + 1)

/**
 * struct layout - where a scene goes. The flags are above the plot, and the calls beneath.
 * @left: the x of the first pixel
 * @width: the width of the plot
 * @flags_top: the y of the first row of flags
 * @calls_top: the y of depth 0
 * @flag_rows: the offset of each kind of flag from @flags_top, and then their total height
 * @call_rows: the offset of each of the ROWS from @calls_top, and then their total height
 */
struct layout {
	int	left;
	int	width;
	int	flags_top;
	int	calls_top;
	int	flag_rows[FLAG_KINDS + 1];
	int	call_rows[ROWS + 1];
};

void layout_rows(struct layout *layout, const struct scene *scene);
void layout_squeeze(struct layout *layout, int height);
const struct span *layout_call_at(const struct layout *layout, const struct scene *scene,
				  int x, int y);

/* These need the OpenGL context of the plots. */
struct ksplot_font *paint_label_font(void);
void paint_scene(const struct scene *scene, const struct layout *layout);

/*
 * In pixels: the height of a row with names, of one without, and of a row of flags;
 * and the narrowest box that gets a name
 */
#define NAMED_HEIGHT	16
#define THIN_HEIGHT	3
#define FLAG_HEIGHT	19
#define NAMED_WIDTH	36

#endif
