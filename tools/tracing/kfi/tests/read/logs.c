// SPDX-License-Identifier: GPL-2.0
/* The kernel's own log, the logs of KFT, and what trace-cmd prints for several instances */
#include "tests/command.h"

#define BOOT	"[    0.000000] Linux version 6.12.0\n"
#define RETURN(time, func, result, usecs) \
	"[    " #time "] initcall " func " returned " #result " after " #usecs " usecs\n"

static char *steps_of(const char *text)
{
	return cells_of(run_json(boot, file_of(text)), "steps", "name duration_ns");
}

TEST(a_boot_in_dmesg_ends_when_init_starts)
{
	assert_text(steps_of(BOOT "[    0.100000] calling  slow_init+0x0/0x40 @ 1\n"
			     RETURN(0.360000, "slow_init+0x0/0x40", -19, 250000)
			     "[    0.500000] Run /sbin/init as init process\n"
			     "[   90.000000] calling  init_module+0x0/0x40 [late] @ 200\n"
			     RETURN(91.000000, "init_module+0x0/0x40 [late]", 0, 9)),
		    "slow_init 250000000;");
	assert_contains(outcome.err, "1 initcall after the start of init");
	assert_int_equal(number_at(member(outcome_json(), "trace"), "last_ns"), 500000000);
	assert_int_equal(json_object_get_int(member(item(outcome_json(), "steps", 0), "result")),
			 -19);
}

TEST(of_several_boots_the_last_is_read_up_to_where_it_hung)
{
	assert_text(steps_of(BOOT RETURN(0.100000, "old_init+0x0/0x40", 0, 5)
			     BOOT "[    0.100000] calling  stuck_init+0x0/0x40 @ 1\n"
			     "[    2.100000] rcu: INFO: rcu_preempt detected stalls\n"),
		    "stuck_init 2000000000;");
	assert_contains(outcome.err, "it has 2 boots");
}

TEST(a_dmesg_that_has_lost_its_beginning_is_partial)
{
	free(steps_of("[    0.900000] usbcore: registered new interface driver\n"
		      RETURN(1.000000, "usb_init+0x0/0x40", 0, 5)));
	assert_true(number_at(outcome_json(), "partial"));
	assert_contains(outcome.err, "the beginning of the boot is missing");

	run(boot, file_of(BOOT));
	assert_refusal(EXIT_FAILURE, "boot with initcall_debug");
}

TEST(a_row_of_kft_that_has_lost_its_exit_holds_only_its_own_callees)
{
	run(export, "--format", "folded",
	    file_of("  100   -1  -1 irq_exit    do_IRQ+0x10\n"
		    "  101    5  -1 do_softirq  irq_exit+0x8\n"
		    " 1000   50  -1 timer_tick  do_IRQ+0x20\n"
		    " 2000  100   7 send        sys_send+0x4\n"
		    " 2010   -1   7 bh_disable  send+0x4\n"
		    " 2020   30   7 transmit    send+0x8\n"
		    " 3000   -1   7 loop        thread+0x4\n"
		    " 3010   -1   7 bh_disable  loop+0x4\n"
		    " 3020   80   7 work        loop+0x8\n"));
	assert_string_equal(outcome.out, "irq_exit;do_softirq 5000\nloop;work 80000\n"
			    "send 70000\nsend;transmit 30000\ntimer_tick 50000\n");
}

/* Instance names are aligned to the right, and appear before a loss mark instead of its record. */
TEST(trace_cmd_names_the_instance_of_each_record_and_of_each_loss)
{
#define FIELDS	": kfi_call: call_site=x calltime=1 duration=5 self=5 depth=0 func="
	const char *path =
		file_of("longer:               sh-10    [000]     1.000000" FIELDS "a flags=0x0\n"
			"   one:               sh-10    [000]     1.000001" FIELDS "b flags=0x0\n"
			"   one: CPU:0 [7 EVENTS DROPPED]\n"
			"              sh-10    [000]     1.000002" FIELDS "c flags=0x0\n"
			"   one:       sh-10      0.....     1.000003" FIELDS "d flags=0x0\n");
	const json_object *result = run_json(report, "-B", "one", "--sort", "name", path);

	assert_int_equal(number_at(member(result, "trace"), "lost"), 7);
	assert_text(cells_of(result, "functions", "name"), "b;c;d;");
	assert_false(number_at(run_json(report, "-B", "longer", path), "partial"));
}
