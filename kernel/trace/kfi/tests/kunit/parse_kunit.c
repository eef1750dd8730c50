// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>
#include <linux/seq_buf.h>

#include "../../func/config/config.h"

struct session {
	struct kfi_lexer	lexer;
	struct kfi_parser	parser;
	struct kfi_excerpt	error_at;
	bool			failed_at_end;
};

/* In these tests every function exists, but for two. */
static enum kfi_error check_name(struct kfi_parser *parser, const struct kfi_name *name)
{
	if (!strcmp(name->symbol, "absent") || !strcmp(name->symbol, "watch"))
		return KFI_ERR_NO_FUNC;
	return KFI_OK;
}

KUNIT_DEFINE_ACTION_WRAPPER(free_config, kfi_config_free, struct kfi_config *);

/* Parse @text on top of a copy of @base, or of the defaults. */
static enum kfi_error parse(struct kunit *test, struct session *s, const struct kfi_config *base,
			    const char *text)
{
	struct kfi_token token;
	enum kfi_error err;

	memset(s, 0, sizeof(*s));
	s->parser.check = check_name;
	s->parser.config = base ? kfi_config_copy(base) : kfi_config_new();
	KUNIT_ASSERT_NOT_NULL(test, s->parser.config);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_config, s->parser.config), 0);

	err = kfi_lexer_feed(&s->lexer, text, strlen(text));
	kfi_lexer_end(&s->lexer);
	while (!err) {
		err = kfi_lexer_next(&s->lexer, &token);
		if (!token.text)
			break;
		err = kfi_parse_token(&s->parser, &token);
	}
	if (!err) {
		err = kfi_parse_end(&s->parser);
		s->failed_at_end = err;
	}

	kfi_lexer_excerpt(&s->lexer, &s->error_at);
	kfi_lexer_free(&s->lexer);
	return err;
}

static struct session *new_session(struct kunit *test)
{
	struct session *s = kunit_kzalloc(test, sizeof(*s), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, s);
	return s;
}

static void expect_text(struct kunit *test, const struct kfi_config *config, const char *text)
{
	DECLARE_SEQ_BUF(out, 384);

	kfi_config_print(config, &out);
	KUNIT_EXPECT_STREQ(test, seq_buf_str(&out), text);
}

#define BLOCK(lines) "begin\n" lines "end\n"

