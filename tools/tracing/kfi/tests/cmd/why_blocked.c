// SPDX-License-Identifier: GPL-2.0
/* Tasks that blocked before the run, and the names of system calls */
#include "tests/command.h"

TEST(why_shows_where_a_task_was_blocked_before_the_run)
{
	const char *path = file_of("# tracer: kfi\n"
				   " sh-7 [000] ..... 12.000100: kfi_blocked: state=S since=11500000000 duration=500000000 earlier=0 where=do_wait<kernel_wait4 comm=sh\n"
				   " dd-9 [000] ..... 12.000102: kfi_blocked: state=D since=10000000000 duration=2000000000 earlier=1 where=wait_disk<vfs_read<ksys_read comm=dd\n");

	run(why, path, "--unfinished");
	assert_contains(outcome.out,
			"\ndd-9 was blocked for all of the run, 2.000 s, in state D\n"
			"   ksys_read > vfs_read > wait_disk\n"
			"\nsh-7 was blocked for the run's last 500.000 ms, in state S\n"
			"   kernel_wait4 > do_wait\n");

	assert_text(cells_of(run_json(why, path, "--unfinished", "--func", "do_w*"), "blocked",
			     "pid state duration_ns before_run"), "7 S 500000000 false;");
	run(why, path, "--unfinished", "--limit", "1");
	assert_contains(outcome.out, "# 1 more blocked task;");

	run(why, path);
	assert_refusal(1, "--unfinished shows where its tasks are blocked");
}

TEST(a_system_call_is_found_in_every_abi)
{
	assert_true(syscall_matches("sys_sync", "__do_sys_sync"));
	assert_true(syscall_matches("sys_execve", "__ia32_compat_sys_execve"));
	assert_true(syscall_matches("sys_nanosleep", "__arm64_sys_nanosleep_time32"));
	assert_true(syscall_matches("sys_nanosleep", "sys_nanosleep_time32"));
	assert_true(syscall_matches("sys_newstat", "__ia32_compat_sys_ia32_stat64"));
	assert_false(syscall_matches("sys_getdents", "__x64_sys_getdents64"));
	assert_false(syscall_matches("sys_read", "ksys_read"));
	assert_false(syscall_matches("*read", "__x64_sys_write"));
}
