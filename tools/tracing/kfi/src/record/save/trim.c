// SPDX-License-Identifier: GPL-2.0
/*
 * Shrinking the symbol table when the disk is short. The kernel's symbols take
 * megabytes, so the trace then gets only those that its records may refer to.
 * The records are not parsed: every word of every page is treated as an
 * address.
 */
#include <stdio.h>
#include <string.h>

#include "read/read.h"
#include "record/save/internal.h"

/**
 * struct line - a line of kallsyms
 * @text: where it begins
 * @length: its length, including the newline
 * @address: the address of the symbol
 * @is_used: the line is to be kept
 */
struct line {
	const char	*text;
	size_t		length;
	uint64_t	address;
	bool		is_used;
};

/**
 * struct table - the lines of kallsyms
 * @lines: the lines, which are sorted by address while they are being marked
 * @count: the number of lines
 */
struct table {
	struct line	*lines;
	size_t		count;
};

static int by_address(const void *a, const void *b)
{
	return descending(((const struct line *)b)->address, ((const struct line *)a)->address);
}

static int by_place(const void *a, const void *b)
{
	return descending((uintptr_t)((const struct line *)b)->text,
			  (uintptr_t)((const struct line *)a)->text);
}

/* Fill @table. Returns the rest of @text, which describes unloaded modules and is always kept. */
static const char *read_lines(struct table *table, const char *text)
{
	const char *added = strstr(text, " t " UNLOADED_HEAD) ?: text + strlen(text);

	for (const char *end; (end = strchr(text, '\n')) && end < added; text = end + 1) {
		table->lines = grow_array(table->lines, table->count, sizeof(*table->lines));
		table->lines[table->count++] =
			(struct line){ text, end + 1 - text, strtoull(text, NULL, 16), false };
	}
	return text;
}

/* Returns how many of the lines, which are sorted by address, are at or below @address. */
static size_t count_up_to(const struct table *table, uint64_t address)
{
	size_t low = 0, high = table->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->lines[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Records are aligned to four bytes, whatever the size of a long. */
static void mark_page(const struct page_format *layout, void *page, void *data)
{
	struct table *table = data;

	for (size_t at = 0; at + layout->long_size <= layout->size; at += sizeof(uint32_t)) {
		uint64_t address = *(const uint32_t *)((char *)page + at);
		size_t below;

		if (layout->long_size == sizeof(address))
			memcpy(&address, (char *)page + at, sizeof(address));
		below = count_up_to(table, address);
		if (below)
			table->lines[below - 1].is_used = true;
	}
}

/*
 * Also keep the symbol after each used one, which tells a reader where the used
 * one ends, and all aliases of a kept symbol, since readers differ in which
 * they pick.
 */
static void mark_neighbors(struct table *table)
{
	struct line *lines = table->lines;

	for (size_t i = table->count - 1; i; i--)
		lines[i].is_used |= lines[i - 1].is_used;
	for (size_t i = table->count - 1; i; i--)
		lines[i - 1].is_used |=
			lines[i].is_used && lines[i - 1].address == lines[i].address;
}

/* Returns the lines of @symbols that the pages in @parts need, to free. */
char *trim_symbols(const char *symbols, const struct parts *parts)
{
	struct table table = {};
	char *kept = NULL;
	size_t size;
	FILE *out = must_have(open_memstream(&kept, &size));
	const char *rest = read_lines(&table, symbols);

	if (table.count) {
		qsort(table.lines, table.count, sizeof(*table.lines), by_address);
		parts_each_page(parts, false, mark_page, &table);
		mark_neighbors(&table);
		qsort(table.lines, table.count, sizeof(*table.lines), by_place);
	}
	for (size_t i = 0; i < table.count; i++) {
		if (table.lines[i].is_used)
			fwrite(table.lines[i].text, table.lines[i].length, 1, out);
	}
	fputs(rest, out);
	free(table.lines);
	return must_have(fclose(out) ? NULL : kept);
}