static const struct good_case {
	const char *desc;
	const char *base;
	const char *text;
	const char *canonical;
} good_cases[] = {
	{ "empty", "", "", BLOCK("") },
	{ "empty block", "", "new begin end", BLOCK("") },
	{ "end alone", "", "filter noints end", BLOCK("  filter noints\n") },
	{ "after the end", "", "begin end filter depth 2", BLOCK("  filter depth 2\n") },
	{ "dropped", "", "option dropped", BLOCK("  option dropped\n") },
	{ "the later option wins", "option dropped", "option nodropped",
	  BLOCK("  option nodropped\n") },
	{ "all, in any order and case", "",
	  "FILTER Uid 0 filter depth 3 filter under b FEND filter funclist A filter onlyints\n"
	  "filter maxtime 1.5S filter mintime 2500ns",
	  BLOCK("  filter mintime 2.5\n  filter maxtime 1500000\n  filter onlyints\n"
		"  filter funclist A fend\n  filter under b fend\n  filter depth 3\n"
		"  filter uid 0\n") },
	{ "zero is off", "", "filter maxtime 0 filter mintime 0", BLOCK("  filter mintime 0\n") },
	{ "no maxtime", "", "filter mintime 9 filter maxtime 0", BLOCK("  filter mintime 9\n") },
	{ "equal bounds", "", "filter mintime 1ns filter maxtime 0.001",
	  BLOCK("  filter mintime 0.001\n  filter maxtime 0.001\n") },
	{ "the last value wins", "", "filter depth 1 filter depth 2", BLOCK("  filter depth 2\n") },
	{ "a list over lines", "", "filter funclist b,a,\n c b \"a\" end",
	  BLOCK("  filter funclist b a c fend\n") },
	{ "kinds of name", "", "filter under my-mod:f vfs_* 0X00aBc mintime",
	  BLOCK("  filter under my_mod:f vfs_* 0xabc mintime fend\n") },
	{ "reserved words as names", "", "filter funclist \"end\" \"Filter\"",
	  BLOCK("  filter funclist \"end\" \"Filter\" fend\n") },
	{ "amend", "filter depth 1 filter uid 7 filter funclist a b",
	  "filter depth 4 filter funclist b c",
	  BLOCK("  filter funclist a b c fend\n  filter depth 4\n  filter uid 7\n") },
	{ "every trigger", "",
	  "FREEZE autorepeat logentries 7 trigger stop slow e 2ms trigger Stop Full\n"
	  "trigger stop time 1s trigger stop exit d trigger stop entry c\n"
	  "trigger start time +1.5ms trigger start exit m:b trigger start entry a*",
	  BLOCK("  trigger start entry a*\n  trigger start exit m:b\n"
		"  trigger start time +1500\n  trigger stop entry c\n  trigger stop exit d\n"
		"  trigger stop time 1000000\n  trigger stop full\n  trigger stop slow e 2000\n"
		"  logentries 7\n  autorepeat\n  freeze\n") },
	{ "one trigger of a kind", "trigger start entry a trigger start time +1 logentries 1",
	  "trigger start entry \"end\" trigger start time 0 logentries 0",
	  BLOCK("  trigger start entry \"end\"\n  trigger start time 0\n") },
	{ "a statement ends a list", "", "filter funclist a freeze",
	  BLOCK("  filter funclist a fend\n  freeze\n") },
	{ "blocks", "", "new begin filter mintime 9 end new begin end begin filter maxtime 1 end",
	  BLOCK("  filter mintime 9\n") BLOCK("") BLOCK("  filter maxtime 1\n") },
	{ "amend the last block", "begin filter noints end begin end", "filter onlyints",
	  BLOCK("  filter noints\n") BLOCK("  filter onlyints\n") },
#ifdef CONFIG_KFI_PRUNE
	{ "prune outlives an amendment", "prune", "freeze", BLOCK("  freeze\n  prune\n") },
#endif
#ifdef CONFIG_KFI_VALUES
	{ "errors by any name", "", "filter failed -einval 22 517 EWOULDBLOCK 4095 fend freeze",
	  BLOCK("  filter failed EINVAL EPROBE_DEFER EAGAIN 4095\n  freeze\n") },
	{ "the last errors win", "filter failed EIO trigger stop failed a", "filter failed",
	  BLOCK("  trigger stop failed a\n  filter failed\n") },
#endif
#ifdef CONFIG_KFI_ARGS
	{ "tests add up", "option args filter arg a 1 == -100",
	  "option result filter arg \"end\" 6 &0x10000 filter arg a 2 != -0",
	  BLOCK("  filter arg a 1 == -100\n  filter arg \"end\" 6 & 0x10000\n"
		"  filter arg a 2 != 0\n  option result\n  option args\n") },
#endif
	{ "amend with a block", "freeze", "begin autorepeat end",
	  BLOCK("  freeze\n") BLOCK("  autorepeat\n") },
	{ "amend the defaults with a block", "", "begin freeze end", BLOCK("  freeze\n") },
	{ "amend both bounds", "filter mintime 1 filter maxtime 2",
	  "filter mintime 3 filter maxtime 4", BLOCK("  filter mintime 3\n  filter maxtime 4\n") },
};

KUNIT_ARRAY_PARAM_DESC(good, good_cases, desc);

static void canonical_text(struct kunit *test)
{
	const struct good_case *c = test->param_value;
	struct session *s = new_session(test);

	KUNIT_ASSERT_EQ(test, parse(test, s, NULL, c->base), KFI_OK);
	KUNIT_ASSERT_EQ(test, parse(test, s, s->parser.config, c->text), KFI_OK);
	expect_text(test, s->parser.config, c->canonical);

	KUNIT_ASSERT_EQ(test, parse(test, s, NULL, c->canonical), KFI_OK);
	expect_text(test, s->parser.config, c->canonical);
}

