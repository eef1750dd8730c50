// SPDX-License-Identifier: GPL-2.0
/* A command line, described by a table that also makes its --help */
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "util/options.h"
#include "util/text.h"

#define OPTIONS_MAX	64
#define HELP_COLUMN	28

/* getopt_long() returns a row's letter, or this plus its index. */
#define FIRST_LONG	256

void words_add(struct words *words, const char *word)
{
	words->list = grow_array(words->list, words->count, sizeof(*words->list));
	words->list[words->count++] = word;
}

const char *take_flag(void *target, const char *value)
{
	(void)value;
	*(bool *)target = true;
	return NULL;
}

const char *take_text(void *target, const char *value)
{
	*(const char **)target = value;
	return *value ? NULL : "a value";
}

const char *take_word(void *target, const char *value)
{
	words_add(target, value);
	return *value ? NULL : "a value";
}

const char *take_number(void *target, const char *value)
{
	return parse_number(value, 0, UINT64_MAX, target) ? NULL : "a number";
}

const char *take_duration(void *target, const char *value)
{
	return parse_time(value, NSEC_PER_USEC, target) ? NULL : "a time such as 100us or 1.5s";
}

const char *take_size_kb(void *target, const char *value)
{
	return parse_size_kb(value, target) ? NULL : "a size such as 512K or 16M";
}

const char *take_choice(void *target, const char *value)
{
	static char wanted[256];
	struct choice *choice = target;
	size_t used = 0;

	for (size_t i = 0; choice->names[i] && used < sizeof(wanted); i++) {
		choice->index = i;
		if (!strcasecmp(value, choice->names[i]))
			return NULL;
		used += snprintf(wanted + used, sizeof(wanted) - used, "%s%s",
				 !i ? "" : choice->names[i + 1] ? ", " : " or ", choice->names[i]);
	}
	return wanted;
}

static bool is_optional(const struct option_row *row)
{
	return row->value && skip_prefix(row->value, "[=");
}

static int argument_of(const struct option_row *row)
{
	return is_optional(row) ? optional_argument : row->value ? required_argument : no_argument;
}

static void show_row(const struct option_row *row)
{
	int width;

	if (!row->take) {
		printf("\n%s:\n", row->help);
		return;
	}

	width = row->letter ? printf("  -%c", row->letter) : printf("    ");
	if (row->name)
		width += printf("%s --%s", row->letter ? "," : " ", row->name);
	if (row->value)
		width += printf("%s%s", is_optional(row) ? "" : " ", row->value);
	printf("%*s  %s\n", width < HELP_COLUMN ? HELP_COLUMN - 2 - width : 0, "", row->help);
}

static void show_help(const struct usage *usage)
{
	const char *line = usage->synopsis;

	for (const char *lead = "usage:"; *line; lead = "", line += *line == '\n') {
		int length = (int)strcspn(line, "\n");

		printf("%-7s%.*s\n", lead, length, line);
		line += length;
	}
	printf("\n%s\n%s", usage->about, usage->options->take ? "\n" : "");
	for (const struct option_row *row = usage->options; row->help; row++)
		show_row(row);
	printf("\n%-*s%s\n%-*s%s\n", HELP_COLUMN, "  -h, --help", "show this",
	       HELP_COLUMN, "  -V, --version", "show the version");
	printf("\nExamples:\n%s\nExit status: 0 done, 1 failed, 2 wrong usage.\n", usage->examples);
}

static int code_of(const struct usage *usage, const struct option_row *row)
{
	return row->letter ?: FIRST_LONG + (int)(row - usage->options);
}

static void describe(const struct usage *usage, char *letters, struct option *names)
{
	letters = stpcpy(letters, usage->runs_command ? "+:hV" : ":hV");
	*names++ = (struct option){ "help", no_argument, NULL, 'h' };
	*names++ = (struct option){ "version", no_argument, NULL, 'V' };

	for (const struct option_row *row = usage->options; row->help; row++) {
		if (row->letter)
			letters += sprintf(letters, "%c%s", row->letter, row->value ? ":" : "");
		if (row->name)
			*names++ = (struct option){ row->name, argument_of(row), NULL,
						    code_of(usage, row) };
	}
}

static void add_use(struct option_uses *uses, const struct option_row *row)
{
	uses->list = grow_array(uses->list, uses->count, sizeof(*uses->list));
	uses->list[uses->count++] = (struct option_use){ row->name, row->value ? optarg : NULL };
}

static void take(const struct usage *usage, int code)
{
	const struct option_row *row = usage->options;
	const char *wanted;

	while (!row->take || code_of(usage, row) != code)
		row++;
	wanted = row->take(row->target, optarg);
	if (wanted && row->name)
		usage_error("--%s takes %s, not '%s'", row->name, wanted, optarg);
	if (wanted)
		usage_error("-%c takes %s, not '%s'", row->letter, wanted, optarg);
	if (usage->uses && row->name)
		add_use(usage->uses, row);
}

static char **parse(const struct usage *usage, int argc, char **argv)
{
	struct option names[OPTIONS_MAX + 3] = {};
	char letters[2 * OPTIONS_MAX + 5];
	int code;

	describe(usage, letters, names);
	for (optind = 0; (code = getopt_long(argc, argv, letters, names, NULL)) >= 0;) {
		const char *word = argv[optind - 1];

		if (code == 'h' || code == 'V') {
			if (code == 'h')
				show_help(usage);
			else
				show_version();
			finish_output();
			exit(EXIT_SUCCESS);
		}
		if (code == ':')
			usage_error("%s needs a value", word);
		if (code == '?' && optopt && optopt < FIRST_LONG && !skip_prefix(word, "--"))
			usage_error("unknown option '-%c'", optopt);
		if (code == '?')
			usage_error(optopt ? "'%s' takes no value" : "unknown option '%s'", word);
		take(usage, code);
	}
	return argv + optind;
}

static size_t add_rows(struct option_row *all, size_t count, const struct option_row *rows)
{
	for (; rows && rows->help; rows++) {
		if (count == OPTIONS_MAX)
			abort();
		all[count++] = *rows;
	}
	return count;
}

/* Returns the operands, followed by NULL. Exits after --help, --version or wrong usage. */
char **parse_options(const struct usage *usage, int argc, char **argv)
{
	struct option_row all[OPTIONS_MAX + 1] = {};
	struct usage joined = *usage;

	add_rows(all, add_rows(all, 0, usage->options), usage->more_options);
	joined.options = all;
	return parse(&joined, argc, argv);
}
