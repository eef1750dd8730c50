// SPDX-License-Identifier: GPL-2.0
/* Finding functions in ELF files and in a running process */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "symbols/symbols.h"
#include "tests/unit.h"

TEST(maps_give_each_file_of_code_once)
{
	char text[] = "00400000-00401000 r--p 00000000 fe:01 11     /bin/a\n"
		      "00401000-00402000 r-xp 00001000 fe:01 11     /bin/a\n"
		      "00403000-00404000 r-xp 00003000 fe:01 11     /bin/a\n"
		      "00500000-00501000 rwxp 00000000 00:00 0\x20\n"
		      "00600000-00601000 rw-p 00000000 fe:01 12     /data\n"
		      "nonsense\n00700000-00701000 r-x\n"
		      "ffff7f000000-ffff7f001000 r-xp 00000000 103:02 11 /a b.so (deleted)\n"
		      "ffff7f002000-ffff7f003000 r-xp 00000000 00:00 0   [vdso]\n";
	struct mapping *list __free(free) = NULL;

	assert_int_equal(maps_parse(text, &list), 2);
	assert_string_equal(list[0].path, "/bin/a");
	assert_int_equal(list[0].start, 0x401000);
	assert_string_equal(list[1].path, "/a b.so (deleted)");
	assert_int_equal(list[1].end, 0xffff7f001000);
	assert_int_equal(list[1].device, makedev(0x103, 2));
	assert_int_equal(list[1].inode, 11);
}

TEST(a_name_means_its_versions_and_clones)
{
	static const struct {
		const char *name, *version, *wanted;
		bool matches;
	} cases[] = {
		{ "f", NULL, "f", true },
		{ "f", "V1", "f", true },
		{ "f", "V1", "f@V1", true },
		{ "f", "V1", "f@@V1", true },
		{ "f.isra.0", NULL, "f", true },
		{ "f.part.1", NULL, "f.part.1", true },
		{ "f.constprop.0.isra.0", NULL, "f", true },
		{ "f", "V1", "f@V2", false },
		{ "f", NULL, "f@V1", false },
		{ "f", "V1", "f@", false },
		{ "fg", NULL, "f", false },
		{ "f", NULL, "fg", false },
		{ "f.cold", NULL, "f", false },
		{ "f.part.0.cold", NULL, "f", false },
		{ "f.0", NULL, "f", false },
		{ "", NULL, "", false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct symbol symbol = { .name = cases[i].name, .version = cases[i].version };

		assert_int_equal(symbol_matches(&symbol, cases[i].wanted), cases[i].matches);
	}
}

static char *find_here(char *name, struct functions *found)
{
	functions_free(found);
	return process_find_functions(getpid(), &name, 1, found);
}

static void assert_code_is(const struct function *function, const void *address)
{
	int fd = open(function->path, O_RDONLY);
	char code[16];

	assert_int_equal(pread(fd, code, sizeof(code), function->offset), sizeof(code));
	assert_memory_equal(code, address, sizeof(code));
	close(fd);
}

TEST(an_offset_leads_to_the_code_that_runs)
{
	struct functions found = {};

	assert_text(find_here("maps_parse", &found), NULL);
	assert_int_equal(found.count, 1);
	assert_code_is(&found.list[0], maps_parse);

	assert_text(find_here("_cmocka_run_group_tests", &found), NULL);
	assert_int_equal(found.count, 1);
	assert_non_null(strstr(found.list[0].path, "libcmocka"));
	assert_code_is(&found.list[0], _cmocka_run_group_tests);
	functions_free(&found);
}

TEST(what_is_no_function_is_refused)
{
	char *unknown __free(free) = format("no symbol no_such in process %d; ", getpid());
	struct functions found = {};
	char *error;

	error = find_here("environ", &found);
	assert_non_null(strstr(error, " is data, not a function"));
	free(error);

	error = find_here("no_such", &found);
	assert_memory_equal(error, unknown, strlen(unknown));
	free(error);
	assert_int_equal(found.count, 0);
}

static void count_symbol(const struct symbol *symbol, void *count)
{
	*(size_t *)count += symbol_matches(symbol, "_cmocka_run_group_tests");
}

static size_t count_in(const char *bytes, size_t size)
{
	int fd = memfd_create("elf", 0);
	size_t count = 0;

	assert_true(write_fd(fd, bytes, size));
	object_each_symbol(fd, count_symbol, &count);
	close(fd);
	return count;
}

/* The sanitizers catch any bad read. */
TEST(a_damaged_library_is_read_safely)
{
	char *bytes __free(free) = NULL;
	struct functions found = {};
	unsigned int seed = 1;
	size_t size;

	assert_text(find_here("_cmocka_run_group_tests", &found), NULL);
	bytes = must_have(read_file(found.list[0].path, SIZE_MAX, &size));
	functions_free(&found);

	assert_in_range(count_in(bytes, size), 1, 2);
	assert_int_equal(count_in(bytes, 0), 0);
	assert_int_equal(count_in(bytes, 100), 0);
	assert_int_equal(count_in("#!/bin/sh\n", 10), 0);

	/* The tables are in the first pages, and the section headers in the last. */
	for (int round = 0; round < 300; round++) {
		char *copy __free(free) = memcpy(must_have(malloc(size)), bytes, size);

		for (int i = 0; i < 20; i++) {
			copy[rand_r(&seed) % 8192] = (char)rand_r(&seed);
			copy[size - 1 - rand_r(&seed) % 2048] = (char)rand_r(&seed);
		}
		assert_in_range(count_in(copy, size), 0, 2);
	}
}
