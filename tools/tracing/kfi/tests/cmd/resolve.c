// SPDX-License-Identifier: GPL-2.0
/* kfi resolve, on maps and logs that are made up */
#include <inttypes.h>
#include <stdio.h>

#include "cmd/resolve/resolver.h"
#include "tests/command.h"

#define BASE		UINT64_C(0xffffffff81000000)
#define FUNCTIONS	20000
#define PREFIX		"              sh-71      [000] .....    12.345678: "

static const char old_map[] =
	"c0100000 T _stext\nc0100000 T start_kernel\nc0100400 t twin\nc0100800 W weak\n"
	"c0100800 T setup_arch\nc0100c00 t twin\nc0101000 T _etext\nc0102000 D jiffies\n";

static const char old_log[] =
	"Logging started at 10 usec by entry to function 0xc0100000\n"
	"       1    no exit       0   0xc0100000   0xc0100404\n"
	"      14         86    0.1i   0xc0100800   0xc0100035\n"
	"     200          5       0   0xc0100400   0xc0102000\n"
	"     300          5       0   0xc0100c00   0xc0100800   0xc0100000\n";

static const char old_names[] =
	"Logging started at 10 usec by entry to function start_kernel\n"
	"       1    no exit       0                start_kernel   twin+0x4\n"
	"      14         86    0.1i                  setup_arch   start_kernel+0x35\n"
	"     200          5       0              twin<c0100400>   0xc0102000\n"
	"     300          5       0              twin<c0100c00>   setup_arch   0xc0100000\n";

static int resolve(const char *map, const char *log, const char *options)
{
	char *words __free(free) = format("-m %s %s", file_of(map), options);

	return run_words(resolve_main, words, log);
}

TEST(resolve_names_an_old_log_and_counts_what_is_left)
{
	assert_outcome(resolve(old_map, old_log, ""), 0, old_names,
		       "1 of 7 addresses stay unresolved, such as 0xc0102000");
}

TEST(resolve_takes_the_originals_order_of_operands)
{
	const char *log = file_of(old_log);

	assert_outcome(run_words(resolve_main, log, old_map), 0, old_names, "unresolved");
}

TEST(resolve_takes_files_as_windows_saves_them)
{
	char *map __free(free) = as_on_windows(old_map), *log __free(free) = as_on_windows(old_log);

	assert_outcome(resolve(map, log, ""), 0, old_names, "1 of 7");
}

TEST(resolve_names_where_a_task_was_woken)
{
#define WOKEN(where)								\
	"x-1 [000] ..... 1.000000: kfi_wait: since=1 func=0x0 where=" where	\
	" device=- waker_comm= func=0xc0100800\n"

	assert_outcome(resolve(old_map, WOKEN("0xc0100804<0xc0100035<0x0"), ""), 0,
		       WOKEN("setup_arch+0x4<start_kernel+0x35<0x0"), "");
}

TEST(resolve_leaves_arguments_paths_and_marks_alone)
{
	static const char kept[] =
		PREFIX "kptrace_mark: func=0xc0100800\n"
		PREFIX "tracing_mark_write: x ip=0xc0100800\n"
		PREFIX "kptrace_syscall: sys_open args={0xc0100800} nr=2 path=a func=0xc0100800\n"
		"      0xc0100800-9       [000] .....    12.345678: kptrace_irq: x irq=1\n";
	char *log __free(free) = format("%s%s", kept,
		PREFIX "   1.000    1.000  0 |  0xc0100800 <-0xc0100010 (unfinished)\n"
		PREFIX "call: func=0xc0100800 call_site=0xc0100010 duration=1 flags=0x0\n"
		PREFIX "pid_max  W  0xc0100804 old=1 new=2 (0x1 -> 0x2)\n"
		PREFIX "<stack trace>\n => 0xc0100810\n"
		"71 0 12345678000 c0100800 c0100010 1 2 2 0 0\n");
	char *names __free(free) = format("%s%s", kept,
		PREFIX "   1.000    1.000  0 |  setup_arch <-start_kernel+0x10 (unfinished)\n"
		PREFIX "call: func=setup_arch call_site=start_kernel+0x10 duration=1 flags=0x0\n"
		PREFIX "pid_max  W  setup_arch+0x4 old=1 new=2 (0x1 -> 0x2)\n"
		PREFIX "<stack trace>\n => setup_arch+0x10\n"
		"71 0 12345678000 setup_arch start_kernel+0x10 1 2 2 0 0\n");

	assert_outcome(resolve(old_map, log, ""), 0, names, NULL);
}

