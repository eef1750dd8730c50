// SPDX-License-Identifier: GPL-2.0
/* function_graph: interrupts next to an entry or an exit, CPUs, clocks and comments */
#include "tests/command.h"

/* A line of one task, at the microsecond @us after 10 seconds */
#define AT(us, rest)	"10.000" #us " |   0)    demo-100    | " rest "\n"
#define OPEN		"              |  "
#define FIELDS(us, kind, rest)	"demo-100 [000] 10.000" #us ": funcgraph_" #kind ": func=" rest "\n"
#define TASK(side, comm, pid)	#side "_comm=" comm " " #side "_pid=" #pid " " #side "_prio=120 "
#define SWITCH(from, from_pid, state, to, to_pid)					\
	OPEN "/* sched_switch: " TASK(prev, from, from_pid) "prev_state=" #state " ==> "	\
	TASK(next, to, to_pid) "*/"

static char *without_times(const char *text)
{
	char *copy = must_have(strdup(text));

	for (char *at = copy; *at; at = strchr(at, '\n') + 1)
		memset(at, ' ', strlen("10.000000 |"));
	return copy;
}

/* @stacks has the self time of each path, in nanoseconds. */
static void assert_stacks(const char *text, const char *stacks)
{
	run(export, "--format", "folded", file_of(text));
	assert_string_equal(outcome.err, "");
	assert_string_equal(outcome.out, stacks);
}

static void assert_stacks_with_or_without_times(const char *text, const char *stacks)
{
	char *untimed __free(free) = without_times(text);

	assert_stacks(text, stacks);
	assert_stacks(untimed, stacks);
}

TEST(an_interrupt_before_the_exit_record_belongs_to_the_caller)
{
	assert_stacks_with_or_without_times(AT(100, OPEN "top() {")
					    AT(110, OPEN "  parent() {")
					    AT(111, "+ 10.000 us   |      child();")
					    AT(131, OPEN "    irq() {")
					    AT(132, "! 250.000 us  |        handler();")
					    AT(431, "! 300.000 us  |      }")
					    AT(432, "+ 20.000 us   |    }")
					    AT(440, "  5.000 us    |    next();")
					    AT(500, "! 400.000 us  |  }"),
					    "top 75000\ntop;irq 50000\ntop;irq;handler 250000\n"
					    "top;next 5000\ntop;parent 10000\ntop;parent;child 10000\n");
}

TEST(the_times_show_an_interrupt_at_the_return_that_would_fit_into_the_call)
{
	static const char stacks[] = "irq 50000\nslow 300000\n";

	assert_stacks(AT(100, OPEN "slow() {")
		      AT(401, "+ 50.000 us   |    irq();")
		      AT(452, "! 300.000 us  |  }"), stacks);

	/* The fields of a trace.dat */
	assert_stacks(FIELDS(100, entry, "slow depth=0")
		      FIELDS(401, entry, "irq depth=1")
		      FIELDS(451, exit, "irq depth=1 calltime=254120268 rettime=25412c5b8")
		      FIELDS(452, exit, "slow depth=0 calltime=2540d6aa0 rettime=25411fe80"),
		      stacks);
}

TEST(an_interrupt_before_the_entry_record_is_in_the_call_if_its_duration_has_it)
{
	assert_stacks_with_or_without_times(AT(100, OPEN "top() {")
					    AT(111, "! 100.000 us  |      irq();")
					    AT(212, "! 110.000 us  |    held_up();")
					    AT(230, "! 100.000 us  |      irq();")
					    AT(331, "  5.000 us    |    short();")
					    AT(340, "! 240.000 us  |  }"),
					    "top 25000\ntop;held_up 10000\ntop;held_up;irq 100000\n"
					    "top;irq 100000\ntop;short 5000\n");
}

TEST(with_nosleep_time_a_call_keeps_its_last_callees)
{
	assert_stacks(AT(100, OPEN "wait() {")
		      AT(900, "  5.000 us    |    after();")
		      AT(906, "+ 20.000 us   |  }"), "wait 15000\nwait;after 5000\n");
}

