// SPDX-License-Identifier: GPL-2.0
/* kfi flame. scripts/tests/browser drives its picture in Chromium. */
#include "tests/command.h"
#include "tests/wait_lines.h"

TEST(a_flame_graph_is_weighted_by_time_and_not_by_calls)
{
	char *text __free(free) = NULL;
	size_t size;
	FILE *file = must_have(open_memstream(&text, &size));

	fputs(CALL("x-1", 0, 2.000000, 1000000, 1000000, 0, "once <-a"), file);
	for (int i = 1; i <= 1000; i++)
		fprintf(file, "x-1 [000] ..... 3.%06d: 1.000 1.000 0 |  often <-a\n", 2 * i);
	fclose(file);

	run(flame, file_of(text));
	assert_float_equal(box_number("once", "width") / box_number("often", "width"), 1000, 0.1);
	assert_contains(outcome.out, "<title>often: 1.000 ms (0.10%) in 1000 calls;");
}

TEST(a_flame_graph_has_sleep_in_its_own_colour_or_leaves_it_out)
{
	run(flame, file_of(SAMPLE_READ));
	assert_float_equal(box_number("[sleeping]", "width"), 1180.0 * 5000 / 6100, 0.001);
	assert_float_equal(box_number("[sleeping]", "y"), box_number("schedule", "y") - 17, 0);
	assert_int_equal(box_number("[sleeping]", "fill"), 0x5b9be0);

	run(flame, file_of(SAMPLE_READ), "--running");
	assert_null(strstr(outcome.out, "[sleeping]"));
	assert_float_equal(box_number("copy", "width"), 1180.0 * 500 / 1100, 0.001);
}

TEST(a_differential_graph_shows_what_is_new_and_what_has_gone)
{
	const char *before = file_of(CALL("x-1", 0, 1.000100, 10, 10, 0, "same.isra.0 <-a")
				     CALL("x-1", 0, 1.000200, 20, 20, 0, "gone <-a"));
	const char *after = file_of(CALL("x-2", 0, 1.000100, 10, 10, 0, "same.isra.3 <-a")
				    CALL("x-2", 0, 1.000200, 70, 70, 0, "new <-a"));

	run(flame, "--by-task", before, after);
	assert_float_equal(box_number("x", "width"), 1180, 0.001);
	assert_float_equal(box_number("gone", "width"), 236, 0.001);
	assert_int_equal(box_number("gone", "fill"), 0x4f9ae6);
	assert_int_equal(box_number("same", "fill"), 0xe9e9e9);
	assert_int_equal(box_number("new", "fill"), 0xf0604d);
	assert_contains(outcome.out, "<title>all: +50.000 us (30.000 us, then 80.000 us)");
}

TEST(names_stay_text_in_a_picture)
{
	run(flame, "--by-task", "--title", "]]></script>",
	    file_of(CALL("<b>&\";=1-8", 0, 1.000200, 20, 20, 0, "f <-a")
		    CALL("\xff\033\xef\xbf\xbf-9", 0, 1.000300, 20, 20, 0, "f <-a")));
	assert_contains(outcome.out, "data-name=\"&#60;b&#62;&#38;&#34;;=1-8\"");
	assert_contains(outcome.out, "data-name=\"\\xff\\x1b&#xfffd;-9\"");
	assert_contains(outcome.out, "id=\"title\">]]&#62;&#60;/script&#62;</text>");
}

/* Returns "NAME MICROSECONDS" for each frame of the last picture, indented by its row, to free. */
static char *frames(void)
{
	const double bottom = box_number("all", "y");
	char *text;
	size_t size;
	FILE *file = must_have(open_memstream(&text, &size));

	for (const char *at = outcome.out; (at = strstr(at, "data-ns=\""));) {
		const char *name = strstr(at, "data-name=\"") + strlen("data-name=\"");
		const double ns = strtod(at + strlen("data-ns=\""), NULL);
		const double y = strtod(strstr(at, " y=\"") + strlen(" y=\""), NULL);

		fprintf(file, "%*s%.*s %.0f\n", (int)((bottom - y) / 17), "",
			(int)strcspn(name, "\""), name, ns / 1000);
		at = name;
	}
	fclose(file);
	return text;
}

