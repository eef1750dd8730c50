// SPDX-License-Identifier: GPL-2.0
/* Tests of showing an entry of the kernel's error_log to the user */
#include "record/tracefs/tracefs.h"
#include "tests/unit.h"

#define OLD	"[    1.000000] hist:sched: error: Old\n  Command: keys\n           ^\n"
#define NEW	"[   12.345678] kptrace/config:3: error: Expected yes or no\n"	\
		"  Command: tracepoint f maybe\n"				\
		"                        ^\n"
#define SHOWN	"Expected yes or no\n    tracepoint f maybe\n                 ^"

TEST(an_error_is_shown_as_a_line_of_the_users_file)
{
	assert_text(error_log_explain(OLD, OLD NEW, "kptrace/config", "my.conf"),
		    "my.conf:3: " SHOWN);
	assert_text(error_log_explain("", NEW, "kptrace/config", NULL), SHOWN);
	assert_text(error_log_explain("", NEW, "kfi/config", "my.conf"), SHOWN);
}

TEST(an_earlier_error_is_not_taken_for_ours)
{
	assert_text(error_log_explain(OLD NEW, OLD NEW, "kptrace/config", "my.conf"), NULL);
	assert_text(error_log_explain(NEW, "", "kptrace/config", "my.conf"), NULL);
}

TEST(an_error_with_no_text_has_no_caret)
{
	char *log __free(free) = format("[ 1.0] kfi: error: No\n  Command: %s\n%12s\n", "", "^");

	assert_text(error_log_explain("", log, "", NULL), "No");
}

TEST(a_cut_error_log_gives_the_reason_or_nothing)
{
	size_t whole = strlen(NEW) - strlen(strstr(NEW, "maybe\n")) + strlen("maybe\n");

	for (size_t length = 0; length < strlen(NEW); length++) {
		char *log __free(free) = format("%.*s", (int)length, NEW);
		char *shown __free(free) = error_log_explain("", log, "kptrace/config", NULL);

		if (length < whole)
			assert_null(shown);
		else
			assert_memory_equal(shown, SHOWN, strlen("Expected yes or no\n"));
	}
}
