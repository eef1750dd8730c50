// SPDX-License-Identifier: GPL-2.0
/*
 * Tests of watches through pointers and from functions, and of their labels, with the DWARF
 * of the test program. The types are laid out alike on machines of 32 and of 64 bits.
 */
#include <inttypes.h>
#include <stdio.h>

#include "tests/record/watch.h"

#define WIDE	__attribute__((__aligned__(8)))

enum phase { PHASE_DEAD = -2, PHASE_NEW = 1, PHASE_BUSY = 200 };
static enum { CARGO_LIMIT = 77 } cargo_limit KEPT;

typedef void (*call_fn)(void);

struct tally {
	int32_t		value;
};

struct cargo {
	struct cargo	*next WIDE;		/* 0 */
	struct cargo	*peer WIDE;		/* 8 */
	void		*data WIDE;		/* 16 */
	int32_t		level WIDE;		/* 24 */
	enum phase	phase;			/* 28 */
	union {
		uint16_t	halves[4];	/* 32 */
		uint64_t	whole;
	};
	uint8_t		low : 3, high : 4;	/* 40 */
	bool		is_open;		/* 41 */
	char		letter;			/* 42 */
	struct tally	users;			/* 44 */
	struct tally	pair[4];		/* 48 */
	struct outcome	*elsewhere WIDE;	/* 64; tests/command.h defines it */
	struct nowhere	*nowhere WIDE;		/* 72 */
	call_fn		call WIDE;		/* 80 */
	struct __attribute__((__packed__)) {
		char		byte;
		uint16_t	odd;		/* 89 */
	} packed WIDE;
};

static struct cargo *cargo KEPT, *cargoes[4] KEPT, one_cargo KEPT;
static int32_t *levels KEPT;
static void *opaque KEPT;

static inline __attribute__((__always_inline__)) int cargo_inlined(struct cargo *it)
{
	return it->peer->level++;
}

static KEPT struct cargo *cargo_make(int level, struct cargo *parent, void *data)
{
	parent->level = level + cargo_inlined(parent);
	return data;
}

static KEPT void cargo_by_value(struct cargo copy, struct cargo *it)
{
	*it = copy;
}

static void cargo_cloned(struct cargo *it) __asm__("cargo_cloned.isra.0");

static KEPT void cargo_cloned(struct cargo *it)
{
	it->level++;
}

/* Where the expected request has no mode, it is the default one. */
static void assert_requests(const char * const cases[][2], size_t count)
{
	for (size_t i = 0; i < count; i++) {
		char *expected __free(free) = NULL;
		const bool has_mode = strstr(cases[i][1], ":-w-");

		expected = format(has_mode ? "%s\n" : "%s:-w-\n", cases[i][1]);
		assert_text(request(cases[i][0]), expected);
	}
}

TEST(a_pointer_is_followed_by_its_offsets)
{
	static const char * const cases[][2] = {
		{ "cargo->level", "cargo->24/4" },
		{ "(*cargo).level", "cargo->24/4" },
		{ "cargo->peer->next->halves[3]", "cargo->8->0->38/2" },
		{ "cargo->next->next->next->level", "cargo->0->0->0->24/4" },
		{ "one_cargo.peer->users.value", "one_cargo+8->44/4" },
		{ "cargoes[0]->high", "cargoes->40/1&0x78" },
		{ "one_cargo.pair->value", "one_cargo+48/4" },
		{ "*levels", "levels->0/4" },
		{ "levels[3]", "levels->12/4" },
		{ "cargo[2].level", "cargo->216/4" },
		{ "cargo->elsewhere->status", "cargo->64->0/4" },
		{ "my-drv:cargo@1->level", "my_drv:cargo@1->24/4" },
		{ "one_cargo@12.level", "one_cargo@12+24/4" },
	};

	assert_requests(cases, ARRAY_SIZE(cases));
	assert_text(request("cargo->packed.odd"), "cargo->89/1:-w-\ncargo->90/1:-w-\n");
}

TEST(an_object_comes_from_an_argument_or_a_result)
{
	static const char * const cases[][2] = {
		{ "cargo_make(result)->level", "cargo_make(result)+24/4" },
		{ "cargo_make(arg2)->pair[1].value", "cargo_make(arg2)+52/4" },
		{ "cargo_make(arg2)->low", "cargo_make(arg2)+40/1&0x7" },
		{ "cargo_make(arg2)->peer->level", "cargo_make(arg2)+8->24/4" },
		{ "cargo_make(arg2)->next->level", "cargo_make(arg2)+0->24/4" },
		{ "cargo_make(result)[1].whole", "cargo_make(result)+128/8" },
	};

	assert_requests(cases, ARRAY_SIZE(cases));
}

