// SPDX-License-Identifier: GPL-2.0
/* Resolving a log in text: printing each line again, with names in place of its addresses */
#include <ctype.h>
#include <string.h>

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

void collect_from_log(struct resolver *resolver, const struct trace *trace)
{
	struct lines lines;
	struct address_refs refs;

	open_log(&lines, trace);
	while (lines_next(&lines)) {
		const char *at = lines.text;

		if (!resolver->is_forced && scan_literal(&at, "Kernel Offset:") &&
		    (scan_literal(&at, "disabled") || scan_hex(&at, &resolver->offset)))
			resolver->is_logged = true;

		find_addresses(lines.text, trace->facts.format, &refs);
		for (size_t i = 0; i < refs.count; i++) {
			const struct address_ref *ref = &refs.list[i];
			struct site *site = resolver_note(resolver, ref->address, ref->is_entry);

			if (refs.claimed && site->is_entry && !site->claimed)
				note_claim(resolver, site, refs.claimed);
		}
	}
	lines_close(&lines);
}

static void print_line(const struct resolver *resolver, const char *line, enum trace_format format)
{
	struct address_refs refs;

	find_addresses(line, format, &refs);
	for (size_t i = 0; i < refs.count; i++) {
		const struct address_ref *ref = &refs.list[i];
		const char *name = resolver_text(resolver, ref->address, ref->is_entry);
		int before = (int)(ref->start - line);

		if (!name)
			continue;
		if (ref->is_column) {
			while (before && isblank((unsigned char)line[before - 1]))
				before--;
			printf("%.*s %*s", before, line, KFT_FUNCTION_WIDTH, name);
		} else {
			printf("%.*s%s", before, line, name);
		}
		line = ref->end;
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
