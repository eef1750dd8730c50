// SPDX-License-Identifier: GPL-2.0
/* Resolving a log in text: each line again, with names for its addresses */
#include <ctype.h>
#include <string.h>

#include "cmd/resolve/addresses.h"
#include "cmd/resolve/resolver.h"
#include "read/text/formats/formats.h"

#define KFT_FUNCTION_WIDTH	27

static void open_log(struct lines *lines, const struct trace *trace)
{
	lines_open(lines, trace->fd, trace->layout->syntax->begins_record);
}

static void note_claim(struct resolver *resolver, struct site *site, const char *text)
{
	char *name __free(free) = must_have(strndup(text, strcspn(text, BLANKS)));

	site->claimed = names_text(&resolver->symtab.names, name);
}

void survey_log(struct resolver *resolver, const struct trace *trace)
{
	struct lines lines;
	struct spots spots;

	open_log(&lines, trace);
	while (lines_next(&lines)) {
		const char *at = lines.text;

		if (!resolver->is_forced && scan_literal(&at, "Kernel Offset:") &&
		    (scan_literal(&at, "disabled") || scan_hex(&at, &resolver->offset)))
			resolver->is_told = true;

		find_spots(lines.text, trace->facts.format, &spots);
		for (size_t i = 0; i < spots.count; i++) {
			const struct spot *spot = &spots.list[i];
			struct site *site = resolver_note(resolver, spot->address, spot->is_entry);

			if (spots.claimed && site->is_entry && !site->claimed)
				note_claim(resolver, site, spots.claimed);
		}
	}
	lines_close(&lines);
}

static void print_line(const struct resolver *resolver, const char *line, enum trace_format format)
{
	struct spots spots;

	find_spots(line, format, &spots);
	for (size_t i = 0; i < spots.count; i++) {
		const struct spot *spot = &spots.list[i];
		const char *name = resolver_text(resolver, spot->address, spot->is_entry);
		int before = (int)(spot->start - line);

		if (!name)
			continue;
		if (spot->is_column) {
			while (before && isblank((unsigned char)line[before - 1]))
				before--;
			printf("%.*s %*s", before, line, KFT_FUNCTION_WIDTH, name);
		} else {
			printf("%.*s%s", before, line, name);
		}
		line = spot->end;
	}
	puts(line);
}

void print_log(const struct resolver *resolver, const struct trace *trace)
{
	struct lines lines;

	open_log(&lines, trace);
	while (lines_next(&lines))
		print_line(resolver, lines.text, trace->facts.format);
	lines_close(&lines);
}