static const struct bad_case {
	const char	*text;
	enum kfi_error	err;
	const char	*from_caret;
	bool		at_end;
	const char	*base;
} bad_cases[] = {
	{ "filer noints", KFI_ERR_STATEMENT, "filer noints" },
	{ "\"filter\" noints", KFI_ERR_STATEMENT, "\"filter\" noints" },
	{ "filter min 5", KFI_ERR_NEED_FILTER, "min 5" },
	{ "filter mintime end", KFI_ERR_NEED_TIME, "end" },
	{ "filter mintime 2 ms", KFI_ERR_LOOSE_UNIT, "ms" },
	{ "filter mintime 1,5ms", KFI_ERR_LOOSE_NUMBER, "5ms" },
	{ "filter depth 0", KFI_ERR_ZERO_DEPTH, "0" },
	{ "filter depth 65536", KFI_ERR_RANGE, "65536" },
	{ "filter depth 1.5", KFI_ERR_NEED_NUMBER, "1.5" },
	{ "filter uid root", KFI_ERR_NEED_NUMBER, "root" },
	{ "filter uid -1", KFI_ERR_NEED_NUMBER, "-1" },
	{ "filter uid 4294967295", KFI_ERR_RANGE, "4294967295" },
	{ "filter noints filter onlyints", KFI_ERR_INTS, "onlyints" },
	{ "filter noints", KFI_ERR_INTS, "noints", false, "filter onlyints" },
	{ "filter mintime 2ms filter maxtime 1ms", KFI_ERR_TIMES, "1ms" },
	{ "filter mintime 3", KFI_ERR_TIMES, "3", true, "filter maxtime 2" },
	{ "filter funclist a absent b", KFI_ERR_NO_FUNC, "absent b" },
	{ "filter under a()", KFI_ERR_BAD_NAME, "a()" },
	{ "filter funclist fend", KFI_ERR_EMPTY_LIST, "fend" },
	{ "filter funclist", KFI_ERR_EMPTY_LIST, "funclist", true, "filter funclist a" },
	{ "filter funclist a fend fend", KFI_ERR_STRAY_FEND, "fend" },
	{ "filter funclist a fend b", KFI_ERR_STATEMENT, "b" },
	{ "filter funclist a option", KFI_ERR_NEED_OPTION, "option", true },
	{ "option results", KFI_ERR_NEED_OPTION, "results" },
#ifdef CONFIG_KFI_VALUES
	{ "filter failed EINVAl EINVALID", KFI_ERR_NEED_ERRNO, "EINVALID" },
	{ "filter failed 0", KFI_ERR_NEED_ERRNO, "0" },
	{ "filter failed 4096", KFI_ERR_NEED_ERRNO, "4096" },
	{ "trigger stop failed to_userspace", KFI_ERR_MOMENT, "to_userspace" },
	{ "trigger stop failed", KFI_ERR_BAD_NAME, "failed", true },
#else
	{ "filter failed", KFI_ERR_NO_VALUES, "failed" },
	{ "option result", KFI_ERR_NO_VALUES, "result" },
	{ "trigger stop failed a", KFI_ERR_NO_VALUES, "failed a" },
#endif
#ifdef CONFIG_KFI_ARGS
	{ "filter arg absent 1 == 1", KFI_ERR_NO_FUNC, "absent 1 == 1" },
	{ "filter arg a 0 == 1", KFI_ERR_NEED_ARG, "0 == 1" },
	{ "filter arg a 7 == 1", KFI_ERR_NEED_ARG, "7 == 1" },
	{ "filter arg a 1 = 1", KFI_ERR_NEED_TEST, "= 1" },
	{ "filter arg a 1 <= 1", KFI_ERR_NEED_TEST, "<= 1" },
	{ "filter arg a 1 == one", KFI_ERR_NEED_VALUE, "one" },
	{ "filter arg a 1 > -0x8000000000000001", KFI_ERR_NEED_VALUE, "-0x8000000000000001" },
	{ "filter arg a 1 ==", KFI_ERR_NEED_VALUE, "==", true },
#elif defined(CONFIG_KFI_VALUES)
	{ "option args", KFI_ERR_NO_ARGS, "args" },
	{ "filter arg a 1 == 1", KFI_ERR_NO_ARGS, "arg a 1 == 1" },
#endif
	{ "begin end end", KFI_ERR_STRAY_END, "end" },
	{ "begin freeze begin end", KFI_ERR_NO_END, "begin end" },
	{ "freeze new", KFI_ERR_NO_END, "new" },
	{ "filter mintime 3 end begin", KFI_ERR_TIMES, "begin", false, "filter maxtime 2" },
	{ "watch stack 500", KFI_ERR_WATCH, "watch stack 500" },
	{ "filter funclist a watch worst-stack 9", KFI_ERR_WATCH, "watch worst-stack 9" },
	{ "trigger begin", KFI_ERR_NEED_TRIGGER, "begin" },
	{ "trigger start full", KFI_ERR_NEED_START, "full" },
	{ "trigger stop user", KFI_ERR_NEED_STOP, "user" },
	{ "trigger start entry absent", KFI_ERR_NO_FUNC, "absent" },
	{ "trigger start entry end", KFI_ERR_BAD_NAME, "end" },
	{ "trigger stop exit a b", KFI_ERR_STATEMENT, "b" },
	{ "trigger start time -1", KFI_ERR_NEED_TIME, "-1" },
	{ "trigger stop time 5 s", KFI_ERR_LOOSE_UNIT, "s" },
	{ "trigger stop slow to_userspace 1", KFI_ERR_MOMENT, "to_userspace 1" },
	{ "trigger stop slow a end", KFI_ERR_NEED_TIME, "end" },
	{ "trigger stop slow a", KFI_ERR_NEED_TIME, "a", true },
	{ "trigger stop exit", KFI_ERR_BAD_NAME, "exit", true },
	{ "trigger stop", KFI_ERR_NEED_STOP, "stop", true },
	{ "logentries 20,000", KFI_ERR_LOOSE_NUMBER, "000" },
	{ "logentries 9223372036854775808", KFI_ERR_RANGE, "9223372036854775808" },
	{ "filter", KFI_ERR_NEED_FILTER, "filter", true },
	{ "filter mintime", KFI_ERR_NEED_TIME, "mintime", true },
	{ "filter uid", KFI_ERR_NEED_NUMBER, "uid", true },
};

