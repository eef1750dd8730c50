// SPDX-License-Identifier: GPL-2.0
/*
 * The bytes of a trace.dat other than the kernel's pages: the header, as
 * trace-cmd.dat.v6(5) describes it, and the page of the recorder's own notes.
 *
 * libtracecmd exports no writer, and "trace-cmd restore" needs room for a
 * second copy of the pages, which a full disk does not have. The pages are
 * stored as those of the top-level buffer, so viewers show no instance name.
 */
#include <event-parse.h>
#include <string.h>
#include <unistd.h>

#include "parts/parts.h"

#define MAGIC			DAT_MAGIC "6"
#define OPTION_TRACECLOCK	4

/* The event id of a note. The kernel allocates its ids upwards, and does not get this far. */
#define MISSING_ID		65000
#define MISSING_SYSTEM		"kfi_recorder"
#define MISSING_TEXT_MAX	512

#define FIELD(declaration, offset, size, is_signed) \
	"\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #is_signed ";\n"

/**
 * struct missing_record - the record of a note, which tells what the trace lacks
 * @id: MISSING_ID
 * @flags: always 0
 * @preempt_count: always 0
 * @pid: always 0
 * @text: the note
 */
struct missing_record {
	uint16_t	id;
	uint8_t		flags;
	uint8_t		preempt_count;
	int32_t		pid;
	char		text[MISSING_TEXT_MAX];
};

static const char missing_fields[] =
	FIELD("unsigned short common_type", 0, 2, 0)
	FIELD("unsigned char common_flags", 2, 1, 0)
	FIELD("unsigned char common_preempt_count", 3, 1, 0)
	FIELD("int common_pid", 4, 4, 1)
	"\n"
	FIELD("char text[]", 8, 0, 0);

/* Returns a stream that writes to @bytes, which is valid after close_bytes(). */
FILE *open_bytes(struct bytes *bytes)
{
	return must_have(open_memstream(&bytes->data, &bytes->size));
}

void close_bytes(FILE *out)
{
	if (fclose(out))
		must_have(NULL);
}

/* Write a number of 2, 4 or 8 bytes, in this machine's byte order. */
void header_put_number(FILE *out, size_t size, uint64_t value)
{
	const uint32_t word = value;
	const uint16_t half = value;

	fwrite(size == 8 ? (const void *)&value : size == 4 ? (const void *)&word : &half, size, 1,
	       out);
}

void header_put_string(FILE *out, const char *text)
{
	fwrite(text, strlen(text) + 1, 1, out);
}

/* Write the length of @text in @size_of_size bytes, and then @text without its NUL. */
void header_put_sized(FILE *out, size_t size_of_size, const char *text)
{
	header_put_number(out, size_of_size, strlen(text));
	fputs(text, out);
}

/* Write the first bytes of the file, which describe this machine. */
void header_put_start(FILE *out)
{
	header_put_string(out, MAGIC);
	fputc(tep_is_bigendian(), out);
	fputc(sizeof(long), out);
	header_put_number(out, 4, getpagesize());
}

/* Write an event system of our own, with the format of struct missing_record. */
void header_put_note_format(FILE *out)
{
	char *text __free(free) = format("name: " MISSING_RECORD "\nID: %d\nformat:\n%s\n"
					 "print fmt: \"%%s\", REC->text\n",
					 MISSING_ID, missing_fields);

	header_put_string(out, MISSING_SYSTEM);
	header_put_number(out, 4, 1);
	header_put_sized(out, 8, text);
}

/*
 * Set @layout from the contents of PART_FORMATS, which must have this machine's
 * byte order and be followed by a NUL.
 */
bool header_page_format(const char *formats, size_t size, struct page_format *layout)
{
	char *text __free(free) = NULL;
	const size_t page_size_at = sizeof(MAGIC) + 2;
	const size_t text_at = page_size_at + 4 + sizeof(HEADER_PAGE) + 8;
	uint64_t text_size;
	uint32_t page_size;

	if (size < text_at || strcmp(formats, MAGIC) != 0)
		return false;
	memcpy(&page_size, formats + page_size_at, sizeof(page_size));
	memcpy(&text_size, formats + text_at - sizeof(text_size), sizeof(text_size));
	text = must_have(strndup(formats + text_at, min_u64(text_size, size - text_at)));
	return page_format_init(layout, page_size, text);
}

/* Returns PART_NAMES, from the texts of kallsyms, printk_formats and saved_cmdlines. */
struct bytes header_names(const char *symbols, const char *printk_formats, const char *tasks)
{
	struct bytes bytes = {};
	FILE *out = open_bytes(&bytes);

	header_put_sized(out, 4, symbols);
	header_put_sized(out, 4, printk_formats);
	header_put_sized(out, 8, tasks);
	close_bytes(out);
	return bytes;
}

/**
 * header_index - make PART_INDEX, which gives the offset and size of each CPU's pages
 * @at: the offset of the index in the file
 * @sizes: the size of each CPU's pages in bytes
 * @cpus: the number of CPUs
 * @clock: the text of trace_clock
 * @layout: the layout of the pages
 *
 * Return: the index, padded so that it ends at a page boundary of the file.
 */
struct bytes header_index(uint64_t at, const uint64_t *sizes, unsigned int cpus, const char *clock,
			  const struct page_format *layout)
{
	struct bytes bytes = {};
	FILE *out = open_bytes(&bytes);
	uint64_t start;

	header_put_number(out, 4, cpus);
	header_put_string(out, "options  ");
	header_put_number(out, 2, OPTION_TRACECLOCK);
	header_put_number(out, 4, strlen(clock) + 1);
	header_put_string(out, clock);
	header_put_number(out, 2, 0);
	header_put_string(out, "flyrecord");

	start = at + ftell(out) + 16ULL * cpus + 8 + strlen(clock);
	start = (start + layout->size - 1) / layout->size * layout->size;
	for (uint64_t cpu = 0, offset = start; cpu < cpus; offset += sizes[cpu++]) {
		header_put_number(out, 8, offset);
		header_put_number(out, 8, sizes[cpu]);
	}
	header_put_sized(out, 8, clock);
	while (at + ftell(out) < start)
		fputc(0, out);
	close_bytes(out);
	return bytes;
}

/*
 * Returns a page with a record for each of @notes, or no bytes if there are
 * none. Notes are records and not options of the file, so that they also appear
 * in the text of "trace-cmd report".
 */
struct bytes notes_page(const struct words *notes, uint64_t time, const struct page_format *layout)
{
	void *page = page_alloc(layout);

	*(uint64_t *)page = time;
	for (size_t i = 0; i < notes->count; i++) {
		struct missing_record record = { .id = MISSING_ID };

		snprintf(record.text, sizeof(record.text), "%s", notes->list[i]);
		page_add_record(layout, page, &record,
				offsetof(struct missing_record, text) + strlen(record.text) + 1);
	}
	return (struct bytes){ page, notes->count ? layout->size : 0 };
}
