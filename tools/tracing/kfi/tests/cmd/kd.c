// SPDX-License-Identifier: GPL-2.0
/* kd, and the logs of the old KFI and KFT */
#include "tests/command.h"

/* As KFI printed a boot: a Delta of 0 is a call that had not returned. */
static const char boot[] =
	"Kernel Instrumentation Run ID 0\n\n"
	"Logging started at 1000000 usec by entry to function start_kernel\n"
	"Logging stopped at 1090000 usec by entry to function to_userspace\n\n"
	"Filters:\n\t500 usecs minimum execution time\n\n"
	" Entry      Delta      PID            Function                    Called At\n"
	"--------   --------   -----   -------------------------   -------------------------\n"
	"      1          0       0     start_kernel   L6+0x0\n"
	"     10      30000       0        probe_bus   start_kernel+0x35\n"
	"     10       7000       0       reset_chip   probe_bus+0x10\n"
	"     20       6000       0            pause   reset_chip+0x8\n"
	"   7010      20001       0       reset_chip   probe_bus+0x10\n"
	" .\n .\n"
	"   9000        900       7            flush   worker+0x4\n"
	"  28000        500       0            pause   probe_bus+0x44\n";

TEST(kd_prints_the_original_columns)
{
	run(kd, file_of(boot));
	assert_string_equal(outcome.out,
			    "Function                            Count Time     Average  Local  \x20\n"
			    "----------------------------------- ----- -------- -------- --------\n"
			    "probe_bus                               1    30000    30000     2499\n"
			    "reset_chip                              2    27001    13500    21001\n"
			    "pause                                   2     6500     3250     6500\n"
			    "flush                                   1      900      900      900\n"
			    "start_kernel                            1        0        0        0\n");
	assert_string_equal(outcome.err, "");
}

TEST(kd_takes_the_original_flags)
{
	run(kd, "-f", "Frsmnu", "-t", "27001", file_of(boot));
	assert_contains(outcome.out, "Range        Sub-time Max-sub");
	assert_contains(outcome.out, "(30000-30000)    27501 ");
	assert_contains(outcome.out, " reset_chip        2 reset_chip,pause\n");
	assert_contains(outcome.out, "(7000-20001)     6000");
	assert_null(strstr(outcome.out, "flush"));

	run(kd, "-s", "l", "-n", "2", "-f", "Fl", file_of(boot));
	assert_output("Function Local\n----------------------------------- --------\n"
		      "reset_chip 21001\npause 6500\n");
	run(kd, "-f", "Fz", file_of(boot));
	assert_refusal(EXIT_USAGE, "-f takes letters of");
}

TEST(kd_interleaves_trees)
{
	run(kd, "-c", "-l", "-i", file_of(boot));
	assert_output("Entry Duration Local Pid Trace\n"
		      "---------- ---------- ---------- ------- ---------------------------------\n"
		      "1 0 0 0 start_kernel\n10 30000 2499 0 | probe_bus\n"
		      "10 7000 1000 0 | | reset_chip\n20 6000 6000 0 | | | pause\n"
		      "7010 20001 20001 0 | | reset_chip\n"
		      "----------- !!!! start --------------\n9000 900 900 7 flush\n"
		      "----------- !!!! end ----------------\n28000 500 500 0 | | pause\n");
}

TEST(an_open_call_of_an_old_log_lasts_to_the_stop)
{
	assert_text(cells_of(run_json(report, "-f", "start_kernel", file_of(boot)), "functions",
			     "count unfinished unfinished_ns"), "0 1 89999000;");
}
