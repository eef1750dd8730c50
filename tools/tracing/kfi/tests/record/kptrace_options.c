// SPDX-License-Identifier: GPL-2.0
/* Tests of the command line of kptrace */
#include "cmd/kptrace/kptrace.h"
#include "tests/command.h"

static struct kptrace_options options;

/* The words of @line stay valid until the next call. */
static void parse(const char *line)
{
	static char copy[256], *argv[32];
	char *rest = copy;
	int argc = 0;

	memccpy(copy, line, '\0', sizeof(copy));
	argv[argc++] = "kptrace";
	while (*line && rest)
		argv[argc++] = strsep(&rest, " ");
	argv[argc] = NULL;

	free(options.symbols.list);
	record_request_free(&options.request);
	kptrace_parse_options(argc, argv, &options);
}

/* A command for run(), since the parser exits after wrong usage and --help */
static int parse_main(int argc, char **argv)
{
	parse(argv[argc - 1]);
	return EXIT_FAILURE;
}

static char *join(char **words, size_t count)
{
	char *text = NULL;

	for (size_t i = 0; words && i < count && words[i]; i++) {
		char *before __free(free) = text;

		text = before ? format("%s %s", before, words[i]) : format("%s", words[i]);
	}
	return text;
}

static void assert_words(const char *line, const char *symbols, const char *command)
{
	parse(line);
	assert_text(join((char **)options.symbols.list, options.symbols.count), symbols);
	assert_text(join(options.request.command, SIZE_MAX), command);
}

TEST(kptrace_needs_no_arguments)
{
	assert_words("", NULL, NULL);
	assert_string_equal(options.request.output, "trace.dat");
	assert_int_equal(options.request.buffer_kb, 4096);
	assert_null(options.request.kptrace.config);
	assert_false(options.request.flight_recorder || options.request.pid_count ||
		     options.stack_depth);
}

TEST(kptrace_options_are_long_or_short)
{
	static const char * const lines[] = {
		"-fx c -oo -b 2M -d 64 -l -a 7 s",
		"--flight-recorder --config=c --output o --buffer-size 2048 --stack-depth=64 --list --attach 7 s",
	};

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		assert_words(lines[i], "s", NULL);
		assert_true(options.request.dry_run);
		assert_string_equal(options.request.kptrace.config, "c");
		assert_string_equal(options.request.output, "o");
		assert_int_equal(options.request.buffer_kb, 2048);
		assert_int_equal(options.stack_depth, 64);
		assert_int_equal(options.request.pids[0], 7);
		assert_true(options.request.flight_recorder);
	}
}

TEST(a_command_keeps_its_own_options)
{
	assert_words("-f ls -l --help -- x", NULL, "ls -l --help -- x");
	assert_words("-- -l", NULL, "-l");
	assert_words("-- report", NULL, "report");
	assert_words("-o report ls report", NULL, "ls report");
	assert_words("--", NULL, NULL);
}

TEST(after_attach_words_are_symbols_up_to_the_dashes)
{
	assert_words("--attach 1 a report -f c -- d -e", "a report c", "d -e");
	assert_true(options.request.flight_recorder);
	assert_words("--attach 1 -o -- a -x -- b -- -- c", "a b", "-- c");
}

TEST(wrong_usage_is_named)
{
	static const char * const cases[][2] = {
		{ "--bogus", "unknown option '--bogus'" },
		{ "-f -z", "unknown option '-z'" },
		{ "-x", "-x needs a value" },
		{ "--output=", "--output takes a value, not ''" },
		{ "--config=", "--config takes a value, not ''" },
		{ "-b lots", "--buffer-size takes a size such as 512K or 16M, not 'lots'" },
		{ "-d 0", "--stack-depth takes 1 to 64, not '0'" },
		{ "-d 65", "--stack-depth takes 1 to 64, not '65'" },
		{ "-a main 1", "--attach takes a process id, not 'main'" },
		{ "-a 4294967297 f", "--attach takes a process id, not '4294967297'" },
		{ "-a 1 f -a 2 g", "--attach takes only one process" },
		{ "-a 1 -- f", "--attach needs at least one symbol after the process id" },
		{ "--list ls", "--list runs no command" },
		{ "report", "'report' is reserved; put -- before a program" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *message __free(free) = format(": %s\n", cases[i][1]);

		run(parse, cases[i][0]);
		assert_refusal(EXIT_USAGE, message);
	}
}

TEST(help_wins_over_what_follows)
{
	assert_int_equal(run(parse, "-a 1 --help --bogus"), EXIT_SUCCESS);
	assert_contains(outcome.out, "usage: kptrace ");
}

TEST(options_become_statements_of_the_config)
{
	struct function list[] = {
		{ "work.isra.0", "/a b/#c", 0x1234 },
		{ "main.(*T).\"é\"", "/d", 0x100000000 },
	};

	parse("-f");
	assert_text(kptrace_statements(&options, &(struct functions){}), "");
	parse("-d 3 -a 42 f");
	assert_text(kptrace_statements(&options, &(struct functions){ list, ARRAY_SIZE(list) }),
		    "stackdepth 3\npid 42\nset attach on\n"
		    "tracepoint \"/a b/#c:0x1234=work.isra.0\" entry\n"
		    "tracepoint \"/d:0x100000000=main.__T_.____\" entry\n");
	parse("-a 42 f --returns");
	assert_text(kptrace_statements(&options, &(struct functions){ list, 1 }),
		    "pid 42\nset attach on\ntracepoint \"/a b/#c:0x1234=work.isra.0\" no\n");
}
