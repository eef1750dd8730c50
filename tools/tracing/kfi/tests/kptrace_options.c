// SPDX-License-Identifier: GPL-2.0
#include "cmd/kptrace/amendment.h"
#include "unit.h"

static struct kptrace_options options;

/* The words of @line last until the next call. */
static char *parse(const char *line)
{
	static char copy[256], *argv[32];
	char *rest = copy;
	int argc = 0;

	memccpy(copy, line, '\0', sizeof(copy));
	argv[argc++] = "kptrace";
	while (*line && rest)
		argv[argc++] = strsep(&rest, " ");
	argv[argc] = NULL;

	free(options.symbols);
	record_request_free(&options.request);
	return kptrace_parse_options(argc, argv, &options);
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
	assert_text(parse(line), NULL);
	assert_text(join(options.symbols, options.symbol_count), symbols);
	assert_text(join(options.request.command, SIZE_MAX), command);
}

TEST(kptrace_needs_no_arguments)
{
	assert_words("", NULL, NULL);
	assert_int_equal(options.action, KPTRACE_RECORD);
	assert_string_equal(options.request.output, "trace.dat");
	assert_int_equal(options.request.buffer_kb, 4096);
	assert_null(options.request.kptrace.config);
	assert_false(options.request.flight_recorder || options.pid || options.stack_depth);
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
		assert_int_equal(options.pid, 7);
		assert_true(options.request.flight_recorder);
	}
}

TEST(a_command_keeps_its_own_options)
{
	assert_words("-f ls -l --help -- x", NULL, "ls -l --help -- x");
	assert_int_equal(options.action, KPTRACE_RECORD);
	assert_words("-- -l", NULL, "-l");
	assert_words("-- report", NULL, "report");
	assert_words("-o report ls report", NULL, "ls report");
	assert_words("--", NULL, NULL);
}

TEST(after_attach_words_are_symbols_up_to_the_dashes)
{
	assert_words("--attach 1 a report -f c -- d -e", "a report c", "d -e");
	assert_true(options.request.flight_recorder);
}

TEST(wrong_usage_is_named)
{
	static const char * const cases[][2] = {
		{ "--bogus", "unknown option '--bogus'" },
		{ "-f -z", "unknown option '-z'" },
		{ "-x", "-x needs a value" },
		{ "--output=", "--output takes the name of a file" },
		{ "--config=", "--config takes the name of a file" },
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

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_text(parse(cases[i][0]), cases[i][1]);
}

TEST(help_wins_over_what_follows)
{
	assert_text(parse("-a 1 --help --bogus"), NULL);
	assert_int_equal(options.action, KPTRACE_HELP);
}

TEST(options_become_statements_of_the_config)
{
	struct function list[] = {
		{ "work.isra.0", "/a b/#c", 0x1234 },
		{ "main.(*T).\"é\"", "/d", 0x100000000 },
	};

	assert_text(parse("-f"), NULL);
	assert_text(kptrace_amendment(&options, &(struct functions){}), "");
	assert_text(parse("-d 3 -a 42 f"), NULL);
	assert_text(kptrace_amendment(&options, &(struct functions){ list, ARRAY_SIZE(list) }),
		    "stackdepth 3\npid 42\nset attach on\n"
		    "tracepoint \"/a b/#c:0x1234=work.isra.0\" entry\n"
		    "tracepoint \"/d:0x100000000=main.__T_.____\" entry\n");
	assert_text(parse("-a 42 f --returns"), NULL);
	assert_text(kptrace_amendment(&options, &(struct functions){ list, 1 }),
		    "pid 42\nset attach on\ntracepoint \"/a b/#c:0x1234=work.isra.0\" no\n");
}
