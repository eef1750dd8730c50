// SPDX-License-Identifier: GPL-2.0
/* Tests of the lexer, of times, and of the table of error messages */
#include <kunit/test.h>
#include <linux/seq_buf.h>

#include "../../text/text.h"

/* Feed @text in pieces of @step bytes. The words go to @out, each followed by '|'. */
static enum kfi_error lex(struct kfi_lexer *lexer, const char *text, size_t len, size_t step,
			  struct seq_buf *out)
{
	struct kfi_token token;
	enum kfi_error err;
	size_t done = 0;

	do {
		size_t count = min(step, len - done);

		err = kfi_lexer_feed(lexer, text + done, count);
		done += count;
		if (done == len)
			kfi_lexer_end(lexer);

		while (!err) {
			err = kfi_lexer_next(lexer, &token);
			if (!token.text)
				break;
			seq_buf_printf(out, token.quoted ? "<%s>|" : "%s|", token.text);
		}
	} while (!err && done < len);
	return err;
}

struct lexer_case {
	const char	*desc;
	struct {
		const char	*bytes;
		size_t		len;
	} text;
	const char	*words;
	enum kfi_error	err;
	unsigned int	line;
	unsigned int	column;
	const char	*excerpt;
};

#define TEXT(literal) { literal, sizeof(literal) - 1 }

static const struct lexer_case lexer_cases[] = {
	{ "empty", TEXT(""), "" },
	{ "one byte", TEXT("a"), "a|" },
	{ "no final newline", TEXT("a bc"), "a|bc|" },
	{ "blanks and commas", TEXT(" a,\tb ,,c\f\n\n d,\n"), "a|b|c|d|" },
	{ "CRLF", TEXT("a\r\nb\r\n\x1a"), "a|b|" },
	{ "comments", TEXT("#\"x\na#b c\nd # e\rf\n#"), "a|d|f|" },
	{ "any byte in a comment", TEXT("# \xe9\x01\0\na"), "a|" },
	{ "UTF-8 BOM", TEXT("\xef\xbb\xbfx\n\xef\xbb\xbfy"), "x|y|" },
	{ "no-break space", TEXT("x\xc2\xa0\"y\"\xc2\xa0z\xc2\xb5"), "x|<y>|z\xc2\xb5|" },
	{ "UTF-16LE", TEXT("\xff\xfex\0\r\0\n\0\xb5\0s\0"), "x|\xc2\xb5s|" },
	{ "UTF-16BE", TEXT("\xfe\xff\0x\0 \x20\xac"), "x|\xe2\x82\xac|" },
	{ "UTF-16, odd length", TEXT("\xff\xfex\0y"), "xy|" },
	{ "UTF-16 surrogate", TEXT("\xff\xfex\0\x3d\xd8y\0"), "x\xef\xbf\xbdy|" },
	{ "UTF-16 NUL", TEXT("\xfe\xff\0x\0\0"), "", KFI_ERR_BINARY, 1, 1, "x?" },
	{ "quotes", TEXT("\"a b,#c\" \"\",\"end\""), "<a b,#c>|<>|<end>|" },
	{ "open quote", TEXT("a\n b \"c d\ne\""), "a|b|", KFI_ERR_OPEN_QUOTE, 2, 3, " b \"c d" },
	{ "open quote at the end", TEXT("\"c"), "", KFI_ERR_OPEN_QUOTE, 1, 0, "\"c" },
	{ "quote in a word", TEXT("a\r\n\r\nb\""), "a|", KFI_ERR_STRAY_QUOTE, 3, 1, "b\"" },
	{ "text after a quote", TEXT("\"a\"b"), "", KFI_ERR_STRAY_QUOTE, 1, 3, "\"a\"b" },
	{ "NUL", TEXT("a\rb\0"), "a|", KFI_ERR_BINARY, 2, 1, "b?" },
	{ "escape", TEXT("\xef\xbb\xbfx\t\x1b"), "x|", KFI_ERR_BINARY, 1, 3, " x ?" },
};

KUNIT_ARRAY_PARAM_DESC(lexer, lexer_cases, desc);

static void words_whatever_the_split(struct kunit *test)
{
	const struct lexer_case *c = test->param_value;
	struct kfi_lexer *lexer = kunit_kmalloc(test, sizeof(*lexer), GFP_KERNEL);
	struct kfi_excerpt excerpt;

	KUNIT_ASSERT_NOT_NULL(test, lexer);

	for (size_t step = 1; step <= c->text.len + 1; step++) {
		DECLARE_SEQ_BUF(out, 64);

		memset(lexer, 0, sizeof(*lexer));
		KUNIT_EXPECT_EQ(test, lex(lexer, c->text.bytes, c->text.len, step, &out), c->err);
		KUNIT_EXPECT_STREQ(test, seq_buf_str(&out), c->words);
		if (c->err) {
			kfi_lexer_excerpt(lexer, &excerpt);
			KUNIT_EXPECT_EQ(test, excerpt.line, c->line);
			KUNIT_EXPECT_EQ(test, excerpt.column, c->column);
			KUNIT_EXPECT_STREQ(test, excerpt.text, c->excerpt);
		}
		kfi_lexer_free(lexer);
	}
}