TEST(a_clock_that_is_behind_on_another_cpu_spoils_only_the_call_that_went_there)
{
	assert_stacks(AT(100, OPEN "top() {")
		      AT(110, OPEN "  move() {")
		      AT(111, "  4.000 us    |      child();")
		      "10.000120 | 1) demo-100 | $ 18446744073709051 us |    } /* move */\n"
		      AT(200, "! 100.000 us  |  }"), "top 96000\ntop;move;child 4000\n");
}

TEST(only_a_call_that_is_seen_to_change_cpu_is_warned_of)
{
	run(report, file_of(" 0)   1.000 us    |  one();\n 1)   2.000 us    |  two();\n"));
	assert_string_equal(outcome.err, "");
	run(report, file_of(" 0)               |  one() {\n 1)   2.000 us    |  } /* one */\n"));
	assert_contains(outcome.err, "a call that changed CPU is cut in two");
}

TEST(lines_of_two_cpus_that_name_neither_are_refused)
{
	run(report, file_of(OPEN "one() {\n" OPEN "  inner() {\n" OPEN "two() {\n"
			    "  1.000 us    |    }\n"));
	assert_refusal(EXIT_FAILURE, "set the option funcgraph-cpu");
}

TEST(a_switch_in_a_comment_shows_a_sleep)
{
	static const char text[] =
		AT(100, OPEN "wait() {")
		AT(110, SWITCH("demo", 100, S, "swapper/0", 0))
		"10.000890 | 0) <idle>-0 | " SWITCH("swapper/0", 0, R, "demo", 100) "\n"
		AT(900, "! 800.000 us  |  }");

	assert_text(cells_of(run_json(report, file_of(text)), "functions", "name sleeping_ns"),
		    "wait 780000;");
}

TEST(the_losses_in_a_latency_header_and_the_overruns_are_counted)
{
	const json_object *result =
		run_json(report, file_of("# latency: 0 us, #2/500, CPU#0 | (M:preempt #P:1)\n"
					 AT(100, "1.000 us |  } /* one */") " (Overruns: 3)\n"
					 AT(200, "1.000 us |  } /* two */") " (Overruns: 7)\n"));

	assert_true(number_at(result, "partial"));
	assert_int_equal(number_at(member(result, "trace"), "lost"), 498);
	assert_int_equal(number_at(member(result, "trace"), "too_deep"), 7);
}

#define IRQSOFF(us, rest)	"  " #us " us |   0)   demo-100   |  d..2. | " rest "\n"
#define SECTION_BEGINS(count)								\
	"# tracer: irqsoff\n# latency: 900 us, #" #count "/" #count ", CPU#0 | (M:preempt #P:1)\n" \
	IRQSOFF(3, "  0.000 us    |  trace_hardirqs_off_finish();")			\
	IRQSOFF(10, OPEN "  do_interrupt_handler() {")					\
	IRQSOFF(810, "! 800.000 us  |    }")
#define SECTION_ENDS									\
	IRQSOFF(900, "  0.000 us    |  tracer_hardirqs_on();")				\
	"    demo-100       0d..2.  910us : <stack trace>\n => el1_interrupt\n"

TEST(the_interrupts_that_irqsoff_does_not_print_are_not_taken_for_a_cut)
{
	assert_true(number_at(run_json(report, file_of(SECTION_BEGINS(47) SECTION_ENDS)),
			      "partial"));
	assert_contains(outcome.err, "it lacks 40 records that the header counts; irqsoff and");
	assert_null(strstr(outcome.err, "truncated"));

	run(report, file_of(SECTION_BEGINS(7) SECTION_ENDS));
	assert_string_equal(outcome.err, "");
}

