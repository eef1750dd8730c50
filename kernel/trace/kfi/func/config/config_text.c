// SPDX-License-Identifier: GPL-2.0
/* The canonical text of a config */
#include <kunit/visibility.h>
#include <linux/errname.h>
#include <linux/export.h>
#include <linux/seq_buf.h>
#include <linux/user_namespace.h>

#include "config.h"

static void print_time(struct seq_buf *out, const char *before, u64 ns)
{
	seq_buf_puts(out, before);
	kfi_print_time(out, ns);
	seq_buf_putc(out, '\n');
}

static void print_name(struct seq_buf *out, const char *text)
{
	seq_buf_printf(out, kfi_is_reserved(text) ? " \"%s\"" : " %s", text);
}

static void print_trigger(struct seq_buf *out, const char *words, const struct kfi_block *block,
			  enum kfi_trigger trigger)
{
	if (!block->trigger[trigger])
		return;

	seq_buf_printf(out, "  trigger %s", words);
	print_name(out, block->trigger[trigger]);
	if (trigger == KFI_STOP_SLOW)
		print_time(out, " ", block->bounds.slow);
	else
		seq_buf_putc(out, '\n');
}

static void print_triggers(struct seq_buf *out, const struct kfi_block *block)
{
	const struct kfi_bounds *bounds = &block->bounds;

	print_trigger(out, "start entry", block, KFI_START_ENTRY);
	print_trigger(out, "start exit", block, KFI_START_EXIT);
	if (bounds->start_time != KFI_NEVER) {
		seq_buf_puts(out, "  trigger start time ");
		print_time(out, bounds->relative ? "+" : "", bounds->start_time);
	}

	print_trigger(out, "stop entry", block, KFI_STOP_ENTRY);
	print_trigger(out, "stop exit", block, KFI_STOP_EXIT);
	if (bounds->stop_time != KFI_NEVER)
		print_time(out, "  trigger stop time ", bounds->stop_time);
	if (bounds->full)
		seq_buf_puts(out, "  trigger stop full\n");
	print_trigger(out, "stop slow", block, KFI_STOP_SLOW);
	print_trigger(out, "stop failed", block, KFI_STOP_FAILED);
}

static void print_list(struct seq_buf *out, const char *filter, const struct kfi_list *list)
{
	const struct kfi_list_entry *entry;

	if (kfi_list_empty(list))
		return;

	seq_buf_printf(out, "  filter %s", filter);
	kfi_list_for_each(entry, list)
		print_name(out, entry->text);
	seq_buf_puts(out, " fend\n");
}

static void print_filters(struct seq_buf *out, const struct kfi_block *block)
{
	const struct kfi_filters *filters = &block->filters;

	if (filters->has_mintime)
		print_time(out, "  filter mintime ", filters->mintime);
	if (filters->maxtime)
		print_time(out, "  filter maxtime ", filters->maxtime);
	if (filters->context == KFI_CONTEXT_NOINTS)
		seq_buf_puts(out, "  filter noints\n");
	if (filters->context == KFI_CONTEXT_ONLYINTS)
		seq_buf_puts(out, "  filter onlyints\n");
	print_list(out, "funclist", &block->funclist);
	print_list(out, "under", &block->under);
	if (filters->depth)
		seq_buf_printf(out, "  filter depth %u\n", filters->depth);
	if (uid_valid(filters->uid))
		seq_buf_printf(out, "  filter uid %u\n", from_kuid(&init_user_ns, filters->uid));
}

static void print_failed(struct seq_buf *out, const struct kfi_value_rules *rules)
{
	seq_buf_puts(out, "  filter failed");
	for (unsigned int i = 0; i < rules->nr_errors; i++) {
		if (errname(rules->errors[i]))
			seq_buf_printf(out, " %s", errname(rules->errors[i]));
		else
			seq_buf_printf(out, " %u", rules->errors[i]);
	}
	seq_buf_putc(out, '\n');
}

static void print_test(struct seq_buf *out, const char *func, const struct kfi_arg_test *test)
{
	seq_buf_puts(out, "  filter arg");
	print_name(out, func);
	seq_buf_printf(out, " %u %s ", test->arg + 1, kfi_test_names[test->test]);
	if (test->is_negative || test->operand <= U16_MAX)
		seq_buf_printf(out, "%lld\n", test->operand);
	else
		seq_buf_printf(out, "0x%llx\n", test->operand);
}

static void print_values(struct seq_buf *out, const struct kfi_block *block)
{
	const struct kfi_value_rules *rules = &block->values;

	if (rules->failed)
		print_failed(out, rules);
	for (unsigned int i = 0; i < rules->nr_tests; i++)
		print_test(out, block->tested[i], &rules->tests[i]);
	if (rules->result)
		seq_buf_puts(out, "  option result\n");
	if (rules->args)
		seq_buf_puts(out, "  option args\n");
}

void kfi_config_print(const struct kfi_config *config, struct seq_buf *out)
{
	for (unsigned int i = 0; i < config->nr_blocks; i++) {
		const struct kfi_block *block = config->blocks[i];

		seq_buf_puts(out, "begin\n");
		print_triggers(out, block);
		print_filters(out, block);
		print_values(out, block);
		if (block->dropped)
			seq_buf_printf(out, "  option %sdropped\n",
				       block->dropped == KFI_OPTION_OFF ? "no" : "");
		if (block->bounds.logentries)
			seq_buf_printf(out, "  logentries %llu\n", block->bounds.logentries);
		if (block->autorepeat)
			seq_buf_puts(out, "  autorepeat\n");
		if (block->freeze)
			seq_buf_puts(out, "  freeze\n");
		if (block->prune)
			seq_buf_puts(out, "  prune\n");
		seq_buf_puts(out, "end\n");
	}
}
EXPORT_SYMBOL_IF_KUNIT(kfi_config_print);

/* Is @config one block with no statement in it? */
bool kfi_config_is_default(const struct kfi_config *config)
{
	DECLARE_SEQ_BUF(out, sizeof("begin\nend\n"));

	kfi_config_print(config, &out);
	return !seq_buf_has_overflowed(&out);
}