KUNIT_ARRAY_PARAM_DESC(bad, bad_cases, text);

static void errors(struct kunit *test)
{
	const struct bad_case *c = test->param_value;
	struct session *s = new_session(test);

	KUNIT_ASSERT_EQ(test, parse(test, s, NULL, c->base ?: ""), KFI_OK);
	KUNIT_EXPECT_EQ(test, parse(test, s, s->parser.config, c->text), c->err);
	KUNIT_EXPECT_STREQ(test, s->error_at.text + s->error_at.column, c->from_caret);
	KUNIT_EXPECT_EQ(test, s->failed_at_end, c->at_end);
}

/* "filter funclist" and @count names of @width bytes, each with its blank */
static const char *long_list(struct kunit *test, char first, unsigned int count, int width)
{
	size_t size = 32 + count * width;
	char *text = kunit_kmalloc(test, size, GFP_KERNEL);
	struct seq_buf out;

	KUNIT_ASSERT_NOT_NULL(test, text);
	seq_buf_init(&out, text, size);
	seq_buf_puts(&out, "filter funclist");
	while (count--)
		seq_buf_printf(&out, " %c%0*u", first, width - 2, count);
	return seq_buf_str(&out);
}

static void glob_limit(struct kunit *test)
{
	struct session *s = new_session(test);

	KUNIT_ASSERT_EQ(test, parse(test, s, NULL, long_list(test, '*', KFI_GLOBS_MAX, 8)), KFI_OK);
	KUNIT_EXPECT_EQ(test, parse(test, s, s->parser.config, "filter funclist one*more"),
			KFI_ERR_MANY_GLOBS);
}

static void block_limit(struct kunit *test)
{
	struct session *s = new_session(test);

	KUNIT_ASSERT_EQ(test, parse(test, s, NULL, "freeze"), KFI_OK);
	for (int i = 1; i < KFI_BLOCKS_MAX; i++)
		KUNIT_ASSERT_EQ(test, parse(test, s, s->parser.config, "begin end"), KFI_OK);
	KUNIT_EXPECT_EQ(test, s->parser.config->nr_blocks, KFI_BLOCKS_MAX);
	KUNIT_EXPECT_EQ(test, parse(test, s, s->parser.config, "begin end"), KFI_ERR_MANY_BLOCKS);
}

/* Amending must not make a config that is too big to be written back. */
static void size_limit(struct kunit *test)
{
	const size_t frame = strlen(BLOCK("  filter funclist fend\n"));
	const unsigned int count = KFI_CONFIG_MAX / 128 - 1;
	struct session *s = new_session(test);
	const struct kfi_config *base;

	KUNIT_ASSERT_EQ(test, parse(test, s, NULL, long_list(test, 'a', count, 128)), KFI_OK);
	base = s->parser.config;
	KUNIT_EXPECT_EQ(test, parse(test, s, base, long_list(test, 'b', 1, 128 - frame)), KFI_OK);
	KUNIT_EXPECT_EQ(test, parse(test, s, base, long_list(test, 'b', 1, 129 - frame)),
			KFI_ERR_TOO_BIG);
	KUNIT_EXPECT_EQ(test, parse(test, s, base, long_list(test, 'b', 9, 128)), KFI_ERR_TOO_BIG);
	KUNIT_EXPECT_FALSE(test, s->failed_at_end);
}

static struct kunit_case parse_tests[] = {
	KUNIT_CASE_PARAM(canonical_text, good_gen_params),
	KUNIT_CASE_PARAM(errors, bad_gen_params),
	KUNIT_CASE(glob_limit),
	KUNIT_CASE(block_limit),
	KUNIT_CASE(size_limit),
	{ }
};

static struct kunit_suite parse_suite = {
	.name		= "kfi_parse",
	.test_cases	= parse_tests,
};

kunit_test_suite(parse_suite);
