// SPDX-License-Identifier: GPL-2.0
/* kfi boot. scripts/tests/browser drives its chart in Chromium. */
#include "tests/command.h"
#include "tests/wait_lines.h"

#define INIT(time, body)	LINE("swapper/0-1", 0, time, body)

static const char boot[] =
	CALL("<idle>-0", 0, 1.100000, 100000, 100000, 0, "calibrate_delay <-start_kernel")
	INIT(1.190000, "initcall_level: level=core")
	INIT(1.190100, "initcall_start: func=tiny_init+0x0/0x20")
	INIT(1.190110, "initcall_finish: func=tiny_init+0x0/0x20 ret=-19")
	INIT(1.199000, "initcall_level: level=device")
	INIT(1.199900, "console: calling  disk_init+0x0/0x20 @ 1")
	INIT(1.199950, "initcall_start: func=disk_init+0x0/0x20")
	INIT(1.200500, "console: disk: <spinning> up")
	CALL("swapper/0-1", 0, 1.230000, 29000, 29000, 6, "msleep <-spin_up")
	CALL("swapper/0-1", 0, 1.230100, 29200, 200, 5, "spin_up <-disk_probe")
	CALL("swapper/0-1", 0, 1.230200, 29500, 300, 4, "disk_probe <-really_probe")
	CALL("swapper/0-1", 0, 1.230300, 30000, 500, 3, "really_probe <-attach")
	INIT(1.230350, "console: probe of 0000:00:1f.2 returned 5 after 30010 usecs")
	CALL("swapper/0-1", 0, 1.240000, 40000, 10000, 2, "disk_init <-do_one_initcall")
	INIT(1.240100, "initcall_finish: func=disk_init+0x0/0x20 ret=0")
	CALL("swapper/0-1", 0, 1.240200, 40300, 300, 1, "do_one_initcall <-kernel_init")
	CALL("kworker-9", 1, 1.290000, 60000, 60000, 1, "unpack <-async_run_entry_fn")
	CALL("kworker-9", 1, 1.290010, 60020, 20, 0, "async_run_entry_fn <-worker")
	CALL("swapper/0-1", 0, 1.290100, 45000, 45000, 1, "wait_for_initramfs <-kernel_init")
	CALL("swapper/0-1", 0, 1.300000, 150000, 64700, 0, "kernel_init <-a (unfinished)");

TEST(boot_knows_a_probe_that_the_kernel_timed_in_ticks)
{
	const char *path =
		file_of(CALL("swapper/0-1", 0, 1.002000, 1200, 1200, 2, "really_probe <-a")
			INIT(1.002100, "console: probe of uart returned 0 after 0 usecs")
			CALL("swapper/0-1", 0, 1.002200, 1500, 300, 1, "__driver_probe_device <-a")
			INIT(1.002300, "console: probe of rtc returned 0 after 0 usecs")
			CALL("swapper/0-1", 0, 1.003000, 2500, 1000, 0, "kernel_init <-a"));

	assert_text(cells_of(run_json(boot, path), "slowest", "name duration_ns"),
		    "kernel_init 2500000;uart 1200000;rtc 0;");
}

TEST(boot_finds_each_step_and_why_it_was_slow)
{
	const json_object *result = run_json(boot, file_of(boot));

	assert_text(cells_of(result, "phases", "name duration_ns initcalls"),
		    "kernel start 190000000 0;core 9000000 1;device 41000000 1;after initcalls 60000000 0;");
	assert_text(cells_of(result, "slowest", "kind name duration_ns result"),
		    "other calibrate_delay 100000000 ;async unpack 60000000 ;wait wait_for_initramfs 45000000 ;initcall disk_init 40000000 0;probe 0000:00:1f.2 30000000 -5;initcall tiny_init 10000 -19;");
	assert_string_equal(text_at(row_named(result, "slowest", "disk_init"), "cause"),
			    "spin_up slept for 29.000 ms (72.5%)");
	assert_text(cells_of(result, "messages", "time_ns text"),
		    "1200500000 disk: <spinning> up;");
}

TEST(boot_needs_no_events)
{
	char calls[sizeof(boot)] = "", *lines __free(free) = format("%s", boot);

	for (char *rest = lines, *line, *end = calls; (line = strsep(&rest, "\n"));) {
		if (strstr(line, " | "))
			end = stpcpy(stpcpy(end, line), "\n");
	}
	assert_text(cells_of(run_json(boot, file_of(calls)), "steps", "kind name"),
		    "other calibrate_delay;initcall disk_init;probe disk_probe;async unpack;wait wait_for_initramfs;");
	run(boot, file_of(sample));
	assert_refusal(EXIT_FAILURE, "is not of a boot");
}

