// SPDX-License-Identifier: GPL-2.0
/* An SVG of boxes in rows. It displays correctly without its script too, as in an <img>. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "write/picture/picture.h"

#define INNER_WIDTH	(PICTURE_WIDTH - 2 * PICTURE_MARGIN)

/*
 * For the monospace font in viewer.css. viewer.js fits names and chooses ticks by
 * the same rules.
 */
#define LETTER_WIDTH	6.7
#define PADDING		3
#define TICKS_MAX	12
#define OUTLINED	5

#define EMBED(name, file) \
	asm(".pushsection .rodata\n" name ": .incbin \"" file "\"\n.byte 0\n.popsection")

EMBED("viewer_css", "write/picture/viewer.css");
EMBED("viewer_js", "write/picture/viewer.js");

/* Print at most @letters characters of @text, which comes from escape_text(). Returns the rest. */
static const char *put_letters(const char *text, size_t letters)
{
	for (; *text && ((*text & 0xc0) == 0x80 || letters--); text++) {
		/* U+FFFE and U+FFFF are UTF-8, but not XML. */
		if (skip_prefix(text, "\xef\xbf\xbe") || skip_prefix(text, "\xef\xbf\xbf")) {
			fputs("&#xfffd;", stdout);
			text += 2;
		} else if (strchr("<>&\"'", *text)) {
			printf("&#%d;", *text);
		} else {
			putchar(*text);
		}
	}
	return text;
}

static void put_xml(const char *text)
{
	char *safe __free(free) = escape_text(text, true);

	put_letters(safe, SIZE_MAX);
}

static void put_fitted(const char *name, double width)
{
	char *safe __free(free) = escape_text(name, true);
	double room = (width - 2 * PADDING) / LETTER_WIDTH;
	size_t letters = 0;

	for (const char *at = safe; *at; at++)
		letters += (*at & 0xc0) != 0x80;
	if ((double)letters <= room) {
		put_letters(safe, letters);
	} else if (room >= 3) {
		put_letters(safe, (size_t)room - 1);
		fputs("&#x2026;", stdout);
	}
}

static double pixels(const struct picture *picture, uint64_t ns)
{
	return (double)ns * INNER_WIDTH / (double)(picture->span ?: 1);
}

static void put_text_at(double x, int y, const char *attribute, const char *value, const char *text)
{
	printf("<text x=\"%.1f\" y=\"%d\" %s=\"%s\">", x, y, attribute, value);
	put_xml(text);
	puts("</text>");
}

/* Print a line of text at the left margin, in the row whose top is @y. */
void picture_text(int y, const char *class, const char *text)
{
	put_text_at(PICTURE_MARGIN, y + 12, "class", class, text);
}

static void put_legend(const struct legend *legend)
{
	for (double x = PICTURE_MARGIN; legend->text; legend++) {
		printf("<rect x=\"%.1f\" y=\"58\" width=\"11\" height=\"11\" fill=\"#%06x\"/>", x,
		       legend->colour);
		put_text_at(x + 15, 68, "class", "legend", legend->text);
		x += 32 + LETTER_WIDTH * (double)strlen(legend->text);
	}
}

/* Draw the time axis in seconds, with steps of 1, 2 or 5 times a power of ten. */
static void put_axis(const struct picture *picture)
{
	uint64_t power = 1, step = 1;
	int decimals = 9;

	while (picture->span / step >= TICKS_MAX) {
		step = step == power ? 2 * power : step == 2 * power ? 5 * power : 10 * power;
		if (step == 10 * power) {
			power = step;
			decimals -= decimals > 0;
		}
	}

	printf("<g id=\"axis\" data-end=\"%d\">\n", picture->axis_end);
	for (uint64_t time = (picture->origin + step - 1) / step * step;
	     time - picture->origin <= picture->span; time += step) {
		double x = PICTURE_MARGIN + pixels(picture, time - picture->origin);

		printf("<path d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\">%.*f s</text>\n", x,
		       PICTURE_TOP, picture->axis_end, x + PADDING, PICTURE_TOP + 12,
		       decimals, (double)time / 1e9);
	}
	puts("</g>");
}

void picture_begin(const struct picture *picture)
{
	printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	       "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\"",
	       PICTURE_WIDTH, picture->height, PICTURE_WIDTH, picture->height);
	printf(" data-span=\"%" PRIu64 "\" data-origin=\"%" PRIu64 "\">\n", picture->span,
	       picture->origin);
	printf("<style>\n%s</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
	       viewer_css);
	put_text_at(PICTURE_MARGIN, 26, "id", "title", picture->title);
	put_text_at(PICTURE_MARGIN, 46, "id", "subtitle", picture->subtitle);
	put_legend(picture->legend);
	if (picture->axis_end)
		put_axis(picture);
}

void picture_box(const struct picture *picture, const struct box *box)
{
	double x = PICTURE_MARGIN + pixels(picture, box->start);
	double width = pixels(picture, box->length);

	printf("<g class=\"box%s\" data-start=\"%" PRIu64 "\" data-ns=\"%" PRIu64 "\" data-name=\"",
	       box->is_marker ? " note" : width > OUTLINED ? " wide" : "", box->start, box->length);
	put_xml(box->name);
	fputs("\"><title>", stdout);
	put_xml(box->name);
	put_xml(box->details);
	printf("</title><rect x=\"%.4f\" y=\"%d\" width=\"%.4f\" height=\"%d\" fill=\"#%06x\"/>", x,
	       box->y, box->is_marker ? 1.5 : width, ROW_HEIGHT - 1, box->colour);
	printf("<text x=\"%.1f\" y=\"%d\">", x + PADDING, box->y + 12);
	put_fitted(box->name, width);
	puts("</text></g>");
}

void picture_end(const struct picture *picture)
{
	put_text_at(PICTURE_MARGIN, picture->height - 10, "id", "details", "");
	printf("<script><![CDATA[\n%s]]></script>\n</svg>\n", viewer_js);
}

/* Would the SVG go to a terminal? @output is the value of -o, or NULL. */
bool goes_to_terminal(const char *output)
{
	return !output && isatty(STDOUT_FILENO);
}
