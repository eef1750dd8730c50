// SPDX-License-Identifier: GPL-2.0
/* Tests of the parser and the printer of ksym_trace_filter */
#include <kunit/test.h>
#include <linux/seq_buf.h>

#include "../../ksym/config/request.h"

/**
 * struct outcome - what a text comes to
 * @err: its first error
 * @place: the text from that error on
 * @listing: the requests before it, with " | " between them
 */
struct outcome {
	enum kfi_error	err;
	const char	*place;
	char		listing[256];
};

static struct outcome *parse(struct kunit *test, const char *text)
{
	struct ksym_request *request = kunit_kzalloc(test, sizeof(*request), GFP_KERNEL);
	struct outcome *outcome = kunit_kzalloc(test, sizeof(*outcome), GFP_KERNEL);
	struct kfi_lexer *lex = kunit_kzalloc(test, sizeof(*lex), GFP_KERNEL);
	struct kfi_token token;
	struct seq_buf out;

	KUNIT_ASSERT_TRUE(test, request && outcome && lex);
	KUNIT_ASSERT_EQ(test, kfi_lexer_feed(lex, text, strlen(text)), KFI_OK);
	kfi_lexer_end(lex);
	seq_buf_init(&out, outcome->listing, sizeof(outcome->listing));

	outcome->err = kfi_lexer_next(lex, &token);
	while (!outcome->err && token.text) {
		outcome->err = ksym_request_parse(lex, &token, request);
		if (outcome->err)
			break;
		if (outcome->listing[0])
			strlcat(outcome->listing, " | ", sizeof(outcome->listing));
		out.len = strlen(outcome->listing);
		ksym_request_print(&out, request, true);
	}

	outcome->place = text + lex->mark;
	kfi_lexer_free(lex);
	return outcome;
}

