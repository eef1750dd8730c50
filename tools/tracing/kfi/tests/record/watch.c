// SPDX-License-Identifier: GPL-2.0
/*
 * Tests of translating C expressions into watches. They read the DWARF of the
 * test program itself, and compare the result with the compiler's own offsets
 * and sizes.
 */
#include "record/backends/internal.h"
#include "tests/command.h"
#include "tests/record/watch.h"

struct coord {
	short	x, y;
};

static struct example {
	char			tag;
	long			counter;
	union {
		int		whole;
		struct {
			char	low, high;
		};
	};
	const struct coord	corner;
	const div_t		division;	/* a typedef of a struct */
	struct coord		path[5];
	int			cube[2][3][4];
	va_list			lists[2];	/* on x86-64, of an array */
	struct example		*next;
	enum { OFF, ON }	state;
	char			tail[];
} watched KEPT, watched_list[4] KEPT;

static struct {
	uint32_t	first : 3, second : 7, : 6, third : 16;
	uint32_t	fourth : 1, fifth : 16;
	uint64_t	sixth : 40;
} watched_bits KEPT;

static struct __attribute__((__packed__)) {
	char		byte;
	uint32_t	odd;
	char		pad[7];
	uint64_t	across;
	char		text[14];
	char		more[5];
	uint32_t	split : 12;
} watched_packed KEPT;

/* recorder.c defines a variable of the same name, which makes the name ambiguous. */
static int watched_twice KEPT;

/* @text names the @size bytes at @part, in the variable at @start. */
static void assert_place(const char *text, const void *start, const void *part, size_t size)
{
	char *expected __free(free) = NULL;

	expected = format("%.*s+%td/%zu:-w-\n", (int)strcspn(text, ".["), text,
			  (const char *)part - (const char *)start, size);
	assert_text(request(text), expected);
}

