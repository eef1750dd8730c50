// SPDX-License-Identifier: GPL-2.0
/* Tests of the options of kfi record, and of the recorder's choices that need no kernel */
#include <stdio.h>

#include "cmd/record/record.h"
#include "record/backends/internal.h"
#include "record/internal.h"
#include "tests/unit.h"

/* watch.c defines a variable of the same name, and tests that the name is refused. */
static int watched_twice __attribute__((__used__));

static struct record_request options;

/* Parse @line, whose words are separated by "|" or by a newline. */
static void parse(const char *line)
{
	static char text[512], *argv[64];
	char *rest = text;
	int argc = 0;

	record_request_free(&options);
	snprintf(text, sizeof(text), "record|%s", line);
	while ((argv[argc] = strsep(&rest, "|\n")))
		argc++;
	record_parse_options(argc, argv, &options);
}

TEST(each_option_is_a_statement_of_the_kfi_config)
{
	parse("--min|100us|--max=1.5s|--func|a,mod:b*|-u|end|--depth|3|--uid|root|--no-ints\n"
	      "--start-entry|a b|--start-exit|#x|--start-time|+2s|--stop-entry|c|--stop-exit|d\n"
	      "--stop-slow|mod:e:5ms|--stop-time|7|--stop-full|--logentries|9|--autorepeat|ls|-a");
	assert_string_equal(options.kfi.statements,
			    "filter mintime 100us\nfilter maxtime 1.5s\n"
			    "filter funclist \"a\" fend\nfilter funclist \"mod:b*\" fend\n"
			    "filter under \"end\" fend\nfilter depth 3\nfilter uid 0\n"
			    "filter noints\ntrigger start entry \"a b\"\n"
			    "trigger start exit \"#x\"\ntrigger start time +2s\n"
			    "trigger stop entry \"c\"\ntrigger stop exit \"d\"\n"
			    "trigger stop slow \"mod:e\" 5ms\ntrigger stop time 7\n"
			    "trigger stop full\nlogentries 9\nautorepeat\n");
	assert_string_equal(options.command[1], "-a");
	assert_true(follows_some_tasks(&options));
}

TEST(each_option_is_a_statement_of_the_kptrace_config)
{
	parse("--set|syscalls,timer_events|--backtrace|f|--peg-return|n=g|--stopon|h");
	assert_string_equal(options.kptrace.statements,
			    "set \"syscalls\" on tracepoint * no\n"
			    "set \"timer_events\" on tracepoint * no\n"
			    "set options on peg \"n\" \"g\" return\n"
			    "set options on stopon \"h\" no\n"
			    "set options on tracepoint \"f\" yes\nfreeze\n");
	parse("--stopon|a|--starton|b");
	assert_null(strstr(options.kptrace.statements, "freeze"));
}

TEST(a_point_in_a_program_logs_its_returns_only_if_asked)
{
	parse("-t|/bin/a:0x10|--backtrace|/bin/a:0x20|-t|f");
	assert_string_equal(options.kptrace.statements,
			    "set options on tracepoint \"/bin/a:0x10\" entry\n"
			    "set options on tracepoint \"f\" no\n"
			    "set options on tracepoint \"/bin/a:0x20\" entry+stack\n");
	parse("-t|/bin/a:0x10|--backtrace|/bin/a:0x20|--returns");
	assert_string_equal(options.kptrace.statements,
			    "set options on tracepoint \"/bin/a:0x10\" no\n"
			    "set options on tracepoint \"/bin/a:0x20\" yes\n");
}

