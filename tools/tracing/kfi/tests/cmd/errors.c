// SPDX-License-Identifier: GPL-2.0
/* kfi errors, on traces whose types are known only as their text says */
#include "tests/command.h"

#define LINE(time, duration, self, depth, text)						\
	" sh-7 [000] ..... 1." #time ": " #duration ".000 " #self ".000 " #depth " |  " text "\n"

#define KEYS	"error origin fate count"

TEST(errors_follows_the_last_callee_with_the_same_error)
{
	const char *path = file_of(LINE(000110, 10, 10, 2, "first = -2 (ENOENT) <-middle")
				   LINE(000130, 10, 10, 2, "second = -2 (ENOENT) <-middle")
				   LINE(000150, 10, 10, 2,
					"log = -2 (ENOENT) <-middle (given in arg2)")
				   LINE(000160, 70, 40, 1, "middle = -2 (ENOENT) <-__x64_sys_open")
				   LINE(000170, 90, 20, 0, "__x64_sys_open = -2 (ENOENT) <-x"));

	run(errors, path);
	assert_string_equal(outcome.out, "# 5 calls in 90.000 us, from 1.000080\n\n"
			    "ENOENT from second reached user space 1 time, in sh-7\n"
			    "  __x64_sys_open\n    middle\n      second  <- ENOENT begins here\n\n"
			    "The kernel handled 1 other error; --handled lists it.\n");
	assert_text(cells_of(run_json(errors, path, "--handled"), "errors", KEYS),
		    "ENOENT second user 1;ENOENT first handled 1;");
}

TEST(errors_tells_a_translation_from_an_error_that_only_came_before)
{
	const char *path = file_of(LINE(000110, 10, 10, 1, "find = -2 (ENOENT) <-open")
				   LINE(000120, 30, 20, 0, "open = -1 (EPERM) <-x (translated)")
				   LINE(000210, 10, 10, 1, "find = -2 (ENOENT) <-make")
				   LINE(000220, 30, 20, 0, "make = -28 (ENOSPC) <-x"));
	const json_object *result = run_json(errors, path, "--handled");

	assert_text(cells_of(result, "errors", KEYS),
		    "ENOSPC make unknown 1;EPERM open unknown 1;ENOENT find handled 1;");
	assert_string_equal(text_at(member(item(result, "errors", 0), "preceded_by"), "origin"),
			    "find");
	assert_null(member(item(result, "errors", 0), "translated_from"));
	assert_string_equal(text_at(member(item(result, "errors", 1), "translated_from"), "error"),
			    "ENOENT");
}

/* The first and the last open() were interrupted after find(), so the kernel could not tell. */
TEST(errors_does_not_take_a_translation_that_an_interrupt_hid_for_a_handled_error)
{
	const char *path = file_of(LINE(000110, 10, 10, 1, "find = -2 (ENOENT) <-open")
				   LINE(000120, 30, 20, 0, "open = -1 (EPERM) <-x")
				   LINE(000210, 10, 10, 1, "find = -2 (ENOENT) <-make")
				   LINE(000220, 30, 20, 0, "make = -28 (ENOSPC) <-x")
				   LINE(000310, 10, 10, 1, "find = -2 (ENOENT) <-open")
				   LINE(000320, 30, 20, 0, "open = -1 (EPERM) <-x (translated)")
				   LINE(000410, 10, 10, 1, "find = -2 (ENOENT) <-open")
				   LINE(000420, 30, 20, 0, "open = 0 <-x")
				   LINE(000510, 10, 10, 2, "find = -2 (ENOENT) <-open")
				   LINE(000520, 30, 20, 1, "open = -1 (EPERM) <-exec")
				   LINE(000530, 50, 20, 0, "exec = -1 (EPERM) <-x"));
	const json_object *result = run_json(errors, path, "--handled");

	assert_text(cells_of(result, "errors", KEYS " first_ns"),
		    "EPERM open unknown 1 1000480000;EPERM open unknown 2 1000090000;"
		    "ENOSPC make unknown 1 1000190000;ENOENT find handled 2 1000200000;");
	assert_non_null(member(item(result, "errors", 0), "translated_from"));
	assert_non_null(member(item(result, "errors", 1), "translated_from"));
	assert_non_null(member(item(result, "errors", 2), "preceded_by"));
}

