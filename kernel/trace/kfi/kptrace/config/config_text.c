// SPDX-License-Identifier: GPL-2.0
/* Prints a config in its canonical form, which parses to the same config. */
#include <kunit/visibility.h>
#include <linux/ctype.h>
#include <linux/export.h>
#include <linux/seq_buf.h>

#include "config.h"

const char * const kptrace_verbs[KPTRACE_PEG + 1] = {
	[KPTRACE_TRACEPOINT]	= "tracepoint",
	[KPTRACE_STARTON]	= "starton",
	[KPTRACE_STOPON]	= "stopon",
	[KPTRACE_PEG]		= "peg",
};

const char * const kptrace_modes[KPTRACE_RETURN + 1] = {
	[KPTRACE_NO]		= "no",
	[KPTRACE_YES]		= "yes",
	[KPTRACE_ENTRY]		= "entry",
	[KPTRACE_ENTRY_STACK]	= "entry+stack",
	[KPTRACE_OFF]		= "off",
	[KPTRACE_RETURN]	= "return",
};

static bool needs_quotes(const char *word)
{
	for (const char *c = word; *c; c++) {
		if (!isascii(*c) || isspace(*c) || *c == ',' || *c == '#')
			return true;
	}
	return kptrace_is_reserved(word);
}

static void print_operand(struct seq_buf *out, const char *word)
{
	seq_buf_printf(out, needs_quotes(word) ? " \"%s\"" : " %s", word);
}

static void print_line(struct seq_buf *out, const struct kptrace_line *line)
{
	seq_buf_puts(out, kptrace_verbs[line->verb]);
	if (line->verb == KPTRACE_PEG)
		print_operand(out, line->peg);
	print_operand(out, line->symbol);
	if (line->verb != KPTRACE_PEG || line->mode == KPTRACE_RETURN)
		print_operand(out, kptrace_modes[line->mode]);
	seq_buf_putc(out, '\n');
}

void kptrace_config_print(const struct kptrace_config *config, struct seq_buf *out)
{
	const struct kptrace_line *line;
	const struct kptrace_set *set;

	/* Always print this, since an empty text would stand for the default config. */
	seq_buf_printf(out, "stackdepth %u\n", config->stack_depth);
	if (config->pid)
		seq_buf_printf(out, "pid %d\n", config->pid);
	if (config->freeze)
		seq_buf_puts(out, "freeze\n");

	list_for_each_entry(set, &config->sets, node) {
		seq_buf_puts(out, "set");
		print_operand(out, set->name);
		seq_buf_puts(out, set->on ? " on\n" : " off\n");
		list_for_each_entry(line, &set->lines, node)
			print_line(out, line);
	}
}
EXPORT_SYMBOL_IF_KUNIT(kptrace_config_print);