TEST(kfi_is_on_unless_only_other_tracers_are_asked_for)
{
	static const struct {
		const char *line;
		bool kfi, kptrace;
	} cases[] = {
		{ "ls", true, false },
		{ "-e|sched", true, false },
		{ "-w|x", false, false },
		{ "-w|x|--calls", true, false },
		{ "--kptrace", false, true },
		{ "-t|f|-N|g", true, true },
		{ "-x|a|-c|b", true, true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		parse(cases[i].line);
		assert_int_equal(options.kfi.on, cases[i].kfi);
		assert_int_equal(options.kptrace.on, cases[i].kptrace);
	}
}

TEST(watches_alone_follow_all_tasks)
{
	parse("-w|x|ls");
	assert_false(follows_some_tasks(&options));
	parse("-w|x|-p|1");
	assert_true(follows_some_tasks(&options));
	parse("-w|x|--calls|ls");
	assert_true(follows_some_tasks(&options));
	parse("-w|x|-e|sched|ls");
	assert_true(follows_some_tasks(&options));
}

TEST(a_value_that_is_not_one_operand_is_refused)
{
	static const struct {
		option_fn take;
		const char *value;
	} cases[] = {
		{ state_name, "a\" freeze \"b" }, { state_name, "a\nb" }, { state_name, "" },
		{ state_names, ",a" }, { state_time, "1 freeze" }, { state_time, "5min" },
		{ state_moment, "++1" }, { state_number, "-1" }, { state_user, "no such" },
		{ state_name_and_time, "f" }, { state_name_and_time, ":1s" },
		{ state_name_and_time, "mod:f" }, { state_peg, "f" }, { state_peg, "n=" },
		{ state_sets, "user" }, { state_sets, "syscall" }, { state_sets, "" },
	};
	char *text = NULL;
	struct statement statement = { &text, "word", "", NULL };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_non_null(cases[i].take(&statement, cases[i].value));
		assert_null(text);
	}
}

static uint64_t buffer_kb(const char *canonical, uint64_t memory_kb, unsigned int cpus)
{
	return choose_buffer_kb(*canonical && config_is_busy(canonical), memory_kb, cpus);
}

TEST(the_buffer_suits_the_config_and_the_memory)
{
	static const char all[] = "begin\nend\n";

	assert_int_equal(buffer_kb(all, 0, 2), 32768);
	assert_int_equal(buffer_kb("begin\n  filter mintime 50\nend\n", 0, 2), 32768);
	assert_int_equal(buffer_kb("begin\n  filter mintime 50.001\nend\n", 0, 2), 8192);
	assert_int_equal(buffer_kb("begin\n  filter funclist a fend\nend\n", 0, 2), 8192);
	assert_int_equal(buffer_kb("", 0, 2), 8192);
	assert_int_equal(buffer_kb(all, 65536, 4), 1024);
	assert_int_equal(buffer_kb(all, 1024, 4), 256);
	assert_true(config_hooks_all("begin\nend\nbegin\n  filter funclist a fend\nend\n"));
	assert_false(config_has("begin\n  filter under \"autorepeat\" fend\nend\n", "autorepeat"));
}

#define BLOCK(statements)	"begin\n" statements "end\n"
#define MINTIME			"  filter mintime 100\n"

TEST(each_block_with_a_mintime_counts_its_dropped_calls)
{
	assert_text(config_with_dropped(BLOCK(MINTIME) BLOCK("") BLOCK(MINTIME), false, true),
		    BLOCK(MINTIME "  option dropped\n") BLOCK("")
		    BLOCK(MINTIME "  option dropped\n"));
	assert_text(config_with_dropped(BLOCK(""), true, true), BLOCK("  option dropped\n"));
	assert_text(config_with_dropped(BLOCK("  filter mintime 0\n"), true, true), NULL);
	assert_text(config_with_dropped(BLOCK(MINTIME "  option dropped\n"), false, true), NULL);
	assert_text(config_with_dropped(BLOCK(MINTIME "  option nodropped\n"), false, true), NULL);
	assert_text(config_with_dropped(BLOCK(MINTIME), false, false), NULL);
	assert_text(config_with_dropped(BLOCK(MINTIME "  option dropped\n"), false, false),
		    BLOCK(MINTIME "  option dropped\n  option nodropped\n"));
}
