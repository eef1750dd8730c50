// SPDX-License-Identifier: GPL-2.0
/* Unit tests of the parser of kptrace/config, and of its canonical text */
#include <kunit/test.h>
#include <linux/seq_buf.h>

#include "../../kptrace/config/config.h"

#define TEXT_SIZE	SZ_128K
#define DEPTH		"stackdepth 16 "
#define ALL		" tracepoint * no "

/**
 * struct outcome - what a text comes to
 * @err: its first error
 * @place: the text from that error on
 * @text: the canonical text, with blanks for line ends
 */
struct outcome {
	enum kfi_error	err;
	const char	*place;
	char		text[1024];
};

/* Amend @config, and free it. */
static struct outcome *amend(struct kunit *test, struct kptrace_config *config, const char *text)
{
	struct outcome *outcome = kunit_kzalloc(test, sizeof(*outcome), GFP_KERNEL);
	struct kfi_lexer *lex = kunit_kzalloc(test, sizeof(*lex), GFP_KERNEL);
	struct kptrace_parser parser = { .config = config };
	struct kfi_token token;
	struct seq_buf out;

	KUNIT_ASSERT_TRUE(test, outcome && lex && config);
	KUNIT_ASSERT_EQ(test, kfi_lexer_feed(lex, text, strlen(text)), KFI_OK);
	kfi_lexer_end(lex);

	do {
		outcome->err = kfi_lexer_next(lex, &token) ?:
			       token.text ? kptrace_parse_token(&parser, &token) :
					    kptrace_parse_end(&parser);
	} while (!outcome->err && token.text);
	outcome->place = text + lex->mark;

	/* Print a copy, so that copying is tested too. */
	config = kptrace_config_copy(parser.config);
	kptrace_parser_release(&parser);
	kfi_lexer_free(lex);
	KUNIT_ASSERT_NOT_NULL(test, config);
	seq_buf_init(&out, outcome->text, sizeof(outcome->text) - 1);
	kptrace_config_print(config, &out);
	kptrace_config_free(config);

	strim(strreplace(outcome->text, '\n', ' '));
	return outcome;
}

static struct outcome *parse(struct kunit *test, const char *text)
{
	return amend(test, kptrace_config_new(), text);
}

