// SPDX-License-Identifier: GPL-2.0
/* Parsing numbers, sizes and keys, and reading whole files */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/unit.h"
#include "util/util.h"

TEST(a_number_is_plain_decimal_within_its_range)
{
	static const char * const bad[] = {
		"", "0", "65", "-1", "+1", " 1", "1 ", "1x", "0x10", "1.0", "18446744073709551617",
	};
	uint64_t value;

	assert_true(parse_number("1", 1, 64, &value));
	assert_int_equal(value, 1);
	assert_true(parse_number("064", 1, 64, &value));
	assert_int_equal(value, 64);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(parse_number(bad[i], 1, 64, &value));
}

TEST(a_size_is_kib_unless_it_has_a_unit)
{
	static const struct {
		const char *text;
		uint64_t kb;
	} sizes[] = {
		{ "8", 8 }, { "8k", 8 }, { "8KB", 8 }, { "16M", 16384 }, { "16mib", 16384 },
		{ "1G", 1048576 },
	};
	static const char * const bad[] = {
		"", "0", "0M", "M", "-4", "4B", "4T", "4 M", "4Mi", "4MBs", "1.5M",
		"17592186044416G",
	};
	uint64_t kb;

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		assert_true(parse_size_kb(sizes[i].text, &kb));
		assert_int_equal(kb, sizes[i].kb);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(parse_size_kb(bad[i], &kb));
}

TEST(a_key_is_all_that_comes_before_the_colon)
{
	const char *stats = "commit overrun: 2\noverruns: 3\noverrun: 5000000000\nempty:\nlast: 7";

	assert_int_equal(count_of(stats, "overrun"), 5000000000);
	assert_int_equal(count_of(stats, "commit overrun"), 2);
	assert_int_equal(count_of(stats, "last"), 7);
	assert_int_equal(count_of(stats, "commit"), 0);
	assert_text(value_of(stats, "empty"), "");
	assert_text(value_of("", "empty"), NULL);
}

TEST(a_key_may_repeat)
{
	const char *status = "warning: a: b\nerror: none\nwarning: c\n";

	assert_text(next_value(&status, "warning"), "a: b");
	assert_text(next_value(&status, "warning"), "c");
	assert_text(next_value(&status, "warning"), NULL);
}

TEST(a_file_is_read_whole_up_to_the_limit)
{
	static const char bytes[8192] = "\377\376s\0e\0t";
	int fd = memfd_create("test", 0);
	size_t size;
	char *data;

	assert_true(write_fd(fd, bytes, sizeof(bytes)));
	lseek(fd, 0, SEEK_SET);
	data = read_fd(fd, sizeof(bytes), &size);
	assert_int_equal(size, sizeof(bytes));
	assert_memory_equal(data, bytes, sizeof(bytes));
	free(data);

	assert_text(read_fd(fd, 0, NULL), "");
	lseek(fd, 0, SEEK_SET);
	assert_null(read_fd(fd, sizeof(bytes) - 1, NULL));
	assert_int_equal(errno, EFBIG);
	close(fd);
}