TEST(errors_does_not_follow_an_error_past_a_call_that_succeeded)
{
	const char *path = file_of(LINE(000110, 10, 10, 2, "deep = -22 (EINVAL) <-swallow")
				   LINE(000130, 40, 30, 0, "top = -22 (EINVAL) <-x"));

	assert_text(cells_of(run_json(errors, path, "-a"), "errors", KEYS),
		    "EINVAL top unknown 1;EINVAL deep handled 1;");
}

TEST(errors_doubts_a_function_with_no_type_that_found_the_error_in_a_register)
{
	const char *path = file_of(LINE(000110, 10, 10, 1, "check = -22 (EINVAL?) <-top")
				   LINE(000130, 10, 10, 1, "unlock = -22 (EINVAL?) <-top (stale)")
				   LINE(000140, 50, 30, 0, "top = -22 (EINVAL?) <-x")
				   LINE(000210, 10, 10, 1,
					"unlock = -5 (EIO? 0xfffffffb) <-own (stale)")
				   LINE(000220, 30, 20, 0, "own = -5 (EIO?) <-x")
				   LINE(000310, 10, 10, 0, "unlock = -5 (EIO?) <-x (stale)"));

	run(errors, path, "--handled");
	assert_contains(outcome.out, "\nEIO from own left the traced calls 1 time, in sh-7\n"
			"  own ?  <- EIO begins here\n"
			"    unlock ?  (or here, but the value was in a register already)\n\n"
			"EINVAL from check left the traced calls 1 time, in sh-7\n"
			"  top ?\n    check ?  <- EINVAL begins here\n\n? The function's type");
}

TEST(errors_does_not_take_an_argument_that_only_looks_like_the_error_for_it)
{
	const char *path = file_of(LINE(000110, 10, 10, 1, "any = -1 (EPERM) <-x (given in arg3)")
				   LINE(000120, 30, 20, 0,
					"sys_kill = -1 (EPERM) <-x (given in arg1)")
				   LINE(000210, 10, 10, 0,
					"sys_close = -9 (EBADF) <-x (given in arg1)")
				   LINE(000310, 10, 10, 1, "check = -1 (EPERM) <-x")
				   LINE(000330, 10, 10, 1, "log = -1 (EPERM) <-x (given in arg2)")
				   LINE(000340, 50, 30, 0, "sys_bind = -1 (EPERM) <-x"));

	assert_text(cells_of(run_json(errors, path, "--handled"), "errors", KEYS),
		    "EPERM check user 1;EBADF sys_close user 1;EPERM any user 1;");
}

#define BLIND(time, duration, self, depth, func)	\
	LINE(time, duration, self, depth, func " = -2 (ENOENT) <-x (args unseen)")

TEST(errors_shows_who_may_have_given_an_error_if_the_kernel_sees_no_arguments)
{
	const char *path = file_of(BLIND(000110, 10, 10, 2, "proc_lookup")
				   BLIND(000120, 30, 20, 1, "lookup")
				   BLIND(000140, 10, 10, 1, "splice")
				   BLIND(000160, 10, 10, 1, "walk")
				   BLIND(000170, 90, 40, 0, "open")
				   BLIND(000210, 10, 10, 1, "try")
				   BLIND(000230, 10, 10, 1, "try")
				   BLIND(000240, 50, 30, 0, "retry"));
	const json_object *result = run_json(errors, path, "--handled");

	assert_text(cells_of(result, "errors", KEYS), "ENOENT try unknown 1;ENOENT walk unknown 1;"
		    "ENOENT try handled 1;ENOENT splice handled 1;");
	assert_null(member(item(result, "errors", 0), "maybe_given"));
	run(errors, path);
	assert_contains(outcome.out, "  open\n    walk  <- ENOENT begins here\n"
			"      after ENOENT, which it may have been given:\n"
			"      lookup\n        proc_lookup  <- ENOENT begins here\n");
}