static void spellings(struct kunit *test)
{
	static const char * const cases[][2] = {
		{ "SET Syscalls ON\r\nTracePoint sys_read YES\r\n",
		  DEPTH "set syscalls on tracepoint sys_read yes" },
		{ "stopon show_cpuinfo no starton zoneinfo_show no",
		  DEPTH "set user on stopon show_cpuinfo no starton zoneinfo_show no" },
		{ "set a off #pid 1\nset b on tracepoint my-mod:f no set a on tracepoint g no",
		  DEPTH "set a on tracepoint g no set b on tracepoint my_mod:f no" },
		{ "tracepoint f yes tracepoint * no tracepoint f off stopon f no",
		  DEPTH "set user on tracepoint * no tracepoint f off stopon f no" },
		{ "peg a f peg b f return peg c f",
		  DEPTH "set user on peg b f return peg c f" },
		{ "peg \"a b\" f RETURN peg \"set\" \"pid\" peg return g",
		  DEPTH "set user on peg \"a b\" f return peg \"set\" \"pid\" peg return g" },
		{ "tracepoint /bin/x:4096 no", DEPTH "set user on tracepoint /bin/x:0x1000 no" },
		{ "tracepoint \"/a b:c/x:0X1F=f@V1\" yes",
		  DEPTH "set user on tracepoint \"/a b:c/x:0x1f=f@V1\" yes" },
		{ "tracepoint 0XFF00 Entry", DEPTH "set user on tracepoint 0xff00 entry" },
		{ "tracepoint f Entry+Stack", DEPTH "set user on tracepoint f entry+stack" },
		{ "freeze pid 7 stackdepth 1 stackdepth 64 pid 1", "stackdepth 64 pid 1 freeze" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct outcome *outcome = parse(test, cases[i][0]);

		KUNIT_EXPECT_EQ_MSG(test, outcome->err, KFI_OK, "%s", cases[i][0]);
		KUNIT_EXPECT_STREQ(test, outcome->text, cases[i][1]);
		KUNIT_EXPECT_STREQ(test, parse(test, cases[i][1])->text, cases[i][1]);
	}
}

static void errors(struct kunit *test)
{
	static const struct {
		const char	*text;
		enum kfi_error	err;
		const char	*place;
	} cases[] = {
		{ "trace f no",				KFI_ERR_POINT_STATEMENT, "trace f no" },
		{ "tracepoint f no no",			KFI_ERR_POINT_STATEMENT, "no" },
		{ "peg a f yes",			KFI_ERR_POINT_STATEMENT, "yes" },
		{ "set a maybe",			KFI_ERR_NEED_ON_OFF,	"maybe" },
		{ "set a",				KFI_ERR_NEED_ON_OFF,	"a" },
		{ "set a/b on",				KFI_ERR_NEED_SET,	"a/b on" },
		{ "set set on",				KFI_ERR_NEED_SET,	"set on" },
		{ "tracepoint f\ntracepoint g no",	KFI_ERR_NEED_YES_NO,	"tracepoint g no" },
		{ "stopon f off",			KFI_ERR_NEED_YES_NO,	"off" },
		{ "tracepoint f() no",			KFI_ERR_NEED_POINT,	"f() no" },
		{ "tracepoint",				KFI_ERR_NEED_POINT,	"tracepoint" },
		{ "tracepoint /bin/x no",		KFI_ERR_NEED_OFFSET,	"/bin/x no" },
		{ "tracepoint /bin/x:main no",		KFI_ERR_NEED_OFFSET,	"/bin/x:main no" },
		{ "tracepoint /x:00001130 no",		KFI_ERR_NEED_OFFSET,	"/x:00001130 no" },
		{ "tracepoint /x:-1 no",		KFI_ERR_NEED_OFFSET,	"/x:-1 no" },
		{ "tracepoint /x:1= no",		KFI_ERR_NEED_OFFSET,	"/x:1= no" },
		{ "peg \"\" f",				KFI_ERR_NEED_PEG,	"\"\" f" },
		{ "peg a",				KFI_ERR_NEED_POINT,	"a" },
		{ "stackdepth 0",			KFI_ERR_STACK_DEPTH,	"0" },
		{ "stackdepth 65",			KFI_ERR_STACK_DEPTH,	"65" },
		{ "stackdepth deep",			KFI_ERR_NEED_NUMBER,	"deep" },
		{ "pid 0",				KFI_ERR_ZERO_PID,	"0" },
		{ "pid 99999999999",			KFI_ERR_RANGE,		"99999999999" },
		{ "option x",				KFI_ERR_RESERVED,	"option x" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct outcome *outcome = parse(test, cases[i].text);

		KUNIT_EXPECT_EQ_MSG(test, outcome->err, cases[i].err, "%s", cases[i].text);
		KUNIT_EXPECT_STREQ(test, outcome->place, cases[i].place);
	}
}

static void amending_the_defaults(struct kunit *test)
{
	struct outcome *outcome = amend(test, kptrace_config_default(),
					"tracepoint f no set memory_events on set syscalls on tracepoint sys_read off");

	KUNIT_EXPECT_STREQ(test, outcome->text,
			   DEPTH "set core_kernel_events on" ALL
			   "set syscalls on" ALL "tracepoint sys_read off set network_events on" ALL
			   "set timer_events on" ALL "set block_events on" ALL
			   "set memory_events on" ALL "set synchronization_events off" ALL
			   "set user on tracepoint f no");
}

static void expect_limit(struct kunit *test, const char *before, const char *after,
			 unsigned int limit, enum kfi_error err)
{
	char *text = kunit_kmalloc(test, TEXT_SIZE, GFP_KERNEL);
	size_t len = 0;

	KUNIT_ASSERT_NOT_NULL(test, text);
	for (unsigned int i = 0; i <= limit; i++) {
		if (i == limit)
			KUNIT_EXPECT_EQ(test, parse(test, text)->err, KFI_OK);
		len += scnprintf(text + len, TEXT_SIZE - len, "%s%u%s\n", before, i, after);
	}
	KUNIT_EXPECT_EQ(test, parse(test, text)->err, err);
}

static void limits(struct kunit *test)
{
	expect_limit(test, "set s", " on", KPTRACE_SETS_MAX, KFI_ERR_MANY_SETS);
	expect_limit(test, "tracepoint f", " no", KPTRACE_LINES_MAX, KFI_ERR_MANY_LINES);
	expect_limit(test, "tracepoint f", "* no", KPTRACE_GLOBS_MAX, KFI_ERR_MANY_GLOBS);
	expect_limit(test, "peg p f", "", KPTRACE_ACTIONS_MAX, KFI_ERR_MANY_ACTIONS);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(spellings),
	KUNIT_CASE(errors),
	KUNIT_CASE(amending_the_defaults),
	KUNIT_CASE_SLOW(limits),
	{ }
};

static struct kunit_suite suite = {
	.name		= "kfi_kptrace_config",
	.test_cases	= cases,
};

kunit_test_suite(suite);