TEST(the_boot_chart_has_steps_calls_and_messages_at_their_times)
{
	const double per_ms = 1180.0 / 300;

	run(boot, file_of(boot));
	assert_float_equal(box_number("disk_init", "x"), 10 + 200 * per_ms, 0.001);
	assert_float_equal(box_number("disk_init", "width"), 40 * per_ms, 0.001);
	assert_float_equal(box_number("0000:00:1f.2", "y"), box_number("disk_init", "y") + 17, 0);
	assert_float_equal(box_number("spin_up", "y"), box_number("disk_init", "y") + 34, 0);
	assert_float_equal(box_number("disk: &#60;spinning&#62; up", "x"), 10 + 200.5 * per_ms,
			   0.001);
	assert_contains(outcome.err, "Cause: calibrate_delay took 100.000 ms");
}

#define LATER ""									\
	LINE("sh-70", 0, 21.000000, "console: eth0: link up")				\
	LINE("insmod-71", 0, 22.000000, "initcall_start: func=late_init+0x0/0x20")	\
	LINE("insmod-71", 0, 23.000000, "initcall_finish: func=late_init+0x0/0x20 ret=0")

static void assert_boot_ends_in_time(const char *after)
{
	char *log __free(free) = format("%s%s", boot, after);
	const json_object *result = run_json(boot, file_of(log));

	assert_text(cells_of(result, "phases", "duration_ns"),
		    "190000000;9000000;41000000;60000000;");
	assert_int_equal(number_at(member(result, "trace"), "last_ns"), 1300000000);
	assert_int_equal(length_of(result, "steps"), 6);
	assert_int_equal(length_of(result, "messages"), 1);
}

TEST(a_boot_ends_with_its_run_whatever_is_logged_later)
{
	assert_boot_ends_in_time(LATER);
	assert_boot_ends_in_time(INIT(1.300000, "kfi_stop: run=1 block=1 stopped_by=time") LATER
				 INIT(30.000000, "kfi_start: run=2 block=1")
				 CALL("init-1", 0, 31.000000, 900000, 900000, 0, "sys_poll <-a")
				 INIT(32.000000, "kfi_stop: run=2 block=1 stopped_by=user"));
}

TEST(the_critical_path_of_a_boot_goes_through_wakers_and_holders)
{
	const json_object *result = run_json(boot, file_of(waiting_boot));

	assert_text(cells_of(result, "critical_path", "pid kind duration_ns"),
		    "0 active 100000000;1 active 100000000;7 active 50000000;8 active 400000000;"
		    "7 active 50000000;1 runnable 10000000;9 active 40000000;1 active 50000000;"
		    "1 sleeping 100000000;1 active 100000000;");
	assert_text(cells_of(item(result, "critical_path", 3), "waiters", "task kind name"),
		    "prober sleeping probe_alg;init sleeping larval_wait;");
	assert_string_equal(text_at(member(item(result, "critical_path", 8), "ended_by"), "name"),
			    "process_timeout");
	assert_text(cells_of(result, "critical_tasks", "task total_ns time_ns name waited_in"),
		    "tester 400000000 400000000 powm larval_wait;"
		    "init 900000000 360000000 disk_init ;"
		    "<idle> 100000000 100000000 calibrate_delay ;"
		    "prober 500000000 100000000 probe_alg larval_wait;"
		    "hog 40000000 40000000 crunch ;");
	assert_text(cells_of(result, "critical_tasks",
			     "running_ns sleeping_ns interrupted_ns runnable_ns"),
		    "400000000 0 0 0;215000000 130000000 5000000 10000000;100000000 0 0 0;"
		    "100000000 0 0 0;40000000 0 0 0;");
}

TEST(the_boot_chart_has_a_lane_for_each_task_on_the_critical_path)
{
	run(boot, file_of(waiting_boot));
	assert_contains(outcome.out,
			">tester-8, on the critical path for 400.000 ms while the boot slept in larval_wait<");
	assert_float_equal(box_number("powm", "x"), 10 + 1180 * 0.25, 0.001);
	assert_float_equal(box_number("powm", "width"), 1180 * 0.4, 0.001);
	assert_float_equal(box_number("crunch", "width"), 1180 * 0.04, 0.001);
	assert_true(box_number("larval_wait", "y") < box_number("probe_alg", "y"));
	assert_true(box_number("probe_alg", "y") < box_number("powm", "y"));
	assert_null(strstr(outcome.out, "idler"));
}

TEST(a_slow_step_of_a_boot_has_its_root_cause)
{
	const json_object *why = member(item(run_json(boot, file_of(waiting_boot)), "slowest", 0),
					"why");

	assert_text(cells_of(why, "chain", "task name kind time_ns"),
		    "init larval_wait sleeping 500000000;prober probe_alg sleeping 400000000;"
		    "tester powm running 400000000;");

	run(boot, file_of(waiting_boot));
	assert_contains(outcome.out, "root cause:  tester-8 ran for 400.000 ms in powm<");
	assert_contains(outcome.err, "\nkey_init   tester-8 ran for 400.000 ms in powm\n"
			"disk_init  init-1 slept for 100.000 ms in disk_init, until a timer\n");
}