TEST(no_wait_counts_as_running)
{
	const char *path = file_of(RUN_START("x-1", 1.000000, 1000000, "user")
				   PARTS("x-1", 1.010000, 10000, 4000, 2700, 700, 50)
				   CALL("x-1", 0, 1.010000, 10000, 10000, 0, "f <-a"));

	run(flame, path);
	assert_text(frames(), "all 10000\n f 10000\n  [interrupted] 50\n  [preempted] 700\n"
		    "  [runnable] 2000\n  [sleeping] 4000\n");
	assert_contains(outcome.out, "itself running 3.250 ms; asleep 4.000 ms;"
			" waiting for a CPU 2.700 ms<");
	run(flame, path, "--running");
	assert_text(frames(), "all 3300\n f 3300\n  [interrupted] 50\n");
	run(export, "-F", "folded", "--running", path);
	assert_string_equal(outcome.out, "f 3250000\nf;[interrupted] 50000\n");
}

TEST(the_flame_graph_of_a_boot_is_that_of_its_critical_path)
{
	run(flame, file_of(waiting_boot));
	assert_text(frames(),
		    "all 1000000\n"
		    " calibrate_delay 100000\n"
		    " kernel_init 900000\n"
		    "  do_one_initcall 740000\n"
		    "   disk_init 170000\n"
		    "    [interrupted] 5000\n"
		    "    [sleeping] 30000\n"
		    "    msleep 100000\n"
		    "     [sleeping] 100000\n"
		    "      [timer] 100000\n"
		    "       process_timeout 100000\n"
		    "   key_init 570000\n"
		    "    larval_wait 550000\n"
		    "     schedule 550000\n"
		    "      [runnable] 50000\n"
		    "       hog 40000\n"
		    "        crunch 40000\n"
		    "      [sleeping] 500000\n"
		    "       prober 500000\n"
		    "        probe_alg 500000\n"
		    "         schedule 400000\n"
		    "          [sleeping] 400000\n"
		    "           tester 400000\n"
		    "            self_test 400000\n"
		    "             powm 400000\n");
}

TEST(a_boot_has_all_tasks_if_that_is_asked_for_or_it_shows_no_waits)
{
	static const char * const options[] = { "--all-tasks", "--by-task", "--min=1us" };
	const char *path = file_of(waiting_boot);

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		run(flame, path, options[i]);
		assert_contains(outcome.out, "<title>all: 2.830 s ");
	}
	run(flame, path, path);
	assert_contains(outcome.out, "(2.830 s, then 2.830 s)");

	run(flame, file_of(LINE("<idle>-0", 0, 1.000000, "kfi_start: started_by=start_kernel")
			   CALL("init-1", 0, 1.000100, 100, 100, 0, "kernel_init <-a")
			   CALL("x-2", 0, 1.000100, 100, 100, 0, "worker <-a")));
	assert_text(frames(), "all 200\n kernel_init 100\n worker 100\n");
}

TEST(the_graph_of_waits_has_the_waker_on_top)
{
	run(flame, "--waits", "--pid", "1", "--func", "*_init,schedule", file_of(waiting_boot));
	assert_text(frames(),
		    "all 580000\n"
		    " kernel_init 580000\n"
		    "  disk_init 30000\n"
		    "   [sleeping] 30000\n"
		    "  key_init 550000\n"
		    "   schedule 550000\n"
		    "    [runnable] 50000\n"
		    "     hog 40000\n"
		    "    [sleeping] 500000\n"
		    "     prober 500000\n"
		    "      probe_alg 500000\n"
		    "       complete 500000\n");

	run(flame, "--waits", "--running", file_of(waiting_boot));
	assert_refusal(EXIT_USAGE, "exclude each other");
	run(flame, "--waits", "--task", "hog", file_of(waiting_boot));
	assert_refusal(EXIT_FAILURE, "shows no wait");
}