#define assert_found(variable, ...) \
	assert_place(#__VA_ARGS__, &(variable), &(__VA_ARGS__), sizeof(__VA_ARGS__))

TEST(a_member_is_where_the_compiler_put_it)
{
	assert_found(watched, watched.counter);
	assert_found(watched, watched.whole);
	assert_found(watched, watched.high);
	assert_found(watched, watched.corner);
	assert_found(watched, watched.corner.y);
	assert_found(watched, watched.division.rem);
	assert_place("watched.next", &watched, &watched.next, sizeof(void *));
	assert_found(watched, watched.state);
	assert_text(request("watched.tag"), "watched/1:-w-\n");
}

TEST(an_element_is_where_the_compiler_put_it)
{
	assert_found(watched, watched.path[4].y);
	assert_found(watched, watched.cube[1][2][3]);
	assert_found(watched, watched.cube[1][0x1]);
	assert_found(watched, watched.lists[1]);
	assert_found(watched_list, watched_list[3].path[1].x);
	assert_place("watched.tail[9]", watched_list, watched_list[0].tail + 9, 1);
}

TEST(a_bit_field_is_a_mask_in_the_smallest_aligned_value)
{
	assert_text(request("watched_bits.first"), "watched_bits/1&0x7:-w-\n");
	assert_text(request("watched_bits.second"), "watched_bits/2&0x3f8:-w-\n");
	assert_text(request("watched_bits.third"), "watched_bits+2/2:-w-\n");
	assert_text(request("watched_bits.fourth"), "watched_bits+4/1&0x1:-w-\n");
	assert_text(request("watched_bits.fifth"), "watched_bits+4/4&0x1fffe:-w-\n");
	assert_text(request("watched_bits.sixth"), "watched_bits+8/8&0xffffffffff:-w-\n");
	assert_refused(request("watched_packed.split"), "a bit-field that no aligned 8 bytes hold");
}

TEST(what_is_misaligned_is_cut_into_exact_pieces)
{
	assert_text(request("watched_packed.odd:rw- stack"),
		    "watched_packed+1/1:rw- stack\nwatched_packed+2/2:rw- stack\n"
		    "watched_packed+4/1:rw- stack\n");
	assert_text(request("watched_packed.across"),
		    "watched_packed+12/4:-w-\nwatched_packed+16/4:-w-\n");
	assert_text(request("watched_packed.text"),
		    "watched_packed+20/12:-w-\nwatched_packed+32/2:-w-\n");
}

TEST(a_refusal_names_its_cause)
{
	static const char * const cases[][2] = {
		{ "watched_not", "there is no variable watched_not in /proc/self/exe" },
		{ "watched.corner.z", "watched.corner has no member z; it has: x y" },
		{ "watched.z", "it has: tag counter whole low high corner division path" },
		{ "watched.tag.z", "watched.tag is not a struct or a union" },
		{ "watched.path.x", "watched.path is not a struct or a union" },
		{ "watched.counter[0]", "watched.counter is not an array" },
		{ "watched.path[5]", "index 5 is out of range: watched.path has 5 elements" },
		{ "watched.cube[1][3]", "watched.cube[1] has 3 elements" },
		{ "watched.tail[0x7fffffffffffffff]", "is out of range for watched.tail" },
		{ "watched.tail", "watched.tail has no known size" },
		{ "watched_list", "more than any CPU can watch" },
		{ "watched.next.tag", "watched.next is a pointer; write ->tag" },
		{ "watched->tag", "watched is not a pointer; write '.'" },
		{ "*watched.tag", "watched.tag is not a pointer" },
		{ "watched.path[-1]", "an index is a number" },
		{ "watched.path[1", "an index is a number" },
		{ "watched.", "the name of a member must follow" },
		{ "watched.tag+1", "only .MEMBER, ->MEMBER and [INDEX]" },
		{ "&watched", "must begin with the name of a variable" },
		{ "watched_twice", "watched_twice is ambiguous" },
		{ "watched_twice", "tests/record/recorder.c" },
		{ "watched_twice", "tests/record/watch.c" },
		{ "watched.tag *:---", "is not one watch" },
		{ " ", "is not one watch" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_refused(request(cases[i][0]), cases[i][1]);
	assert_refused(request_from("/no/such", "a.b", true), "cannot read /no/such");
	assert_refused(request_from("/proc/version", "a.b", true), "is not a vmlinux or a module");
}

TEST(the_kernels_own_syntax_needs_no_dwarf)
{
	static const char * const cases[][2] = {
		{ "pid_max", "pid_max:-w-\n" },
		{ " pid_max stack if > 3", "pid_max:-w- stack if > 3\n" },
		{ "pid_max:rw- count", "pid_max:rw- count\n" },
		{ "pid_max:w", "pid_max:w\n" },
		{ "drv:rx", "drv:rx:-w-\n" },
		{ "drv:dev+12/4:r--", "drv:dev+12/4:r--\n" },
		{ "count.0", "count.0:-w-\n" },
		{ "0xffff1000/8", "0xffff1000/8:-w-\n" },
		{ "f(arg1)+8/4", "f(arg1)+8/4:-w-\n" },
		{ "drv:f.isra.0(result)+8->0x10:rw-", "drv:f.isra.0(result)+8->0x10:rw-\n" },
		{ "ptr->8/4&0x30 if < -1", "ptr->8/4&0x30:-w- if < -1\n" },
		{ "v@1+4/4 nostack", "v@1+4/4:-w-\n" },
		{ "f(result) until drv:g(arg2) freed", "f(result):-w- until drv:g(arg2) freed\n" },
		{ "f(arg1) when arg2>3 nth 2", "f(arg1):-w- when arg2>3 nth 2\n" },
		{ "f(arg1) when +4/2 & 0x10", "f(arg1):-w- when +4/2 & 0x10\n" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_text(request_from("/no/such", cases[i][0], false), cases[i][1]);
	assert_text(request("watched+8/8"), "watched+8/8:-w-\n");
	assert_text(request("my-drv:watched.tag:---"), "my_drv:watched/1:---\n");
}

TEST(only_the_rows_of_watches_are_counts)
{
	char table[] = "  Access Type  Symbol  Counter  Reads  Writes  Skipped  Lost  State\n"
		       "  -----------  ------  -------  -----  ------  -------  ----  -----\n"
		       "  W            drv:a+4       7      -       7        1     2  disarmed: why\n"
		       "                 alloc_pid   6      6       0\n"
		       "  W            b   1   -   1   0   0  armed; blind for 3 ms\n";
	struct watch_count watch;
	char *rest = table;

	assert_true(watch_count_next(&rest, &watch));
	assert_text(format("%s %d %d %s", watch.name, (int)watch.hits, (int)watch.lost,
			   watch.state), "drv:a+4 7 2 disarmed: why");
	assert_null(watch.blind);
	assert_true(watch_count_next(&rest, &watch));
	assert_text(format("%s|%s", watch.state, watch.blind), "armed|blind for 3 ms");
	assert_false(watch_count_next(&rest, &watch));
}

TEST(the_summary_has_the_objects_and_the_unseen_changes)
{
	char table[] = "  W    f(result)+8   7   -   7   0   0  armed\n"
		       "         objects: watched=3 busy=0 skipped=0 refused=4 missed=0\n"
		       "         unseen: 2\n"
		       "           writer    7   -   7\n"
		       "  W    counts        1   -   1   0   0  armed\n"
		       "         unseen: 1\n"
		       "  W    plain         0   -   0   0   0  armed\n";
	static const char * const expected[] = {
		"x had 7 hits and 2 unseen changes; objects: 3 watched, 0 busy, 4 refused",
		"x had 1 hit and 1 unseen change",
		"x had 0 hits",
	};
	struct watch_count watch;
	char *rest = table;

	for (size_t i = 0; i < ARRAY_SIZE(expected); i++) {
		assert_true(watch_count_next(&rest, &watch));
		assert_text(watch_count_text(&watch, "x"), expected[i]);
	}
	assert_false(watch_count_next(&rest, &watch));
}

static char *name_of_change(const char *before, const char *after)
{
	char table[] = "  W    drv:a+4     0   -   0   0   0  idle\n"
		       "  W    drv:p->8    0   -   0   0   0  idle\n"
		       "         objects: watched=0 busy=0 skipped=0 refused=0 missed=0\n";

	return watch_name_of_change(before, after, table);
}

TEST(a_request_has_the_name_of_the_row_that_it_changed)
{
	const char *both = "drv:a+4/4:-w-\ndrv:p->8/4:-w-\n";

	assert_text(name_of_change("drv:a+4/4:-w-\n", both), "drv:p->8");
	assert_text(name_of_change("drv:a+4/4:-w- stack\ndrv:p->8/4:-w-\n", both), "drv:a+4");
	assert_text(name_of_change(both, both), NULL);
}

static char *recorded(const char *text, bool needs_all)
{
	struct watch watch __free(watch) = {};

	assert_null(watch_translate(text, &(struct debug_search){}, false, &watch));
	watch_add_defaults(&watch, needs_all);
	return watch_lines(&watch);
}

TEST(a_recording_adds_the_stack_and_all_tasks)
{
	assert_text(recorded("v if > 3", false), "v:-w- stack if > 3\n");
	assert_text(recorded("v limit 2", true), "v:-w- stack all limit 2\n");
	assert_text(recorded("v all STACK", true), "v:-w- all STACK\n");
	assert_text(recorded("v nostack stop", true), "v:-w- all stop\n");
	assert_text(recorded("v count", true), "v:-w- count\n");
	assert_text(recorded("v:---", true), "v:---\n");
	assert_text(recorded("f(arg1) until count_free(arg1)", false),
		    "f(arg1):-w- stack until count_free(arg1)\n");
	assert_refused(request("watched.tag stack nostack"), "contradict each other");
}

static short watched_count KEPT;

TEST(a_recording_takes_the_type_of_a_plain_name_if_it_is_at_hand)
{
	const char *path = "/proc/self/exe";
	const struct debug_search search = { .files = { &path, 1 }, .for_here = true };
	struct watch watch __free(watch) = {};

	assert_null(watch_translate("watched_count", &search, false, &watch));
	assert_text(watch_lines(&watch), "watched_count/2:-w-\n");
	assert_int_equal(watch.parts[0].pieces[0].kind, VALUE_SIGNED);

	assert_text(request_in(&search, "watched", false), "watched:-w-\n");
	assert_text(request_in(&search, "has_no_type", false), "has_no_type:-w-\n");
}

TEST(a_negative_value_is_not_an_option_of_kfi_watch)
{
	assert_int_equal(run(watch, "watched.tag", "if", "<", "-1", "-k", "/proc/self/exe"), 0);
	assert_output("watched/1:-w- if < -1\n");
}
