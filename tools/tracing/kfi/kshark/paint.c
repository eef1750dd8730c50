// SPDX-License-Identifier: GPL-2.0
/* Painting the calls, the waits and the flags of a scene with OpenGL */
#include <stdint.h>
#include <stdio.h>

#include <libkshark-plot.h>

#include "paint.h"

#define TEXT_SIZE	14
#define LABEL_SIZE	15
#define BASELINE	12
#define PADDING		4
#define FLAG_WIDTH_MAX	420
#define STRIPE		12
#define WAIT_BAR	3

static const struct ksplot_color ink = { 20, 24, 32 }, paper = { 255, 255, 255 };
static const struct ksplot_color flag_colours[FLAG_KINDS] = {
	[FLAG_MARK] = { 24, 78, 190 },
	[FLAG_WATCH] = { 204, 28, 44 },
};

static const struct {
	const char		*name;
	struct ksplot_color	colour;
} wait_styles[WAIT_KINDS] = {
	[WAIT_ASLEEP] = { "asleep", { 96, 106, 122 } },
	[WAIT_RUNNABLE] = { "waiting for a CPU", { 214, 96, 0 } },
};

/* The colours of calls: light enough for dark text, and distinct from the colours of the flags */
static const struct ksplot_color palette[] = {
	{ 141, 190, 235 }, { 250, 184, 120 }, { 150, 212, 150 }, { 242, 158, 158 },
	{ 194, 172, 228 }, { 240, 214, 112 }, { 126, 210, 204 }, { 236, 172, 210 },
	{ 196, 216, 122 }, { 214, 184, 150 }, { 166, 176, 238 }, { 160, 220, 238 },
	{ 250, 200, 170 },
};

static struct ksplot_font text_font, label_font;

/* Returns NULL if the font cannot be loaded. Loading is tried only once. */
static struct ksplot_font *load_font(struct ksplot_font *font, int size)
{
	if (!font->size && !ksplot_init_font(font, (float)size, TT_FONT_FILE))
		font->size = -1;
	return font->size > 0 ? font : NULL;
}

struct ksplot_font *paint_label_font(void)
{
	return load_font(&label_font, LABEL_SIZE);
}

/* The colour depends only on the name, so that a function has the same one in every trace. */
static struct ksplot_color colour_of(const char *name)
{
	const size_t hues = sizeof(palette) / sizeof(*palette);
	struct ksplot_color colour;
	unsigned int paleness;
	uint32_t hash = 0;

	for (; *name; name++)
		hash = hash * 31 + (unsigned char)*name;
	colour = palette[hash % hues];
	paleness = hash / hues % 3;
	colour.red += (paper.red - colour.red) * paleness / 6;
	colour.green += (paper.green - colour.green) * paleness / 6;
	colour.blue += (paper.blue - colour.blue) * paleness / 6;
	return colour;
}

static int smaller(int a, int b)
{
	return a < b ? a : b;
}

static int larger(int a, int b)
{
	return a > b ? a : b;
}

/* Call this and fill() between glBegin(GL_QUADS) and glEnd(). */
static void corners(int left, int top, int right, int bottom)
{
	glVertex2i(left, top);
	glVertex2i(right, top);
	glVertex2i(right, bottom);
	glVertex2i(left, bottom);
}

static void fill(int left, int top, int right, int bottom, struct ksplot_color colour)
{
	glColor3ub(colour.red, colour.green, colour.blue);
	corners(left, top, right, bottom);
}

/* A call that is wide enough leaves a gap before the next. */
static int right_edge(const struct box *call)
{
	return call->right - (call->right - call->left > 3);
}

static float advance(char letter)
{
	return text_font.cdata[letter - KS_SPACE_CHAR].xadvance;
}

static int width_of(const char *text)
{
	float width = 1;

	for (; *text; text++)
		width += advance(*text);
	return (int)width;
}

/* Print as much of @text as fits in @room pixels. */
static void print(const char *text, int x, int top, int room, const struct ksplot_color *colour)
{
	char cut[TEXT_MAX + sizeof("..")];
	float width = 2 * advance('.');
	int length = 0;

	if (!load_font(&text_font, TEXT_SIZE))
		return;
	if (width_of(text) > room) {
		for (; text[length] && length < TEXT_MAX; length++) {
			width += advance(text[length]);
			if (width > (float)room)
				break;
		}
		if (!length)
			return;
		snprintf(cut, sizeof(cut), "%.*s..", length, text);
		text = cut;
	}
	ksplot_print_text(&text_font, colour, (float)x, (float)(top + BASELINE), text);
}