/* Lex @len copies of @fill, the last of which is @last. */
static enum kfi_error lex_run(struct kunit *test, char fill, char last, size_t len,
			      struct kfi_excerpt *excerpt)
{
	struct kfi_lexer *lexer = kunit_kzalloc(test, sizeof(*lexer), GFP_KERNEL);
	char *text = kunit_kmalloc(test, len, GFP_KERNEL);
	DECLARE_SEQ_BUF(out, 8);
	enum kfi_error err;

	KUNIT_ASSERT_TRUE(test, lexer && text);
	memset(text, fill, len);
	text[len - 1] = last;
	err = lex(lexer, text, len, 1000, &out);
	kfi_lexer_excerpt(lexer, excerpt);
	kfi_lexer_free(lexer);
	return err;
}

static void limits(struct kunit *test)
{
	struct kfi_excerpt at;

	KUNIT_EXPECT_EQ(test, lex_run(test, 'a', 'a', KFI_WORD_MAX, &at), KFI_OK);
	KUNIT_EXPECT_EQ(test, lex_run(test, 'a', 'a', KFI_WORD_MAX + 1, &at), KFI_ERR_LONG_WORD);
	KUNIT_EXPECT_EQ(test, lex_run(test, ' ', 'a', KFI_CONFIG_MAX, &at), KFI_OK);
	KUNIT_EXPECT_EQ(test, lex_run(test, ' ', 'a', KFI_CONFIG_MAX + 1, &at), KFI_ERR_TOO_BIG);
}

static void caret_on_a_long_line(struct kunit *test)
{
	struct kfi_excerpt at;

	KUNIT_ASSERT_EQ(test, lex_run(test, ' ', '"', 100000, &at), KFI_ERR_OPEN_QUOTE);
	KUNIT_ASSERT_LT(test, at.column, KFI_EXCERPT_MAX);
	KUNIT_EXPECT_STREQ(test, at.text + at.column, "\"");
}

static const struct time_case {
	const char	*text;
	u64		ns;
	enum kfi_error	err;
} time_cases[] = {
	{ "0", 0 },
	{ "500", 500000 },
	{ "010", 10000 },
	{ "0.001", 1 },
	{ ".5ms", 500000 },
	{ "7ns", 7 },
	{ "500us", 500000 },
	{ "500\xc2\xb5s", 500000 },
	{ "2MS", 2000000 },
	{ "1.5s", 1500000000 },
	{ "1.000000001000s", 1000000001 },
	{ "9223372036854775807ns", S64_MAX },
	{ "9223372036854775808ns", 0, KFI_ERR_RANGE },
	{ "9223372036.9s", 0, KFI_ERR_RANGE },
	{ "99999999999999999999", 0, KFI_ERR_RANGE },
	{ "0.0005", 0, KFI_ERR_TOO_FINE },
	{ "1.5ns", 0, KFI_ERR_TOO_FINE },
	{ "5m", 0, KFI_ERR_BAD_UNIT },
	{ "1e3", 0, KFI_ERR_BAD_UNIT },
	{ "0x10", 0, KFI_ERR_BAD_UNIT },
	{ "1.2.3", 0, KFI_ERR_BAD_UNIT },
	{ "-1", 0, KFI_ERR_NEED_TIME },
	{ "ms", 0, KFI_ERR_NEED_TIME },
	{ ".", 0, KFI_ERR_NEED_TIME },
};

static void times(struct kunit *test)
{
	for (const struct time_case *c = time_cases; c < time_cases + ARRAY_SIZE(time_cases); c++) {
		u64 ns = 0;

		KUNIT_EXPECT_EQ_MSG(test, kfi_parse_time(c->text, &ns), c->err, "%s", c->text);
		KUNIT_EXPECT_EQ_MSG(test, ns, c->ns, "%s", c->text);
	}
}

static void every_error_has_a_message(struct kunit *test)
{
	for (enum kfi_error err = KFI_OK; err < KFI_NR_ERRORS; err++)
		KUNIT_EXPECT_NOT_NULL_MSG(test, kfi_error_text(err), "error %d", err);
}

static struct kunit_case lexer_tests[] = {
	KUNIT_CASE_PARAM(words_whatever_the_split, lexer_gen_params),
	KUNIT_CASE(limits),
	KUNIT_CASE(caret_on_a_long_line),
	KUNIT_CASE(times),
	KUNIT_CASE(every_error_has_a_message),
	{ }
};

static struct kunit_suite lexer_suite = {
	.name		= "kfi_lexer",
	.test_cases	= lexer_tests,
};

kunit_test_suite(lexer_suite);

MODULE_DESCRIPTION("KUnit tests of KFI");
MODULE_IMPORT_NS(EXPORTED_FOR_KUNIT_TESTING);
MODULE_LICENSE("GPL");
