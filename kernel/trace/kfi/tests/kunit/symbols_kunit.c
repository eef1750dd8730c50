// SPDX-License-Identifier: GPL-2.0
/* Tests of the matching of function names and system calls */
#include <kunit/test.h>

#include "../../text/text.h"

static const struct match_case {
	const char	*name;
	const char	*module;
	const char	*symbol;
	bool		matches;
} match_cases[] = {
	{ "foo",	"",	"foo",				true },
	{ "foo",	"mod",	"foo",				true },
	{ "foo",	"",	"foo.isra.0",			true },
	{ "foo",	"",	"foo.part.0.constprop.12",	true },
	{ "foo.part.0",	"",	"foo.part.0",			true },
	{ "foo.part.0",	"",	"foo",				false },
	{ "foo",	"",	"Foo",				false },
	{ "foo",	"",	"foobar",			false },
	{ "foo",	"",	"foo.cold",			false },
	{ "foo",	"",	"foo.isra.0.cold",		false },
	{ "*foo",	"",	"__pfx_foo",			false },
	{ "foo*",	"",	"foo.cold",			false },
	{ "*_read",	"",	"vfs_read.isra.0",		true },
	{ "vfs_[rw]*",	"",	"vfs_write",			true },
	{ "vfs_[rw]*",	"",	"vfs_open",			false },
	{ "my-mod:f?",	"my_mod", "f1",				true },
	{ "mod:foo",	"",	"foo",				false },
	{ "mod:*",	"mod2",	"foo",				false },
};

static void matching(struct kunit *test)
{
	struct kfi_name name;

	for (size_t i = 0; i < ARRAY_SIZE(match_cases); i++) {
		const struct match_case *c = &match_cases[i];

		KUNIT_ASSERT_EQ(test, kfi_name_parse(c->name, &name), KFI_OK);
		KUNIT_EXPECT_EQ_MSG(test, kfi_name_matches(&name, c->module, c->symbol), c->matches,
				    "%s against %s", c->name, c->symbol);
	}
}

static void bad_spellings(struct kunit *test)
{
	static const char * const texts[] = {
		"", ":", "mod:", ":foo", "foo:mod:bar", "*:foo", "foo()", "foo+4", "a b", "!foo",
		"0x", "0xg", "caf\xc3\xa9",
	};
	struct kfi_name name;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		KUNIT_EXPECT_EQ_MSG(test, kfi_name_parse(texts[i], &name), KFI_ERR_BAD_NAME,
				    "%s", texts[i]);
}

static void expect_modern(struct kunit *test, const char *old, const char *now)
{
	struct kfi_name name;

	KUNIT_ASSERT_EQ(test, kfi_name_parse(old, &name), KFI_OK);
	KUNIT_EXPECT_TRUE(test, kfi_name_modernize(&name));
	KUNIT_EXPECT_STREQ(test, name.symbol, now);
}

static void old_names(struct kunit *test)
{
	expect_modern(test, "do_fork", "kernel_clone");
	expect_modern(test, "__kmalloc", "__kmalloc_noprof");
	if (IS_ENABLED(CONFIG_X86_64))
		expect_modern(test, "sys_read", "__x64_sys_read");
	if (IS_ENABLED(CONFIG_ARM64))
		expect_modern(test, "sys_*", "__arm64_sys_*");
}

static void system_calls(struct kunit *test)
{
	static const struct {
		const char	*glob;
		const char	*symbol;
		bool		matches;
	} cases[] = {
		{ "sys_read",		"__x64_sys_read",			true },
		{ "sys_read",		"__ia32_sys_read",			true },
		{ "sys_read",		"sys_read",				true },
		{ "sys_read",		"__x64_sys_readv",			false },
		{ "sys_read",		"ksys_read",				false },
		{ "sys_*",		"__do_sys_newuname",			false },
		{ "sys_*",		"__x64_sys_read.cold",			false },
		{ "sys_execve",		"__arm64_compat_sys_execve",		true },
		{ "sys_nanosleep",	"__ia32_sys_nanosleep_time32",		true },
		{ "sys_nanosleep",	"sys_nanosleep_time32",			true },
		{ "sys_futex_time32",	"__arm64_sys_futex_time32",		true },
		{ "sys_futex_time32",	"__arm64_sys_futex",			false },
		{ "sys_clock_gettime",	"__ia32_sys_clock_gettime32",		true },
		{ "sys_pread64",	"__arm64_compat_sys_aarch32_pread64",	true },
		{ "sys_newstat",	"__ia32_compat_sys_ia32_stat64",	true },
		{ "sys_getdents",	"__x64_sys_getdents64",			false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		KUNIT_EXPECT_EQ_MSG(test, kfi_syscall_matches(cases[i].glob, cases[i].symbol),
				    cases[i].matches, "%s and %s", cases[i].glob, cases[i].symbol);
}

static struct kunit_case symbols_tests[] = {
	KUNIT_CASE(matching),
	KUNIT_CASE(bad_spellings),
	KUNIT_CASE(old_names),
	KUNIT_CASE(system_calls),
	{ }
};

static struct kunit_suite symbols_suite = {
	.name		= "kfi_symbols",
	.test_cases	= symbols_tests,
};

kunit_test_suite(symbols_suite);