/* Mark an unfinished call with slanting stripes, and with a dark edge where it was cut off. */
static void mark_unfinished(int left, int top, int right, int bottom)
{
	int slant = bottom - top;

	glColor4ub(paper.red, paper.green, paper.blue, 150);
	for (int x = left; x + slant + STRIPE / 3 <= right; x += STRIPE) {
		glVertex2i(x + slant, top);
		glVertex2i(x + slant + STRIPE / 3, top);
		glVertex2i(x + STRIPE / 3, bottom);
		glVertex2i(x, bottom);
	}
	fill(right - left > 2 ? right - 2 : left, top, right, bottom, ink);
}

/* A call that may not have been running is drawn as an outline. */
static void mark_unproven(int left, int top, int right, int bottom)
{
	if (right - left > 2 && bottom - top > 2)
		fill(left + 1, top + 1, right - 1, bottom - 1, paper);
}

/* Fade the parts of the calls in @row that were off the CPU, and put a bar along their bottom. */
static void mark_waits(const struct row *row, const struct row *waits, int x, int top, int bottom)
{
	const int bar = bottom - top > THIN_HEIGHT ? WAIT_BAR : 1;

	for (size_t i = 0, j = 0; i < row->count && j < waits->count;) {
		const struct box *call = &row->boxes[i], *wait = &waits->boxes[j];
		const struct ksplot_color colour = wait_styles[wait->span->wait].colour;
		int left = x + larger(call->left, wait->left);
		int right = x + smaller(right_edge(call), wait->right);

		if (left < right) {
			glColor4ub(paper.red, paper.green, paper.blue, 150);
			corners(left, top + 1, right, bottom);
			/* The bar is lighter than the wait, so that an underscore shows on it. */
			glColor4ub(colour.red, colour.green, colour.blue, 140);
			corners(left, bottom - bar, right, bottom);
		}
		if (call->right < wait->right)
			i++;
		else
			j++;
	}
}

static void name_call(const struct span *call, bool is_unproven, int left, int top, int room)
{
	char line[3 * TEXT_MAX + 32], name[2 * TEXT_MAX];

	snprintf(name, sizeof(name), "%s%s", call->text, call->values);
	snprintf(line, sizeof(line), "%s  %s%s%s", name, is_unproven ? "took " : "",
		 label_of_duration(call->duration).text, call->unfinished ? ", unfinished" : "");
	print(width_of(line) <= room ? line : name, left, top, room, &ink);
}

static void paint_calls(const struct scene *scene, int depth, int x, int top, int height)
{
	const struct row *row = &scene->calls[depth];
	const bool is_unproven = scene->is_unproven;
	int bottom = top + height - (height > THIN_HEIGHT);

	glBegin(GL_QUADS);
	for (size_t i = 0; i < row->count; i++) {
		const struct box *box = &row->boxes[i];
		int right = x + right_edge(box);

		fill(x + box->left, top, right, bottom, colour_of(box->span->text));
		if (is_unproven)
			mark_unproven(x + box->left, top, right, bottom);
		if (box->span->unfinished)
			mark_unfinished(x + box->left, top, right, bottom);
	}
	mark_waits(row, &scene->waits, x, top, bottom);
	glEnd();

	for (size_t i = 0; height >= NAMED_HEIGHT && i < row->count; i++) {
		const struct box *box = &row->boxes[i];
		int width = box->right - box->left;

		if (width >= NAMED_WIDTH)
			name_call(box->span, is_unproven, x + box->left + PADDING, top,
				  width - PADDING - 2);
	}
}

static void name_wait(const struct span *wait, int left, int top, int room)
{
	const char *name = wait_styles[wait->wait].name;
	char line[TEXT_MAX + 32];

	snprintf(line, sizeof(line), "%s  %s", name, label_of_duration(wait->duration).text);
	print(wait->duration && width_of(line) <= room ? line : name, left, top, room, &paper);
}

