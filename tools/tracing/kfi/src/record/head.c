// SPDX-License-Identifier: GPL-2.0
/*
 * All that a trace.dat has besides the kernel's pages; see trace-cmd.dat.v6(5).
 *
 * libtracecmd exports no writer, and "trace-cmd restore" needs room for a second
 * copy of the pages, which a full disk does not have. The pages are filed as the
 * top-level buffer, so viewers show no instance.
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "record/head.h"
#include "record/tracing.h"
#include "read/read.h"

#define MAGIC			DAT_MAGIC "6"
#define HEADER_PAGE		"header_page"
#define OPTION_TRACECLOCK	4

/* The kernel hands out ids from the low end. */
#define MISSING_ID		65000
#define MISSING_SYSTEM		"kfi_recorder"
#define MISSING_TEXT_MAX	512

#define FIELD(declaration, offset, size, is_signed) \
	"\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #is_signed ";\n"

/**
 * struct missing_record - the recorder's note of something that the trace lacks
 * @id: MISSING_ID
 * @flags: none
 * @preempt_count: 0
 * @pid: 0
 * @text: a sentence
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

static FILE *open_bytes(struct bytes *bytes)
{
	return must_have(open_memstream(&bytes->data, &bytes->size));
}

static void close_bytes(FILE *out)
{
	if (fclose(out))
		must_have(NULL);
}

/* Numbers are in this machine's byte order. */
static void put_number(FILE *out, size_t size, uint64_t value)
{
	const uint32_t word = value;
	const uint16_t half = value;

	fwrite(size == 8 ? (const void *)&value : size == 4 ? (const void *)&word : &half, size, 1,
	       out);
}

static void put_string(FILE *out, const char *text)
{
	fwrite(text, strlen(text) + 1, 1, out);
}

static void put_sized(FILE *out, size_t size_of_size, const char *text)
{
	put_number(out, size_of_size, strlen(text));
	fputs(text, out);
}

static void put_header(FILE *out, struct tracefs_instance *instance, const char *name)
{
	char *file __free(free) = format("events/%s", name);
	char *text __free(free) = tracing_read(instance, file);

	put_string(out, name);
	put_sized(out, 8, text);
}

static bool has_line(const char *lines, const char *system, const char *event)
{
	char *line __free(free) = format("\n%s:%s%s", system, event ?: "", event ? "\n" : "");

	return !lines || strstr(lines, line);
}

/* @wanted has a line end before and after each SYSTEM:EVENT, or is NULL for all events. */
static void put_system(FILE *out, const char *system, const char *wanted)
{
	char **events = tracefs_system_events(NULL, system);
	struct bytes formats __free(bytes) = {};
	FILE *list = open_bytes(&formats);
	uint32_t count = 0;

	for (size_t i = 0; events && events[i]; i++) {
		char *file __free(free) = format("events/%s/%s/format", system, events[i]);
		char *text __free(free) = NULL;

		if (has_line(wanted, system, events[i]))
			text = tracing_try_read(NULL, file);
		if (text) {
			put_sized(list, 8, text);
			count++;
		}
	}
	close_bytes(list);
	tracefs_list_free(events);

	put_number(out, 4, count);
	fwrite(formats.data, formats.size, 1, out);
}

static void put_missing_format(FILE *out)
{
	char *text __free(free) = format("name: " MISSING_RECORD "\nID: %d\nformat:\n%s\n"
					 "print fmt: \"%%s\", REC->text\n",
					 MISSING_ID, missing_fields);

	put_string(out, MISSING_SYSTEM);
	put_number(out, 4, 1);
	put_sized(out, 8, text);
}

static void put_systems(FILE *out, const char *wanted)
{
	char **systems = tracefs_event_systems(NULL);
	struct words chosen = {};

	for (size_t i = 0; systems && systems[i]; i++) {
		if (strcmp(systems[i], "ftrace") != 0 && has_line(wanted, systems[i], NULL))
			words_add(&chosen, systems[i]);
	}

	put_number(out, 4, chosen.count + 1);
	for (size_t i = 0; i < chosen.count; i++) {
		put_string(out, chosen.list[i]);
		put_system(out, chosen.list[i], wanted);
	}
	put_missing_format(out);
	free(chosen.list);
	tracefs_list_free(systems);
}

/**
 * head_formats - the beginning of the file, up to the formats of the events
 * @instance: where the pages come from
 * @events: the text of its set_event, or NULL for all events. Those would add
 *	megabytes, and seconds to each reading.
 *
 * Return: the bytes.
 */
struct bytes head_formats(struct tracefs_instance *instance, const char *events)
{
	char *wanted __free(free) = events ? format("\n%s", events) : NULL;
	struct bytes bytes = {};
	FILE *out = open_bytes(&bytes);

	put_string(out, MAGIC);
	fputc(tep_is_bigendian(), out);
	fputc(sizeof(long), out);
	put_number(out, 4, getpagesize());
	put_header(out, instance, HEADER_PAGE);
	put_header(out, instance, "header_event");
	put_system(out, "ftrace", NULL);
	put_systems(out, wanted);
	close_bytes(out);
	return bytes;
}

/* From what head_formats() made, on a machine of this byte order. @formats ends in a NUL. */
bool head_page_format(const char *formats, size_t size, struct page_format *layout)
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

/* What follows the formats: the texts of kallsyms, printk_formats and saved_cmdlines */
struct bytes head_names(const char *symbols, const char *printk_formats, const char *tasks)
{
	struct bytes bytes = {};
	FILE *out = open_bytes(&bytes);

	put_sized(out, 4, symbols);
	put_sized(out, 4, printk_formats);
	put_sized(out, 8, tasks);
	close_bytes(out);
	return bytes;
}

/**
 * head_index - what lies between the names and the pages
 * @at: its place in the file
 * @sizes: the bytes of each CPU
 * @cpus: their number
 * @clock: the text of trace_clock
 * @layout: of the pages
 *
 * Return: the bytes, which end at a page boundary of the file.
 */
struct bytes head_index(uint64_t at, const uint64_t *sizes, unsigned int cpus, const char *clock,
			const struct page_format *layout)
{
	struct bytes bytes = {};
	FILE *out = open_bytes(&bytes);
	uint64_t start;

	put_number(out, 4, cpus);
	put_string(out, "options  ");
	put_number(out, 2, OPTION_TRACECLOCK);
	put_number(out, 4, strlen(clock) + 1);
	put_string(out, clock);
	put_number(out, 2, 0);
	put_string(out, "flyrecord");

	start = at + ftell(out) + 16ULL * cpus + 8 + strlen(clock);
	start = (start + layout->size - 1) / layout->size * layout->size;
	for (uint64_t cpu = 0, offset = start; cpu < cpus; offset += sizes[cpu++]) {
		put_number(out, 8, offset);
		put_number(out, 8, sizes[cpu]);
	}
	put_sized(out, 8, clock);
	while (at + ftell(out) < start)
		fputc(0, out);
	close_bytes(out);
	return bytes;
}

/*
 * Returns a page with a record for each of @notes, or nothing if there are none.
 * Unlike an option of the file, a record survives "trace-cmd report".
 */
struct bytes head_notes(const struct words *notes, uint64_t time, const struct page_format *layout)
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