TEST(resolve_takes_the_offset_from_a_panic_or_from_the_user)
{
	static const char log[] = PREFIX "pid_max  W  0xc0300804 old=1 new=2\n";
	static const char names[] = PREFIX "pid_max  W  setup_arch+0x4 old=1 new=2\n";
	static const char panic[] = "Kernel Offset: 0x200000 from 0xc0000000\n";
	char *dump = format("%s%s", log, panic), *named_dump = format("%s%s", names, panic);

	assert_outcome(resolve(old_map, log, ""), 1, "", "give --offset");
	assert_outcome(resolve(old_map, log, "--offset 0x200000"), 0, names, NULL);
	assert_outcome(resolve(old_map, dump, ""), 0, named_dump, "offset is 0x200000");
	assert_outcome(resolve(old_map, log, "--offset 12z"), 2, "", "hexadecimal");
	free(dump);
	free(named_dump);
}

TEST(resolve_names_the_callers_of_function_graph_and_leaves_its_values)
{
	assert_outcome(resolve(old_map,
			       " 0)            |  0xc0100000(to=0xc0100800) { /* <-0xc0100404 */\n"
			       " 0)  1.000 us  |    0xc0100800(); /* <-0xc0100035 ret=0xc0100000 */\n"
			       " 0)  3.000 us  |  } /* 0xc0100000 ret=0xc0100800 */\n", ""), 0,
		       " 0)            |  start_kernel(to=0xc0100800) { /* <-twin+0x4 */\n"
		       " 0)  1.000 us  |    setup_arch(); /* <-start_kernel+0x35 ret=0xc0100000 */\n"
		       " 0)  3.000 us  |  } /* start_kernel ret=0xc0100800 */\n", NULL);
}

TEST(resolve_names_the_fault_of_a_map)
{
	assert_outcome(resolve("", old_log, ""), 1, "", "is empty");
	assert_outcome(resolve(old_log, old_log, ""), 1, "", "is not a System.map");
	assert_outcome(resolve("00000000 T a\n00000000 t b\t[m]\n", old_log, ""), 1, "",
		       "only zeros");
	assert_outcome(resolve("\177ELF", old_log, ""), 1, "", "damaged ELF");
	assert_outcome(resolve("c0100000 T a\nc0100100 T b\nc0200000 T _etext\n", old_log, ""), 1,
		       "", "another build");
}

TEST(resolve_does_not_use_the_modules_of_another_boot)
{
	static const char map[] =
		"ffffffff81000000 T f\nffffffff81000100 T _etext\nffffffffc0001000 t g\t[m]\n";

	assert_outcome(resolve(map, "1 2 3 0xffffffffc0001004 0xffffffff81000010\n", ""), 0,
		       "1 2 3                           g f+0x10\n", NULL);
	assert_outcome(resolve(map, "1 2 3 0xffffffffc0001040 0xffffffff81000010\n", ""), 0,
		       "1 2 3 0xffffffffc0001040 f+0x10\n", "1 of 2 addresses");
}

static void make_kernel(struct symtab *symtab, unsigned int seed)
{
	uint64_t address = BASE;

	symtab->path = "map";
	for (int i = 0; i < FUNCTIONS; i++, address += 16UL * (2 + rand_r(&seed) % 40)) {
		char name[16];

		snprintf(name, sizeof(name), "f%d", i);
		symtab_add(symtab, address, 'T', name, NULL);
	}
	symtab_add(symtab, address, 'T', "_etext", NULL);
	symtab_finish(symtab);
}

/*
 * Give @resolver @count functions of @traced, moved by @offset. Returns
 * resolver_place()'s error.
 */
static char *place(struct resolver *resolver, const struct symtab *traced, uint64_t offset,
		   int count, unsigned int *seed)
{
	map_free(&resolver->sites, free);
	while (count--)
		resolver_note(resolver, traced->kernel.list[rand_r(seed) % FUNCTIONS].address +
			      offset + 4, true);
	return resolver_place(resolver);
}

TEST(resolve_finds_any_offset_and_refuses_another_build)
{
	struct resolver resolver = {};
	struct symtab other = {};
	unsigned int seed = 1;

	make_kernel(&resolver.symtab, 2);
	make_kernel(&other, 3);
	for (int i = 0; i < 30; i++) {
		uint64_t offset = (uint64_t)(rand_r(&seed) % 480 - 100) << (i % 3 ? 21 : 16);
		char *error;

		assert_text(place(&resolver, &resolver.symtab, offset, 10 + i * i, &seed), NULL);
		assert_int_equal(resolver.offset, offset);
		error = place(&resolver, &other, offset, 10 + i * i, &seed);
		assert_non_null(strstr(error ?: "", "another build"));
		free(error);
	}
	resolver_free(&resolver);
	symtab_free(&other);
}

TEST(resolve_does_not_choose_between_two_offsets)
{
	static const char map[] = "ffffffff81000100 T a\nffffffff81200100 T b\n";
	static const char call[] = PREFIX "kptrace_call: b func=0xffffffff90000100\n";

	assert_outcome(resolve(map, "1 2 3 0xffffffff90000100 0x0\n", ""), 1, "", "too few");
	assert_outcome(resolve(map, call, ""), 0, PREFIX "kptrace_call: b func=b\n", "0xee00000");
}