static void paint_waits(const struct row *row, int x, int top, int height)
{
	glBegin(GL_QUADS);
	for (size_t i = 0; i < row->count; i++) {
		const struct box *box = &row->boxes[i];

		fill(x + box->left, top, x + box->right, top + height,
		     wait_styles[box->span->wait].colour);
	}
	glEnd();

	for (size_t i = 0; height >= NAMED_HEIGHT && i < row->count; i++) {
		const struct box *box = &row->boxes[i];
		int width = box->right - box->left;

		if (width >= NAMED_WIDTH)
			name_wait(box->span, x + box->left + PADDING, top, width - PADDING - 2);
	}
}

/*
 * A flag's pole runs down through the calls, to show in which call it happened.
 * Poles that are close together stay short, so that they do not hide the calls.
 */
static void paint_poles(const struct row *row, const struct layout *layout, int kind)
{
	int top = layout->flags_top + layout->flag_rows[kind], clear_from = 0;
	int bottom = layout->calls_top + layout->call_rows[ROWS];

	glBegin(GL_QUADS);
	for (size_t i = 0; i < row->count; i++) {
		int left = row->boxes[i].left, x = layout->left + left;

		fill(x, top, x + 2, top + FLAG_HEIGHT + PADDING, flag_colours[kind]);
		if (left >= clear_from) {
			fill(x, top, x + 1, bottom, flag_colours[kind]);
			clear_from = left + NAMED_WIDTH / 2;
		}
	}
	glEnd();
}

/*
 * Paint the banner of the flag @first, with a count of the flags that it covers.
 * Returns the index of the next flag to paint. Near the right edge the banner
 * points left, if there is more room on that side of the pole, starting from
 * @clear_from.
 */
static size_t paint_banner(const struct row *row, size_t first, const struct layout *layout,
			   int kind, int *clear_from)
{
	const struct box *flag = &row->boxes[first];
	int top = layout->flags_top + layout->flag_rows[kind], left = flag->left;
	int wanted = smaller(width_of(flag->span->text), FLAG_WIDTH_MAX), room, width;
	int ahead = layout->width - left, behind = left - *clear_from;
	bool flipped = wanted + 2 * PADDING > ahead && behind > ahead;
	size_t next = first + 1, covered = flag->count - 1;
	char more[40] = "";

	for (;; next++) {
		int extra;

		if (covered)
			snprintf(more, sizeof(more), "  (+%zu more)", covered);
		extra = width_of(more) + 2 * PADDING;
		room = smaller(wanted, (flipped ? behind : ahead) - extra);
		if (room < 0)
			room = 0;
		width = room + extra;
		if (flipped || next == row->count || row->boxes[next].left > left + width)
			break;
		covered += row->boxes[next].count;
	}
	if (flipped)
		left += 2 - width;
	*clear_from = left + width + PADDING;
	left += layout->left;

	glBegin(GL_QUADS);
	fill(left, top, left + width, top + FLAG_HEIGHT - 2, flag_colours[kind]);
	glEnd();
	print(flag->span->text, left + PADDING, top + 1, room, &paper);
	print(more, left + PADDING + room, top + 1, width, &paper);
	return next;
}

void paint_scene(const struct scene *scene, const struct layout *layout)
{
	const int *rows = layout->call_rows;

	load_font(&text_font, TEXT_SIZE);
	glPushAttrib(GL_ENABLE_BIT | GL_CURRENT_BIT);
	/* Smoothing would show the diagonal of each box. */
	glDisable(GL_POLYGON_SMOOTH);

	for (int depth = 0; depth < DEPTHS; depth++) {
		if (rows[depth + 1] > rows[depth])
			paint_calls(scene, depth, layout->left, layout->calls_top + rows[depth],
				    rows[depth + 1] - rows[depth]);
	}
	paint_waits(&scene->waits, layout->left, layout->calls_top + rows[WAITS_ROW],
		    rows[ROWS] - rows[WAITS_ROW]);
	for (int kind = 0; kind < FLAG_KINDS; kind++)
		paint_poles(&scene->flags[kind], layout, kind);
	for (int kind = 0; kind < FLAG_KINDS; kind++) {
		int clear_from = 0;

		for (size_t i = 0; i < scene->flags[kind].count;)
			i = paint_banner(&scene->flags[kind], i, layout, kind, &clear_from);
	}
	glPopAttrib();
}
