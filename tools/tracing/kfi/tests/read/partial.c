// SPDX-License-Identifier: GPL-2.0
/* Every report says what is known to be missing, and no message blames the wrong thing. */
#include "cmd/kptrace_report/system.h"
#include "tests/command.h"
#include "tests/sample.h"

#define START(cause)	LINE("x-1", 0, 1.000000, "kfi_start: run=1 block=1 started_by=" cause)
#define STOP(rest)	LINE("x-1", 0, 1.000200, "kfi_stop: run=1 block=1 " rest)
#define ONE_CALL	CALL("x-1", 0, 1.000100, 50, 50, 0, "probe_bus <-kernel_init")

/* The arguments of a command, and what its output contains if the trace is partial */
static const struct {
	int		(*command)(int argc, char **argv);
	const char	*words;
	const char	*sign;
} reports[] = {
	{ why_main, "", "; partial" },
	{ why_main, "--json", "\"partial\": true" },
	{ report_main, "", "; partial" },
	{ report_main, "--json", "\"partial\": true" },
	{ tree_main, "", "; partial" },
	{ tree_main, "--merge", "; partial" },
	{ tree_main, "--json", "\"partial\":true" },
	{ flame_main, "", "; partial" },
	{ boot_main, "", "; partial" },
	{ boot_main, "--summary", "; partial" },
	{ kd_main, "", "; partial" },
	{ kd_main, "-c", "; partial" },
	{ export_main, "-F folded", "[partial] 0\n" },
	{ export_main, "-F chrome", "\"the trace is partial\"" },
	{ export_main, "-F callgrind", "; partial" },
	{ export_main, "-F dot", "; partial" },
	{ export_main, "-F csv", ",1,0\n" },
	{ export_main, "-F kft", "This log is partial" },
	{ kptrace_report_main, "--log", "; partial" },
	{ kptrace_report_main, "--log --json", "\"partial\":true" },
};

/* A @warning of NULL means that the trace is whole. */
static void assert_every_report(const char *log, const char *warning)
{
	const char *whole;

	for (size_t i = 0; i < ARRAY_SIZE(reports); i++) {
		assert_int_equal(run_words(reports[i].command, reports[i].words, log), 0);
		if (warning) {
			assert_contains(outcome.out, reports[i].sign);
			assert_contains(outcome.err, warning);
		} else {
			assert_null(strstr(outcome.out, reports[i].sign));
			assert_null(strstr(outcome.err, "warning"));
		}
	}
	whole = file_of(ONE_CALL);
	assert_int_equal(number_at(run_json(diff, whole, file_of(log)), "partial"), !!warning);
}

TEST(every_report_is_partial_after_a_loss_that_only_the_stop_tells_of)
{
	assert_every_report(START("user") ONE_CALL STOP("kept=1 lost=7"), "lost 7 records");
}

static void assert_partial(const char *log, const char *warning)
{
	assert_int_equal(number_at(run_json(report, file_of(log)), "partial"), !!warning);
	assert_said(warning);
}

TEST(calls_that_had_no_room_or_no_log_make_a_result_partial)
{
	assert_every_report(START("user") ONE_CALL STOP("kept=1 too_deep=3"),
			    "3 calls nested too deep");
	assert_partial(START("user") ONE_CALL STOP("kept=1 filtered_traceoff=2"),
		       "2 calls ended while tracing was off");
	assert_partial(START("user") ONE_CALL LINE("x-1", 0, 1.000150, "level W set old=0 new=7")
		       STOP("stopped_by=tracing_on kept=1 filtered_traceoff=2"), NULL);
}

TEST(a_run_that_was_cut_short_is_partial)
{
	assert_partial(START("user") ONE_CALL STOP("stopped_by=error kept=1"),
		       "an error stopped a run");
	assert_partial(START("start_kernel") ONE_CALL STOP("stopped_by=full kept=1"),
		       "full before the boot had ended");
	assert_partial(START("user") ONE_CALL STOP("stopped_by=full kept=1"), NULL);
}

TEST(what_the_user_filtered_out_is_no_loss)
{
	assert_every_report(START("user") ONE_CALL
			    STOP("kept=1 filtered_mintime=9 filtered_cpumask=2"), NULL);
}

TEST(the_filters_are_blamed_only_for_what_they_dropped)
{
	run(why, file_of(START("user") STOP("filtered_mintime=5 filtered_pid=2")));
	assert_refusal(EXIT_FAILURE, "the filters of its run dropped all 7");
	run(why, file_of(START("user") STOP("kept=0")));
	assert_refusal(EXIT_FAILURE, "no hooked function was entered");
	run(why, file_of(START("user")));
	assert_refusal(EXIT_FAILURE, "none had been logged");
	run(why, file_of(START("user") STOP("kept=4 filtered_mintime=5")));
	assert_contains(outcome.err, "lost 4 records");
	assert_null(strstr(outcome.err, "filters"));
}

TEST(a_trace_with_no_calls_is_sent_to_a_command_that_reads_it)
{
	const char *switches = LINE("x-1", 0, 1.000000,
				    "sched_switch: prev_comm=x prev_pid=1 prev_state=S ==> next_comm=y next_pid=2");
	const char *others = LINE("x-1", 0, 1.000000, "cpu_idle: state=1 cpu_id=0");

	run(report, file_of(switches));
	assert_refusal(EXIT_FAILURE, "'kptrace report' sums up");
	assert_int_equal(run_words(kptrace_report_main, "--json", switches), 0);
	assert_text(cells_of(outcome_json(), "tasks", "task switches"), "x 1;y 0;");

	run(report, file_of(others));
	assert_refusal(EXIT_FAILURE, "'kptrace report --log' lists");
	assert_outcome(run_words(kptrace_report_main, "", others), 1, "", "--log lists");
	assert_int_equal(run_words(kptrace_report_main, "--log", others), 0);
	assert_contains(outcome.out, "cpu_idle: state=1");
}