static void spellings(struct kunit *test)
{
	static const char * const cases[][2] = {
		{ "max_threads:-w-",			"max_threads:-w-" },
		{ "  max_threads:RW-\r\n",		"max_threads:rw-" },
		{ "max_threads+0x0/0x4:-w-",		"max_threads/4:-w-" },
		{ "my-mod:count.0+010/16:r--",		"my_mod:count.0+10/16:r--" },
		{ "0xFFFF0000+8/8:-w-",			"0x00000000ffff0008/8:-w-" },
		{ "a:---",				"a:---" },
		{ "*:---",				"*:---" },
		{ "a:-w- STOP changed Stack",		"a:-w- stack changed stop" },
		{ "a:-w-,rate,5,limit,7 # b:rw-",	"a:-w- limit 7 rate 5" },
		{ "a:-w- rate 10000",			"a:-w- rate 10000" },
		{ "a:rw- count limit 2",		"a:rw- count limit 2" },
		{ "a:-w- if == 0",			"a:-w- if == 0" },
		{ "a:-w- if !=0x10 stack",		"a:-w- stack if != 16" },
		{ "a:-w- if<5",				"a:-w- if < 5" },
		{ "a:-w- if> 18446744073709551615",	"a:-w- if > 18446744073709551615" },
		{ "a:-w- if & 12",			"a:-w- if & 0xc" },
		{ "a:-w- if < 0",			"a:-w- if < 0" },
		{ "a:-w- all if>-0",			"a:-w- all if > -0" },
		{ "a:-w- if == -0x10",			"a:-w- if == -16" },
		{ "a@01+4:-w-",				"a@1+4:-w-" },
		{ "a+1/1&56:-w-",			"a+1/1&0x38:-w-" },
		{ "my-mod:a+8->0->0x10:-w-",		"my_mod:a+8->0->16/4:-w-" },
		{ "f(RESULT):rw-",			"f(result)/4:rw-" },
		{ "m:f(arg6)->8->4/8:-w-",		"m:f(arg6)+8->4/8:-w-" },
		{ "f(arg1)+0->4:-w-",			"f(arg1)+0->4/4:-w-" },
		{ "a->0:-w- freed until m:g(arg2)",	"a->0/4:-w- until m:g(arg2) freed" },
		{ "f(arg1):-w- nth 2 when arg2==-1",	"f(arg1)/4:-w- when arg2/4 == -1 nth 2" },
		{ "f(arg1):-w- when arg2 & 0x100000000",
		  "f(arg1)/4:-w- when arg2/8 & 0x100000000" },
		{ "f(arg1):-w- when +8/1 !=3",		"f(arg1)/4:-w- when +8/1 != 3" },
		{ "a:-w- stack\n\nb:rw-\nc:--- d:-w-",	"a:-w- stack | b:rw- | c:--- | d:-w-" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct outcome *outcome = parse(test, cases[i][0]);

		KUNIT_EXPECT_EQ_MSG(test, outcome->err, KFI_OK, "%s", cases[i][0]);
		KUNIT_EXPECT_STREQ(test, outcome->listing, cases[i][1]);
		if (!strchr(cases[i][1], '|'))
			KUNIT_EXPECT_STREQ(test, parse(test, cases[i][1])->listing, cases[i][1]);
	}
}

static void mistakes(struct kunit *test)
{
	static const struct {
		const char	*good;
		const char	*bad;
		enum kfi_error	err;
	} cases[] = {
		{ "",			"max_threads",		KFI_ERR_NEED_WATCH },
		{ "",			":-w-",			KFI_ERR_NEED_WATCH },
		{ "",			"a:b:c:-w-",		KFI_ERR_NEED_WATCH },
		{ "",			"a/4+4:-w-",		KFI_ERR_BAD_LENGTH },
		{ "",			"a[1]:-w-",		KFI_ERR_WATCH_GLOB },
		{ "",			"*:-w-",		KFI_ERR_WATCH_GLOB },
		{ "",			"mod:*:---",		KFI_ERR_WATCH_GLOB },
		{ "",			"mod:a",		KFI_ERR_NEED_MODE },
		{ "",			"a:w",			KFI_ERR_NEED_MODE },
		{ "",			"a:wr-",		KFI_ERR_NEED_MODE },
		{ "",			"a:-w--",		KFI_ERR_NEED_MODE },
		{ "",			"a:rwx",		KFI_ERR_EXECUTE },
		{ "",			"a/0:-w-",		KFI_ERR_BAD_LENGTH },
		{ "",			"a/3:-w-",		KFI_ERR_BAD_LENGTH },
		{ "",			"a/10:-w-",		KFI_ERR_BAD_LENGTH },
		{ "",			"a/:-w-",		KFI_ERR_BAD_LENGTH },
		{ "",			"a/132:-w-",		KFI_ERR_LONG_RANGE },
		{ "",			"a/4294967300:-w-",	KFI_ERR_LONG_RANGE },
		{ "",			"a+-4:-w-",		KFI_ERR_NEED_INTEGER },
		{ "",			"0xffffffffffffffff+1:-w-", KFI_ERR_RANGE },
		{ "",			"a->b:-w-",		KFI_ERR_MEMBER_NAME },
		{ "",			"a->0->0->0->0->0:-w-",	KFI_ERR_MANY_POINTERS },
		{ "",			"f(arg0):-w-",		KFI_ERR_NEED_OBJECT },
		{ "",			"f(arg7):-w-",		KFI_ERR_NEED_OBJECT },
		{ "",			"f(arg1:-w-",		KFI_ERR_NEED_OBJECT },
		{ "",			"f*(arg1):-w-",		KFI_ERR_NEED_OBJECT },
		{ "",			"a&0x5:-w-",		KFI_ERR_BAD_MASK },
		{ "",			"a/1&0x180:-w-",	KFI_ERR_BAD_MASK },
		{ "",			"a/16&1:-w-",		KFI_ERR_BAD_MASK },
		{ "",			"0xffff0000@1:-w-",	KFI_ERR_NOT_PERCPU },
		{ "a:-w- ",		"freed",		KFI_ERR_NO_OBJECT_OPTION },
		{ "a->0:-w- nth ",	"2",			KFI_ERR_NO_FUNCTION_OPTION },
		{ "a->0:-w- until ",	"g(result)",		KFI_ERR_NEED_UNTIL },
		{ "f(arg1):-w- when ",	"8 == 1",		KFI_ERR_NEED_WHEN },
		{ "f(arg1):-w- when +0/1 == ", "256",		KFI_ERR_WIDE_VALUE },
		{ "a:-w- ",		"stak",			KFI_ERR_WATCH_OPTION },
		{ "a:-w-\n",		"iface",		KFI_ERR_WATCH_OPTION },
		{ "a:--- ",		"stack",		KFI_ERR_REMOVAL_OPTION },
		{ "a:rw- count ",	"stack",		KFI_ERR_COUNT_RECORDS },
		{ "a:rw- stop ",	"count",		KFI_ERR_COUNT_RECORDS },
		{ "a:r-- ",		"changed",		KFI_ERR_READ_CHANGED },
		{ "a:-w- ",		"if",			KFI_ERR_NEED_TEST },
		{ "a:-w- if ",		"= 5",			KFI_ERR_NEED_TEST },
		{ "a:-w- if ",		"<= 5",			KFI_ERR_NEED_TEST },
		{ "a:-w- if ",		"==",			KFI_ERR_NEED_VALUE },
		{ "a:-w- if == ",	"--1",			KFI_ERR_NEED_VALUE },
		{ "a:-w- if == ",	"-9223372036854775809",	KFI_ERR_RANGE },
		{ "a:-w- if > ",	"18446744073709551616",	KFI_ERR_RANGE },
		{ "a:-w- if > 1 ",	"if < 5",		KFI_ERR_TWO_TESTS },
		{ "a:-w- ",		"limit",		KFI_ERR_NEED_NUMBER },
		{ "a:-w- limit ",	"0",			KFI_ERR_ZERO_AMOUNT },
		{ "a:-w- rate ",	"0",			KFI_ERR_ZERO_AMOUNT },
		{ "a:-w- rate ",	"1000000001",		KFI_ERR_RANGE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct outcome *outcome;
		char text[64];

		snprintf(text, sizeof(text), "%s%s", cases[i].good, cases[i].bad);
		outcome = parse(test, text);
		KUNIT_EXPECT_EQ_MSG(test, outcome->err, cases[i].err, "%s", text);
		KUNIT_EXPECT_STREQ(test, outcome->place, cases[i].bad);
	}
}

static struct kunit_case request_tests[] = {
	KUNIT_CASE(spellings),
	KUNIT_CASE(mistakes),
	{ }
};

static struct kunit_suite request_suite = {
	.name		= "kfi_watch_requests",
	.test_cases	= request_tests,
};

kunit_test_suite(request_suite);
