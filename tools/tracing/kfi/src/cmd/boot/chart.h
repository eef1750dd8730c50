/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that draw the chart of a boot share */
#ifndef KFI_BOOT_CHART_H
#define KFI_BOOT_CHART_H

#include "cmd/boot/boot.h"
#include "write/picture/picture.h"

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

/* chart.c */
void begin_lane(struct chart *chart, const char *heading);
void put_box(struct chart *chart, struct box box);
void put_tree(struct chart *chart, const struct boot_call *call, struct span window, int row);
char *times_of(uint64_t start, uint64_t end);

/* chart_path.c */
void put_path(struct chart *chart);
void put_path_lanes(struct chart *chart);

#endif
