// SPDX-License-Identifier: GPL-2.0
/* Tests of editing pages, joining the parts of a trace, and trimming its symbols */
#include <fcntl.h>
#include <unistd.h>

#include "parts/parts.h"
#include "record/save/internal.h"
#include "tests/unit.h"

#define PAGE	4096
#define PAGES	10

static void init_layout(struct page_format *layout)
{
	char text[] = "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
		      "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
		      "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
		      "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n";

	assert_true(page_format_init(layout, PAGE, text));
}

/* Make three CPUs, each with PAGES pages that hold the one record @word, and a truncated page. */
static void make_parts(struct parts *parts, uint64_t word)
{
	char *name __free(free) = format("%s/kfi-parts", getenv("TMPDIR") ?: "/tmp");
	void *page __free(free) = NULL;

	assert_true(parts_make(parts, name));
	init_layout(&parts->layout);
	page = page_alloc(&parts->layout);
	assert_true(page_add_record(&parts->layout, page, &word, sizeof(word)));

	for (; parts->cpus < 3; parts->cpus++) {
		int fd = part_create(parts, cpu_part(parts->cpus).text);

		for (int i = 0; i <= PAGES; i++) {
			*(uint64_t *)page = parts->cpus * 100 + i;
			assert_true(write_fd(fd, page, i < PAGES ? PAGE : 100));
		}
		close(fd);
	}
	assert_true(part_write(parts, PART_FORMATS, "formats", 7));
}

static void remove_parts(struct parts *parts)
{
	assert_true(parts_remove(parts));
	parts_close(parts);
}

TEST(a_join_that_was_cut_short_goes_on_to_the_same_file)
{
	char *expected __free(free) = NULL;
	char *whole __free(free) = NULL;
	const char *note = "something is missing";
	const struct words notes = { &note, 1 };
	int copy = open_scratch(), fd;
	size_t size, whole_size;
	struct parts parts;

	make_parts(&parts, 1);
	assert_int_equal(parts_records(&parts), 3 * PAGES);
	assert_true(join_copy(&parts, &notes, copy));
	lseek(copy, 0, SEEK_SET);
	expected = read_fd(copy, SIZE_MAX, &size);
	close(copy);
	assert_int_equal(size, (1 + 3 * PAGES + 1) * PAGE);
	assert_int_equal(page_time(expected + size - PAGE), 200 + PAGES - 1);

	/* Interrupt the join after the notes, the last CPU and four more pages have been moved. */
	assert_true(join_plan(&parts, &notes));
	fd = part_open(&parts, PART_WHOLE, O_WRONLY);
	write_scratch(fd, expected + size - 15UL * PAGE, 15UL * PAGE, size - 15UL * PAGE);
	close(fd);
	assert_true(part_truncate(&parts, PART_NOTES, 0));
	assert_true(part_truncate(&parts, cpu_part(2).text, 0));
	assert_true(part_truncate(&parts, cpu_part(1).text, 6UL * PAGE));

	assert_true(join_move(&parts));
	whole = part_read(&parts, PART_WHOLE, &whole_size);
	assert_int_equal(whole_size, size);
	assert_memory_equal(whole, expected, size);
	remove_parts(&parts);
}

TEST(trimmed_symbols_are_those_that_records_fall_on_and_the_next)
{
	struct parts parts;

	make_parts(&parts, UINT64_C(0xffffffff81000310));
	assert_text(trim_symbols("ffffffff81000100 T a\nffffffff81000200 T b\n"
				 "ffffffff81000400 T next\nffffffff81000300 T used\n"
				 "ffffffff81000300 t alias\nffffffff81000500 T c\n"
				 "ffffffffc0000000 t d\t[m]\n"
				 "8000000000000000 t kfi_symbols_at:1\n8000000180000000 t gone\t[n]\n",
				 &parts),
		    "ffffffff81000400 T next\nffffffff81000300 T used\nffffffff81000300 t alias\n"
		    "8000000000000000 t kfi_symbols_at:1\n8000000180000000 t gone\t[n]\n");
	remove_parts(&parts);
}

TEST(a_page_loses_the_records_that_were_read_and_counts_a_gap)
{
	void *page __free(free) = NULL;
	struct page_format layout;

	init_layout(&layout);
	page = page_alloc(&layout);
	for (uint64_t word = 1; word <= 5; word++)
		page_add_record(&layout, page, &word, sizeof(word));

	page_drop_start(&layout, page, 2 * page_used(&layout, page) / 5);
	page_mark_gap(&layout, page, 77);
	assert_int_equal(page_records(&layout, page, NULL), 3);
	kbuffer_load_subbuffer(layout.kbuffer, page);
	assert_int_equal(kbuffer_missed_events(layout.kbuffer), 77);
	assert_int_equal(*(uint64_t *)kbuffer_read_event(layout.kbuffer, NULL), 3);
	page_format_free(&layout);
}
