// SPDX-License-Identifier: GPL-2.0
/* Making, changing, copying and freeing a parsed config */
#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "config.h"

bool kfi_is_boot_stage(const char *text)
{
	return !strcmp(text, KFI_START_KERNEL) || !strcmp(text, KFI_TO_USERSPACE);
}

static bool names(const struct kfi_block *block, enum kfi_trigger trigger, const char *text)
{
	return block->trigger[trigger] && !strcmp(block->trigger[trigger], text);
}

/* A stage of the boot has no length, so its entry and its exit are the same. */
bool kfi_block_starts_at(const struct kfi_block *block, const char *stage)
{
	return names(block, KFI_START_ENTRY, stage) || names(block, KFI_START_EXIT, stage);
}

bool kfi_block_stops_at(const struct kfi_block *block, const char *stage)
{
	return names(block, KFI_STOP_ENTRY, stage) || names(block, KFI_STOP_EXIT, stage);
}

/* Add a block of the defaults: start at once, keep every call, never stop. */
enum kfi_error kfi_config_add_block(struct kfi_config *config)
{
	struct kfi_block *block;

	if (config->nr_blocks == KFI_BLOCKS_MAX)
		return KFI_ERR_MANY_BLOCKS;

	block = kzalloc(sizeof(*block), GFP_KERNEL);
	if (!block)
		return KFI_ERR_NO_MEMORY;

	block->bounds.start_time = KFI_NEVER;
	block->bounds.stop_time = KFI_NEVER;
	block->filters.uid = INVALID_UID;
	kfi_list_init(&block->funclist);
	kfi_list_init(&block->under);
	config->blocks[config->nr_blocks++] = block;
	return KFI_OK;
}

static enum kfi_error count_glob(struct kfi_config *config, const char *text)
{
	config->globs += kfi_is_glob(text);
	return config->globs > KFI_GLOBS_MAX ? KFI_ERR_MANY_GLOBS : KFI_OK;
}

/* Add @text to @list, which is one of @config's and does not have it yet. */
enum kfi_error kfi_config_add_name(struct kfi_config *config, struct kfi_list *list,
				   const char *text)
{
	config->name_bytes += strlen(text) + 1;
	if (config->name_bytes > KFI_CONFIG_MAX)
		return KFI_ERR_TOO_BIG;
	return count_glob(config, text) ?: kfi_list_add(list, text);
}

/* Set or replace a trigger of the last block. */
enum kfi_error kfi_config_set_trigger(struct kfi_config *config, enum kfi_trigger trigger,
				      const char *text)
{
	const char **slot = &kfi_config_last(config)->trigger[trigger];

	kfree(*slot);
	*slot = kstrdup(text, GFP_KERNEL);
	return *slot ? count_glob(config, text) : KFI_ERR_NO_MEMORY;
}

/* Give the last block one more test of an argument of the function @text, to be filled in. */
enum kfi_error kfi_config_add_test(struct kfi_config *config, const char *text)
{
	struct kfi_block *block = kfi_config_last(config);
	const char *copy;

	if (block->values.nr_tests == KFI_ARG_TESTS_MAX)
		return KFI_ERR_MANY_ARG_TESTS;

	copy = kstrdup(text, GFP_KERNEL);
	if (!copy)
		return KFI_ERR_NO_MEMORY;
	block->tested[block->values.nr_tests++] = copy;
	return count_glob(config, text);
}

struct kfi_config *kfi_config_new(void)
{
	struct kfi_config *config __free(kfi_config) = kzalloc(sizeof(*config), GFP_KERNEL);

	if (!config || kfi_config_add_block(config))
		return NULL;
	return_ptr(config);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_config_new);

static enum kfi_error copy_list(struct kfi_config *config, struct kfi_list *to,
				const struct kfi_list *from)
{
	const struct kfi_list_entry *entry;

	kfi_list_for_each(entry, from) {
		enum kfi_error err = kfi_config_add_name(config, to, entry->text);

		if (err)
			return err;
	}
	return KFI_OK;
}

static enum kfi_error copy_block(struct kfi_config *config, const struct kfi_block *from)
{
	enum kfi_error err = kfi_config_add_block(config);
	struct kfi_block *to;

	for (enum kfi_trigger i = 0; i < KFI_NR_TRIGGERS && !err; i++) {
		if (from->trigger[i])
			err = kfi_config_set_trigger(config, i, from->trigger[i]);
	}
	for (unsigned int i = 0; i < from->values.nr_tests && !err; i++)
		err = kfi_config_add_test(config, from->tested[i]);
	if (err)
		return err;

	to = kfi_config_last(config);
	to->bounds = from->bounds;
	to->filters = from->filters;
	to->values = from->values;
	to->dropped = from->dropped;
	to->autorepeat = from->autorepeat;
	to->freeze = from->freeze;
	to->prune = from->prune;
	return copy_list(config, &to->funclist, &from->funclist) ?:
	       copy_list(config, &to->under, &from->under);
}

struct kfi_config *kfi_config_copy(const struct kfi_config *config)
{
	struct kfi_config *copy __free(kfi_config) = kzalloc(sizeof(*copy), GFP_KERNEL);

	if (!copy)
		return NULL;

	for (unsigned int i = 0; i < config->nr_blocks; i++) {
		if (copy_block(copy, config->blocks[i]))
			return NULL;
	}
	return_ptr(copy);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_config_copy);

static void free_block(struct kfi_block *block)
{
	for (enum kfi_trigger i = 0; i < KFI_NR_TRIGGERS; i++)
		kfree(block->trigger[i]);
	for (unsigned int i = 0; i < block->values.nr_tests; i++)
		kfree(block->tested[i]);
	kfi_list_clear(&block->funclist);
	kfi_list_clear(&block->under);
	kfree(block);
}

void kfi_config_free(struct kfi_config *config)
{
	if (!config)
		return;

	for (unsigned int i = 0; i < config->nr_blocks; i++)
		free_block(config->blocks[i]);
	kfree(config);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_config_free);