/* The call that finishes the switch has taken 600 us, of a wait of 800. */
TEST(the_graph_of_waits_has_all_of_a_wait_that_is_longer_than_the_self_time)
{
	run(flame, "--waits",
	    file_of(RUN_START("x-1", 1.000000, 1000000, "user")
		    CALL("x-1", 0, 1.001650, 600, 600, 2, "enter_lazy_tlb <-__schedule")
		    PARTS("x-1", 1.001850, 850, 0, 800, 800, 0)
		    CALL("x-1", 0, 1.001850, 850, 250, 1, "preempt_schedule_irq <-f")
		    CALL("x-1", 0, 1.003000, 3000, 2150, 0, "f <-a")));
	assert_text(frames(), "all 800\n f 800\n  preempt_schedule_irq 800\n   [preempted] 800\n");
}

TEST(the_graph_of_waits_names_a_device_and_what_made_a_timer_late)
{
	run(flame, "--waits", "--by-task",
	    file_of(RUN_START("x-1", 1.000000, 1000000, "user")
		    WAIT_LINE("x-1", 1.002000, 1000000, 2000, 0,
			      "device func=disk_irq where=complete<disk_irq<other device=vda",
			      NO_PAST, 0, "swapper/0")
		    TIMED_OUT("x-1", 1.010000, 1003000, 7000)
		    DELAY_LINE("x-1", 1.010000, 1007000, 3000, "timer", 3000, "irqs_off func=flash",
			       6, "rude")
		    PARTS("x-1", 1.010000, 10000, 9000, 0, 0, 0)
		    CALL("x-1", 0, 1.010000, 10000, 10000, 0, "f <-a")));
	assert_text(frames(),
		    "all 9000\n x-1 9000\n  f 9000\n   [sleeping] 9000\n"
		    "    [device vda] 2000\n     disk_irq 2000\n      complete 2000\n"
		    "    [late timer] 3000\n     rude-6 3000\n      [interrupts off] 3000\n"
		    "       flash 3000\n"
		    "    [timer] 4000\n     process_timeout 4000\n");
}

#define SWITCH(task, time, from, from_pid, to, to_pid)					\
	LINE(task, 0, time, "sched_switch: prev_comm=" from " prev_pid=" #from_pid	\
	     " prev_prio=120 prev_state=S ==> next_comm=" to " next_pid=" #to_pid " next_prio=120")
#define READER_SLEEPS ""								\
	SWITCH("cat-10", 1.001000, "cat", 10, "dd", 20)					\
	LINE("dd-20", 0, 1.004000, "sched_waking: comm=cat pid=10 prio=120 target_cpu=000")
#define READER_RUNS	SWITCH("dd-20", 1.005000, "dd", 20, "cat", 10)

TEST(the_graph_of_waits_takes_what_it_can_from_the_events_of_the_scheduler)
{
	run(flame, "--waits",
	    file_of(READER_SLEEPS
		    CALL("dd-20", 0, 1.004500, 1000, 1000, 1, "pipe_write <-sys_write")
		    CALL("dd-20", 0, 1.004600, 2000, 1000, 0, "sys_write <-a")
		    READER_RUNS
		    CALL("cat-10", 0, 1.005100, 4200, 4200, 0, "pipe_read <-a")));
	assert_text(frames(), "all 4000\n pipe_read 4000\n  [runnable] 1000\n   dd 1000\n"
		    "  [sleeping] 3000\n   dd 3000\n    sys_write 3000\n     pipe_write 3000\n");

	run(flame, "--waits", file_of(READER_SLEEPS READER_RUNS));
	assert_text(frames(), "all 4000\n cat 4000\n  [runnable] 1000\n   dd 1000\n"
		    "  [sleeping] 3000\n   dd 3000\n");
}
