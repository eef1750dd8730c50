/* SPDX-License-Identifier: GPL-2.0 */
/* The unit tests. They run on any machine, and never touch tracefs. */
#ifndef KFI_UNIT_H
#define KFI_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "util/base.h"

void unit_add(const char *name, CMUnitTestFunction run);

/* From LeakSanitizer, whose header not every linter has */
void __lsan_disable(void);
void __lsan_enable(void);

/* Define a test, and register it to be run. */
#define TEST(name)							\
	static void test_##name(void **state);				\
	static __attribute__((__constructor__)) void add_##name(void)	\
	{								\
		unit_add(#name, test_##name);				\
	}								\
	static void test_##name(__attribute__((__unused__)) void **state)

/* Compare two strings, either of which may be NULL. Frees @text. */
static inline void assert_text(char *text, const char *expected)
{
	assert_string_equal(text ?: "(none)", expected ?: "(none)");
	free(text);
}

#endif
