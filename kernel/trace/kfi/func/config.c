// SPDX-License-Identifier: GPL-2.0
/* The contents of kfi/config, and their canonical text */
#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/jhash.h>
#include <linux/seq_buf.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/user_namespace.h>

#include "../operands.h"
#include "config.h"
#include "parse.h"

static u32 hash_of(const char *text)
{
	return jhash(text, strlen(text), 0);
}

bool kfi_list_contains(const struct kfi_list *list, const char *text)
{
	const struct kfi_list_entry *entry;

	hash_for_each_possible(list->by_text, entry, hash, hash_of(text)) {
		if (!strcmp(entry->text, text))
			return true;
	}
	return false;
}

enum kfi_error kfi_list_add(struct kfi_list *list, const char *text, bool glob)
{
	size_t size = strlen(text) + 1;
	struct kfi_list_entry *entry;

	if (glob && list->globs == KFI_GLOBS_MAX)
		return KFI_ERR_MANY_GLOBS;

	entry = kmalloc(struct_size(entry, text, size), GFP_KERNEL);
	if (!entry)
		return KFI_ERR_NO_MEMORY;

	memcpy(entry->text, text, size);
	list_add_tail(&entry->node, &list->entries);
	hash_add(list->by_text, &entry->hash, hash_of(text));
	list->globs += glob;
	list->bytes += size;
	return KFI_OK;
}

static enum kfi_error copy_list(struct kfi_list *to, const struct kfi_list *from)
{
	const struct kfi_list_entry *entry;

	kfi_list_for_each(entry, from) {
		enum kfi_error err = kfi_list_add(to, entry->text, false);

		if (err)
			return err;
	}
	to->globs = from->globs;
	return KFI_OK;
}

static void free_list(struct kfi_list *list)
{
	struct kfi_list_entry *entry, *next;

	list_for_each_entry_safe(entry, next, &list->entries, node)
		kfree(entry);
}

/* The defaults: keep every call. */
struct kfi_config *kfi_config_new(void)
{
	struct kfi_config *config = kzalloc(sizeof(*config), GFP_KERNEL);

	if (!config)
		return NULL;

	config->filters.uid = INVALID_UID;
	INIT_LIST_HEAD(&config->funclist.entries);
	INIT_LIST_HEAD(&config->under.entries);
	return config;
}
EXPORT_SYMBOL_IF_KUNIT(kfi_config_new);

struct kfi_config *kfi_config_copy(const struct kfi_config *config)
{
	struct kfi_config *copy __free(kfi_config) = kfi_config_new();

	if (!copy || copy_list(&copy->funclist, &config->funclist) ||
	    copy_list(&copy->under, &config->under))
		return NULL;

	copy->filters = config->filters;
	return_ptr(copy);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_config_copy);

void kfi_config_free(struct kfi_config *config)
{
	if (!config)
		return;

	free_list(&config->funclist);
	free_list(&config->under);
	kfree(config);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_config_free);

static void print_time(struct seq_buf *out, const char *filter, u64 ns)
{
	seq_buf_printf(out, "  filter %s ", filter);
	kfi_print_time(out, ns);
	seq_buf_putc(out, '\n');
}

static void print_list(struct seq_buf *out, const char *filter, const struct kfi_list *list)
{
	const struct kfi_list_entry *entry;

	if (kfi_list_empty(list))
		return;

	seq_buf_printf(out, "  filter %s", filter);
	kfi_list_for_each(entry, list)
		seq_buf_printf(out, kfi_is_reserved(entry->text) ? " \"%s\"" : " %s", entry->text);
	seq_buf_puts(out, " fend\n");
}

void kfi_config_print(const struct kfi_config *config, struct seq_buf *out)
{
	const struct kfi_filters *filters = &config->filters;

	seq_buf_puts(out, "begin\n");
	if (filters->has_mintime)
		print_time(out, "mintime", filters->mintime);
	if (filters->maxtime)
		print_time(out, "maxtime", filters->maxtime);
	if (filters->context == KFI_CONTEXT_NOINTS)
		seq_buf_puts(out, "  filter noints\n");
	if (filters->context == KFI_CONTEXT_ONLYINTS)
		seq_buf_puts(out, "  filter onlyints\n");
	print_list(out, "funclist", &config->funclist);
	print_list(out, "under", &config->under);
	if (filters->depth)
		seq_buf_printf(out, "  filter depth %u\n", filters->depth);
	if (uid_valid(filters->uid))
		seq_buf_printf(out, "  filter uid %u\n", from_kuid(&init_user_ns, filters->uid));
	seq_buf_puts(out, "end\n");
}
EXPORT_SYMBOL_IF_KUNIT(kfi_config_print);
