// SPDX-License-Identifier: GPL-2.0
/* Tests of finding the program of a command */
#include <errno.h>

#include "record/tasks/tasks.h"
#include "tests/unit.h"

TEST(a_program_is_a_file_that_can_be_run)
{
	assert_text(find_program("/proc/self/exe"), "/proc/self/exe");
	assert_null(find_program("/proc"));
	assert_int_equal(errno, EACCES);
	assert_null(find_program(""));
	assert_int_equal(errno, ENOENT);
}