TEST(a_cast_gives_the_type_that_is_lacking)
{
	static const char * const cases[][2] = {
		{ "(struct cargo *)opaque->level", "opaque->24/4" },
		{ "((const struct  cargo*) opaque)->level", "opaque->24/4" },
		{ "drv:(struct cargo *)opaque->level", "drv:opaque->24/4" },
		{ "(struct cargo *)drv:opaque->level", "drv:opaque->24/4" },
		{ "(*(struct cargo **)opaque)->level", "opaque->0->24/4" },
		{ "*(unsigned short *)opaque", "opaque->0/2" },
		{ "(uint16_t *)opaque[3]", "opaque->6/2" },
		{ "(div_t *)cargo_make(arg3)->rem", "cargo_make(arg3)+4/4" },
		{ "(struct cargo *)one_cargo.data->level", "one_cargo+16->24/4" },
		{ "((struct cargo *)cargo->data)->phase", "cargo->16->28/4" },
		{ "(struct cargo)not_in_dwarf.level", "not_in_dwarf+24/4" },
		{ "(struct cargo)not_in_dwarf[1].level", "not_in_dwarf+120/4" },
		{ "(long long unsigned)not_in_dwarf", "not_in_dwarf/8" },
		{ "(struct cargo *)cargo_cloned.isra.0(arg1)->low",
		  "cargo_cloned.isra.0(arg1)+40/1&0x7" },
	};

	assert_requests(cases, ARRAY_SIZE(cases));
}

TEST(members_and_constants_in_options_become_numbers)
{
	static const char * const cases[][2] = {
		{ "cargo->phase if == PHASE_BUSY stop", "cargo->28/4:-w- if == 200 stop" },
		{ "cargo->phase if!=PHASE_DEAD", "cargo->28/4:-w- if!=-2" },
		{ "cargo->24/4 if > CARGO_LIMIT", "cargo->24/4:-w- if > 77" },
		{ "cargo_make(result)->level when ->phase == PHASE_NEW nth 2",
		  "cargo_make(result)+24/4:-w- when +28/4 == 1 nth 2" },
		{ "cargo_make(arg2)+4 when ->halves[1]>3", "cargo_make(arg2)+4:-w- when +34/2 >3" },
		{ "(struct cargo *)cargo_make(arg3)->level when ->users < -1",
		  "cargo_make(arg3)+24/4:-w- when +44/4 < -1" },
		{ "cargo_make(arg2)->level when arg1 == CARGO_LIMIT",
		  "cargo_make(arg2)+24/4:-w- when arg1/4 == 77" },
	};

	assert_requests(cases, ARRAY_SIZE(cases));
}

