// SPDX-License-Identifier: GPL-2.0
/* Runs all the tests as one group, so that the report has one plan. */
#include "tests/unit.h"

static struct CMUnitTest *tests;
static size_t count;

void unit_add(const char *name, CMUnitTestFunction run)
{
	tests = grow_array(tests, count, sizeof(*tests));
	tests[count++] = (struct CMUnitTest){ .name = name, .test_func = run };
}

int main(void)
{
	/* cmocka_run_group_tests() takes only an array of fixed size. */
	return _cmocka_run_group_tests("kfi", tests, count, NULL, NULL) != 0;
}
