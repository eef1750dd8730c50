// SPDX-License-Identifier: GPL-2.0
/* Finding the code addresses in a line of a log */
#include <ctype.h>
#include <string.h>

#include "cmd/resolve/resolver.h"
#include "read/text/formats/formats.h"

/* The fields of events that hold a code address */
static const struct {
	const char	*label;
	bool		is_entry;
} code_fields[] = {
	{ " func=", true }, { " function=", true }, { " call_site=", false }, { " ip=", false },
	{ " caller=", false }, { " origin=", false },
};

/* Records whose whole body is a user's text */
static const char * const text_records[] = {
	"kptrace_print:", "kptrace_mark:", "kptrace_pause:", "kptrace_restart:",
	"tracing_mark_write:", "print:", "bprint:", "bputs:",
};

/* From one of these fields on, the line may be a user's text. */
static const char * const text_fields[] = {
	" path=", " text=", " comm=", " prev_comm=", " device=", " holder_comm=",
};

/* Move past the function at *@at, and add it if it is an address. Returns whether it was. */
static bool take_symbol(struct address_refs *refs, const char **at, bool is_entry)
{
	struct symbol_text symbol;
	const char *end;
	uint64_t address;

	if (!scan_symbol(at, &symbol) || symbol.length || refs->count == REFS_MAX)
		return false;
	end = symbol.name;
	if (!scan_hex(&end, &address) || !address)
		return false;

	/* With the option sym-addr the address is printed twice. Replace both. */
	if (*end != '+')
		end = *at;
	refs->list[refs->count++] =
		(struct address_ref){ symbol.name, end, address, is_entry, false };
	return true;
}

static void take_after(struct address_refs *refs, const char *text, const char *label,
		       bool is_entry)
{
	const char *at = strstr(text, label);

	if (at && scan_literal(&at, label + strspn(label, BLANKS)))
		take_symbol(refs, &at, is_entry);
}

static void find_in_kft(const char *line, struct address_refs *refs)
{
	const char *at = line;
	uint64_t entry;

	if (!kft_syntax.begins_record(line)) {
		if (scan_literal(&at, "Logging st"))
			take_after(refs, line, " function", true);
		return;
	}

	/* Skip Entry, Delta (which may be "no exit") and PID. */
	scan_number(&at, &entry);
	for (int fields = scan_literal(&at, "no exit") ? 1 : 2; fields; fields--) {
		at += strspn(at, BLANKS);
		at += strcspn(at, BLANKS);
	}
	if (take_symbol(refs, &at, true))
		refs->list[0].is_column = true;
	take_symbol(refs, &at, false);
}

/* "FUNCTION() {", "FUNCTION();", or the name in the comment after a "}"; and any caller */
static void find_in_graph(const char *line, struct address_refs *refs)
{
	const char *at = strrchr(line, '|');

	if (!at++)
		return;
	if (scan_literal(&at, "}")) {
		take_after(refs, at, "/*", true);
	} else if (strchr(at, '(') && !scan_literal(&at, "/*")) {
		take_symbol(refs, &at, true);
		take_after(refs, at, "/* <-", false);
	}
}

/* FUNCTION<FUNCTION<... */
static void find_in_list(const char *at, struct address_refs *refs)
{
	do {
		take_symbol(refs, &at, false);
	} while (*at++ == '<');
}

static void find_in_fields(const char *body, struct address_refs *refs)
{
	const char *end = strchr(body, '\0');

	for (size_t i = 0; i < ARRAY_SIZE(text_records); i++) {
		if (skip_prefix(body, text_records[i]))
			return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(text_fields); i++) {
		const char *field = strstr(body, text_fields[i]);

		end = field && field < end ? field : end;
	}

	for (const char *blank = body; (blank = strchr(blank + 1, ' ')) && blank < end;) {
		for (size_t i = 0; i < ARRAY_SIZE(code_fields); i++) {
			const char *at = skip_prefix(blank, code_fields[i].label);

			if (at && *at != ' ')
				take_symbol(refs, &at, code_fields[i].is_entry);
		}
		if (skip_prefix(blank, " where="))
			find_in_list(blank + strlen(" where="), refs);
	}
	if (skip_prefix(body, "ksym_object:") && !strstr(body, " ip="))
		take_after(refs, body, " in ", false);
	if (scan_literal(&body, "kptrace_call:"))
		refs->claimed = body + strspn(body, BLANKS);
}

/* FUNCTION <-CALLER, or in the raw form FUNCTION CALLER */
static void find_pair(const char *at, struct address_refs *refs)
{
	take_symbol(refs, &at, true);
	if (scan_literal(&at, "<--") || scan_literal(&at, "<-") || isblank((unsigned char)*at))
		take_symbol(refs, &at, false);
}

static void find_in_body(const char *body, struct address_refs *refs)
{
	size_t length = strcspn(body, BLANKS);
	const char *at = body, *values = strstr(body, " old=");
	uint64_t duration;

	if (!length)
		return;
	if (skip_prefix(body, "funcgraph_") || skip_prefix(body, "fgraph_retaddr_entry:")) {
		find_in_graph(body, refs);
	} else if (body[length - 1] == ':') {
		find_in_fields(body, refs);
	} else if (scan_time(&at, NSEC_PER_USEC, &duration) && strchr(at, '|')) {
		find_pair(strchr(at, '|') + 1, refs);
	} else if (values) {
		/* ksym_tracer's NAME MODE FUNCTION old=... */
		at = memrchr(body, ' ', values - body);
		if (at)
			take_symbol(refs, &at, false);
	} else {
		find_pair(body, refs);
	}
}

void find_addresses(const char *line, enum trace_format format, struct address_refs *refs)
{
	struct prefix prefix;

	*refs = (struct address_refs){};
	if (format == FORMAT_KFT)
		find_in_kft(line, refs);
	else if (format == FORMAT_GRAPH_TEXT && graph_syntax.begins_record(line))
		find_in_graph(line, refs);
	else if (parse_prefix(line, &prefix))
		find_in_body(prefix.body, refs);
	else if (scan_literal(&line, "=>"))
		take_symbol(refs, &line, false);
}