TEST(a_refusal_of_an_object_names_its_cause)
{
	static const char * const cases[][2] = {
		{ "opaque->a", "void; name the type, as in '((struct TYPE *)opaque)->MEMBER'" },
		{ "cargo_make(arg3)->a", "cargo_make(arg3) points to void" },
		{ "cargo->nowhere->a", "needs struct nowhere, which is declared but not defined" },
		{ "*cargo->call", "cargo->call points to a function" },
		{ "cargo->next->next->next->next->level", "is one pointer too many" },
		{ "cargo_make(arg2)->next->next->next->next->level", "is one pointer too many" },
		{ "cargo->", "the name of a member must follow '->'" },
		{ "cargo@x->level", "the number of a CPU must follow '@'" },
		{ "(*cargo.level", "')' is missing" },
		{ "cargo->level)", "')' has no '('" },
		{ "cargo_make(arg7)->level", "by (arg1) to (arg6)" },
		{ "cargo_make(arg4)->level", "cargo_make has 3 arguments, so there is no arg4" },
		{ "cargo_make(arg1)->level", "cargo_make(arg1) is not a pointer" },
		{ "cargo_make(arg2).level", "cargo_make(arg2) is a pointer; write ->level" },
		{ "(struct cargo *)cargo_make(arg3)", "is not in memory" },
		{ "(struct cargo)cargo_make(arg3).level", "must be cast to a pointer" },
		{ "(struct cargo *)one_cargo->level", "leave out the '*'" },
		{ "(struct no_such)opaque.a", "there is no type struct no_such in /proc/self/exe" },
		{ "cargo_by_value(result)->level", "cargo_by_value returns nothing" },
		{ "cargo_by_value(arg1).level", "is passed by value" },
		{ "cargo_by_value(arg2)->level", "arg1 of cargo_by_value does not take one" },
		{ "cargo_inlined(arg1)->level", "cargo_inlined is always inlined" },
		{ "cargo_cloned(arg1)->level", "has turned cargo_cloned into cargo_cloned.isra.0" },
		{ "cargo_cloned.isra.0(arg1)->level", "is a copy that the compiler made" },
		{ "cargo_not(arg1)->level", "there is no function cargo_not in /proc/self/exe" },
		{ "cargo->level if == NO_SUCH", "there is no enum constant NO_SUCH" },
		{ "cargo_make(arg2)->level when arg5 > 1", "so there is no arg5" },
		{ "cargo->level when ->level > 1", "'when' needs a watch on FUNC(argN)" },
		{ "cargo_make(arg2)->level when ->z > 1", "cargo_make(arg2) has no member z" },
		{ "cargo_make(arg2)->level when ->next->level > 1", "cannot follow a pointer" },
		{ "cargo_make(arg2)->level when ->pair > 1", "tests 1, 2, 4 or 8 bytes" },
		{ "cargo_make(arg2)->level when ->high > 1", "'when +40/1 & 0x78' passes" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_refused(request(cases[i][0]), cases[i][1]);
}

/* Returns the labels of the first request for @text, which the kernel calls @name. */
static char *labels_of(const char *text, const char *name)
{
	static const char * const kinds[] = {
		"unknown", "signed", "unsigned", "bool", "char", "pointer", "enum",
	};
	const char *path = "/proc/self/exe";
	struct watch watch __free(watch) = {};
	struct labels labels = {};
	char *result;
	size_t size;
	FILE *out = open_memstream(&result, &size);

	assert_null(watch_translate(text, &(struct debug_search){ .files = { &path, 1 } }, true,
				    &watch));
	watch_label(watch.parts, name, &labels);
	for (const struct label *label = labels.first; label; label = label->next) {
		fprintf(out, "%s is %s, %s", label->name, label->expression, kinds[label->kind]);
		for (size_t i = 0; i < label->constant_count; i++)
			fprintf(out, " %s=%" PRId64, label->constants[i].name,
				label->constants[i].value);
		fputc(';', out);
	}
	labels_free(&labels);
	fclose(out);
	return result;
}

TEST(a_label_has_the_c_name_and_the_kind_of_value)
{
	static const char * const cases[][2] = {
		{ "cargo->level if < 0", "x is cargo->level, signed;" },
		{ "cargo->users", "x is cargo->users, signed;" },
		{ "cargo->high", "x is cargo->high, unsigned;" },
		{ "cargo->is_open", "x is cargo->is_open, bool;" },
		{ "cargo->letter", "x is cargo->letter, char;" },
		{ "(void *)cargo", "x is (void *)cargo, pointer;" },
		{ "cargo->phase",
		  "x is cargo->phase, enum PHASE_DEAD=-2 PHASE_NEW=1 PHASE_BUSY=200;" },
		{ "cargo->packed.odd", "x is cargo->packed.odd+0, unknown;" },
		{ "cargo->24/4", "" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_text(labels_of(cases[i][0], "x"), cases[i][1]);
}

struct two_words {
	unsigned long	first[1];
	long		second;
};

static struct two_words *two_words KEPT;

static void assert_piece_names(const char *first, const char *before_offset, size_t offset)
{
	char *expected __free(free) = NULL;

	expected = format("%s is (*two_words).first[0], unsigned;%s%zu is %s, signed;", first,
			  before_offset, offset + sizeof(long), "(*two_words).second");
	assert_text(labels_of("*two_words", first), expected);
}

TEST(each_piece_of_a_range_has_the_label_of_its_member)
{
	char *longest __free(free) = format("m:%061d", 0);
	char *shortened __free(free) = format("m:%059d+", 0);

	assert_piece_names("m:v", "m:v+", 0);
	assert_piece_names("m:v@1+16", "m:v@1+", 16);
	assert_piece_names("m:f(result)", "m:f(result)+", 0);
	assert_piece_names("m:p+8->0->96", "m:p+8->0->", 96);
	assert_piece_names(longest, shortened, 0);
}