TEST(errors_puts_probes_and_initcalls_first_and_counts_equal_paths)
{
	const char *path = file_of(LINE(000110, 10, 10, 3,
					"pci_device_probe = -517 (EPROBE_DEFER) <-really_probe")
				   LINE(000130, 10, 10, 3,
					"__pm_runtime_idle = -13 (EACCES) <-really_probe")
				   LINE(000210, 10, 10, 1,
					"my_init = -19 (ENODEV) <-do_one_initcall")
				   LINE(000220, 30, 20, 0, "do_one_initcall = -19 (ENODEV) <-x")
				   LINE(000310, 10, 10, 0, "sys_close = -9 (EBADF) <-x")
				   LINE(000410, 10, 10, 0, "sys_close = -9 (EBADF) <-x"));

	assert_text(cells_of(run_json(errors, path), "errors", KEYS),
		    "EPROBE_DEFER pci_device_probe probe 1;ENODEV my_init initcall 1;"
		    "EBADF sys_close user 2;");
	assert_text(cells_of(run_json(errors, path, "-e", "ebadf,13", "-a"), "errors", KEYS),
		    "EBADF sys_close user 2;EACCES __pm_runtime_idle handled 1;");
	assert_text(cells_of(run_json(errors, path, "-n", "1"), "errors", "error"),
		    "EPROBE_DEFER;");
}

/* After its mount has failed, the program looks for the translation of its message. */
TEST(errors_puts_those_that_programs_expect_after_the_others)
{
	const char *path = file_of(LINE(000110, 10, 10, 0, "sys_ioctl = -25 (ENOTTY) <-x")
				   LINE(000210, 10, 10, 0, "sys_prctl = -1 (EPERM) <-x")
				   LINE(000310, 10, 10, 0, "sys_mount = -22 (EINVAL) <-x")
				   LINE(000410, 10, 10, 0, "sys_openat = -2 (ENOENT) <-x"));

	assert_text(cells_of(run_json(errors, path), "errors", "origin"),
		    "sys_mount;sys_prctl;sys_openat;sys_ioctl;");
}

TEST(errors_ignores_a_number_that_is_no_errno_unless_it_is_passed_on_to_user_space)
{
	const char *path = file_of(LINE(000110, 10, 10, 1, "tick = -2950 (error?) <-top")
				   LINE(000120, 30, 20, 0, "top = -5 (EIO?) <-x (translated)")
				   LINE(000210, 10, 10, 0, "tick = -2949 (error?) <-x")
				   LINE(000310, 10, 10, 1, "odd = -1001 (error?) <-sys_ioctl")
				   LINE(000320, 30, 20, 0, "sys_ioctl = -1001 (error?) <-x"));
	const json_object *result = run_json(errors, path, "--handled");

	assert_text(cells_of(result, "errors", KEYS), "1001 odd user 1;EIO top unknown 1;");
	assert_null(member(item(result, "errors", 1), "translated_from"));
}

TEST(errors_says_when_there_is_none_and_refuses_a_trace_with_no_results)
{
	run(errors, file_of(LINE(000110, 10, 10, 0, "fine = 0 <-x")));
	assert_contains(outcome.out, "\nNo error was returned.\n");
	assert_refusal(run(errors, file_of(LINE(000110, 10, 10, 0, "plain <-x"))),
		       "has no results of calls; record with --failed");
}

TEST(a_line_that_is_cut_in_its_values_is_no_call)
{
	const char *path = file_of(LINE(000110, 10, 10, 0, "whole(a=1, b=-2) = -22 (EINVAL) <-x")
				   LINE(000210, 10, 10, 0, "cut(a=1, b=")
				   LINE(000310, 10, 10, 0, "cut(a=1) = -22 (EINV")
				   LINE(000410, 10, 10, 0, "many(1, 2, 3, 4, 5, 6, 7) <-x"));
	const json_object *result = run_json(tree, path);

	assert_int_equal(number_at(member(result, "trace"), "bad_lines"), 3);
	assert_text(cells_of(item(result, "calls", 0), "args", "name text"), "a 1;b -2;");
	assert_string_equal(text_at(member(item(result, "calls", 0), "result"), "error"), "EINVAL");
}