TEST(a_latency_trace_without_its_end_is_truncated)
{
	run(report, file_of(SECTION_BEGINS(47)));
	assert_contains(outcome.err, "counts 47 records and the file has 4, so it is truncated");

	/* With the stacktrace option, every event is followed by a stack trace. */
	run(report, file_of(SECTION_BEGINS(47) IRQSOFF(820, OPEN "/* tick: cpu=0 */")
			    "    demo-100       0d..2.  830us : <stack trace>\n => tick\n"));
	assert_contains(outcome.err, "counts 47 records and the file has 6, so it is truncated");

	/* The end of a later listing says nothing of an earlier one. */
	run(report, file_of("# tracer: irqsoff\n# latency: 90 us, #12/12, CPU#0 | (M:preempt)\n"
			    IRQSOFF(5, "  2.000 us    |    idle_cpu();")
			    SECTION_BEGINS(47) SECTION_ENDS));
	assert_contains(outcome.err, "it lacks 40 records");
	assert_contains(outcome.err, "so it is truncated");
}

TEST(the_timestamps_of_a_counter_are_not_taken_for_times)
{
	static const char call[] = AT(001, OPEN "slow() {") AT(002, "# 5000.000 us |  }");
	static const char calls[] = AT(001, OPEN "slow() {") AT(002, "# 5000.000 us |  }")
				    AT(003, OPEN "slow() {") AT(004, "# 5000.000 us |  }")
				    AT(005, OPEN "slow() {") AT(006, "# 5000.000 us |  }");
	const json_object *result = run_json(report, file_of(calls));

	assert_null(member(member(result, "trace"), "first_ns"));
	assert_contains(outcome.err, "its timestamps are not used");

	/* This call may have been delayed before its entry record. */
	run(report, file_of(call));
	assert_string_equal(outcome.err, "");
}

/* As Linux 6.13 and later, and trace-cmd 3.4, can print them */
TEST(arguments_and_callers_are_passed_over)
{
	assert_stacks(AT(100, OPEN "top(file=0x1, name=(null)) { /* <-entry+0x10/0x20 */")
		      AT(101, OPEN "  inner(a=1) /* <-top */ {")
		      AT(102, "  1.000 us    |      leaf(); /* <-inner+0x4/0x8 ret=0x0 */")
		      AT(104, "  3.000 us    |    } /* inner ret=-22 */")
		      AT(110, "+ 10.000 us   |  } /* top = 0x0 */"),
		      "top 7000\ntop;inner 2000\ntop;inner;leaf 1000\n");
}

TEST(lines_with_arguments_and_no_durations_are_refused_with_the_cause)
{
	run(report, file_of(" 0) top(file=0x1, count=2) { /* <-entry+0x10/0x20 */\n"
			    " 0)   leaf [mod](fd=-100);\n 0) }\n"));
	assert_refusal(EXIT_FAILURE, "set the options funcgraph-duration and context-info");
}

#define MARK(us, rest) \
	"kfi-90 [001] 10.000" #us ": print: tracing_mark_write: " GRAPH_MARK " " rest "\n"
#define ONE_CALL	FIELDS(452, exit, "slow depth=0 calltime=2540d6aa0 rettime=25411fe80")

TEST(the_recorders_mark_gives_the_minimum_and_says_if_open_calls_are_missing)
{
	const json_object *result =
		run_json(report, file_of(ONE_CALL MARK(500, "mintime=250000 lacks_open_calls=0")));

	assert_int_equal(number_at(member(result, "trace"), "mintime_ns"), 250000);
	assert_string_equal(outcome.err, "");

	run(report, file_of(ONE_CALL MARK(500, "mintime=250000 lacks_open_calls=1")));
	assert_contains(outcome.err, "function_graph omits calls that are open at the end");

	run(why, file_of("demo-100 [000] 10.000100: sched_waking: comm=sh pid=7 prio=120\n"
			 MARK(500, "mintime=250000 lacks_open_calls=0")));
	assert_refusal(EXIT_FAILURE, "none passed the filters of its recording");
}

TEST(the_recorders_count_of_lost_records_includes_those_that_the_gaps_have_counted)
{
	const json_object *result =
		run_json(report, file_of("CPU:0 [7 EVENTS DROPPED]\n" ONE_CALL
					 "CPU:0 [EVENTS DROPPED]\n"
					 "<idle>-0 [000] 10.000500: kfi_missing: "
					 MISSING_COUNT "90\n"));

	assert_int_equal(number_at(member(result, "trace"), "lost"), 90);
	assert_contains(outcome.err, "lost 90 records; the result is partial");
}
