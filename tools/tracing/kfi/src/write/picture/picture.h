/* SPDX-License-Identifier: GPL-2.0 */
/* An SVG of boxes in rows, written to standard output. Its script adds hover, zoom and search. */
#ifndef KFI_PICTURE_H
#define KFI_PICTURE_H

#include "util/util.h"

/* In pixels */
#define PICTURE_WIDTH	1200
#define PICTURE_MARGIN	10
#define PICTURE_TOP	84	/* for the title, the legend and the search box */
#define PICTURE_BOTTOM	30	/* for the line of details */
#define ROW_HEIGHT	17

/* A box narrower than 1/NARROWEST of the picture is not drawn: a pixel at a hundredfold zoom. */
#define NARROWEST	100000

struct legend {
	uint32_t	colour;
	const char	*text;
};

/**
 * struct picture - the frame of a picture; the texts may hold any bytes
 * @title: the title
 * @subtitle: the line under the title
 * @legend: the entries of the legend, ended by one with no text
 * @height: the height in pixels
 * @span: the time that the width stands for, in ns
 * @axis_end: if not 0, draw a time axis at PICTURE_TOP, with grid lines down to this y
 * @origin: the time at the left edge
 */
struct picture {
	const char		*title;
	const char		*subtitle;
	const struct legend	*legend;
	int			height;
	uint64_t		span;
	int			axis_end;
	uint64_t		origin;
};

/**
 * struct box - a rectangle that stands for a span of time
 * @y: the y of its top edge
 * @start: its start, in ns from the left edge
 * @length: its length in ns
 * @name: is shown inside it if there is room, and is what the search matches
 * @details: what follows the name on hover
 * @colour: 0xRRGGBB
 * @is_marker: the box marks a point in time, and @length is only the room for its text
 */
struct box {
	int		y;
	uint64_t	start;
	uint64_t	length;
	const char	*name;
	const char	*details;
	uint32_t	colour;
	bool		is_marker;
};

/* The content of viewer.css and viewer.js */
extern const char viewer_css[], viewer_js[];

void picture_begin(const struct picture *picture);
void picture_box(const struct picture *picture, const struct box *box);
void picture_text(int y, const char *class, const char *text);
void picture_end(const struct picture *picture);

bool goes_to_terminal(const char *output);

/* colours.c */
#define COLOUR_SLEEP		0x5b9be0
#define COLOUR_ASLEEP		0xb4d2f2	/* a call that was nearly always off the CPU */
#define COLOUR_RUNNABLE		0x9fd6c0
#define COLOUR_AGENT		0xf2a7bd	/* the task, timer or device of a wait */
#define COLOUR_INTERRUPT	0xc9a6e4
#define COLOUR_NEUTRAL		0xdddddd

uint32_t colour_of_name(const char *name);
uint32_t colour_of_call(const char *name, bool in_interrupt, uint64_t off_cpu, uint64_t total);
uint32_t colour_of_change(uint64_t before, uint64_t after);

#endif
