// SPDX-License-Identifier: GPL-2.0
/* Creates, extends, copies and frees parsed configs, and defines the default one. */
#include <kunit/visibility.h>
#include <linux/jhash.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "config.h"

const char * const kptrace_set_names[KPTRACE_USER + 1] = {
	[KPTRACE_CORE]		= "core_kernel_events",
	[KPTRACE_SYSCALLS]	= "syscalls",
	[KPTRACE_NETWORK]	= "network_events",
	[KPTRACE_TIMERS]	= "timer_events",
	[KPTRACE_BLOCK]		= "block_events",
	[KPTRACE_MEMORY]	= "memory_events",
	[KPTRACE_LOCKS]		= "synchronization_events",
	[KPTRACE_USER]		= "user",
};

struct kptrace_line *kptrace_line_new(const char *symbol)
{
	size_t size = strlen(symbol) + 1;
	struct kptrace_line *line = kzalloc(struct_size(line, symbol, size), GFP_KERNEL);

	if (line) {
		memcpy(line->symbol, symbol, size);
		line->hash = jhash(symbol, size, 0);
	}
	return line;
}

void kptrace_line_free(struct kptrace_line *line)
{
	if (line && line->file.dentry)
		path_put(&line->file);
	kfree(line);
}

static struct kptrace_line *copy_line(const struct kptrace_line *line)
{
	size_t size = struct_size(line, symbol, strlen(line->symbol) + 1);
	struct kptrace_line *copy = kmemdup(line, size, GFP_KERNEL);

	if (copy && copy->file.dentry)
		path_get(&copy->file);
	return copy;
}

struct kptrace_config *kptrace_config_new(void)
{
	struct kptrace_config *config = kzalloc(sizeof(*config), GFP_KERNEL);

	if (config) {
		INIT_LIST_HEAD(&config->sets);
		config->stack_depth = KPTRACE_DEPTH_DEFAULT;
	}
	return config;
}
EXPORT_SYMBOL_IF_KUNIT(kptrace_config_new);

void kptrace_config_free(struct kptrace_config *config)
{
	struct kptrace_line *line, *next_line;
	struct kptrace_set *set, *next_set;

	if (!config)
		return;

	list_for_each_entry_safe(set, next_set, &config->sets, node) {
		list_for_each_entry_safe(line, next_line, &set->lines, node)
			kptrace_line_free(line);
		kfree(set);
	}
	put_pid(config->process);
	kfree(config);
}
EXPORT_SYMBOL_IF_KUNIT(kptrace_config_free);

/* Find the set called @name. If there is none, add one that is switched on. */
enum kfi_error kptrace_config_set(struct kptrace_config *config, const char *name,
				  struct kptrace_set **found)
{
	struct kptrace_set *set;
	int id;

	list_for_each_entry(set, &config->sets, node) {
		if (!strcmp(set->name, name)) {
			*found = set;
			return KFI_OK;
		}
	}

	if (list_count_nodes(&config->sets) == KPTRACE_SETS_MAX)
		return KFI_ERR_MANY_SETS;
	set = kzalloc(sizeof(*set), GFP_KERNEL);
	if (!set)
		return KFI_ERR_NO_MEMORY;

	id = match_string(kptrace_set_names, ARRAY_SIZE(kptrace_set_names), name);
	set->id = id < 0 ? KPTRACE_USER : id;
	set->on = true;
	strscpy(set->name, name);
	INIT_LIST_HEAD(&set->lines);
	list_add_tail(&set->node, &config->sets);
	*found = set;
	return KFI_OK;
}

static bool replaces(const struct kptrace_line *line, const struct kptrace_line *old)
{
	return line->hash == old->hash && line->verb == old->verb &&
	       !strcmp(line->symbol, old->symbol) &&
	       (line->verb != KPTRACE_PEG || line->mode == old->mode);
}

static void count_line(struct kptrace_config *config, const struct kptrace_line *line, int change)
{
	config->nr_lines += change;
	if (line->verb != KPTRACE_TRACEPOINT)
		config->nr_actions += change;
	if (!kptrace_in_user_space(line) && kfi_is_glob(line->symbol))
		config->nr_globs += change;
}

/*
 * Append a copy of @line to @set, and drop an earlier line that it replaces. After an
 * error, the caller must not use @config except to free it.
 */
enum kfi_error kptrace_config_add(struct kptrace_config *config, struct kptrace_set *set,
				  const struct kptrace_line *line)
{
	struct kptrace_line *old, *copy = copy_line(line);

	if (!copy)
		return KFI_ERR_NO_MEMORY;

	list_for_each_entry(old, &set->lines, node) {
		if (replaces(line, old)) {
			count_line(config, old, -1);
			list_del(&old->node);
			kptrace_line_free(old);
			break;
		}
	}
	list_add_tail(&copy->node, &set->lines);
	count_line(config, copy, 1);

	if (config->nr_lines > KPTRACE_LINES_MAX)
		return KFI_ERR_MANY_LINES;
	if (config->nr_globs > KPTRACE_GLOBS_MAX)
		return KFI_ERR_MANY_GLOBS;
	return config->nr_actions > KPTRACE_ACTIONS_MAX ? KFI_ERR_MANY_ACTIONS : KFI_OK;
}

static bool is_on_by_default(enum kptrace_set_id id)
{
	return id != KPTRACE_MEMORY && id != KPTRACE_LOCKS;
}

static enum kfi_error add_default_sets(struct kptrace_config *config)
{
	struct kptrace_line *all = kptrace_line_new("*");
	enum kfi_error err = all ? KFI_OK : KFI_ERR_NO_MEMORY;

	for (enum kptrace_set_id id = 0; id < KPTRACE_USER && !err; id++) {
		struct kptrace_set *set;

		err = kptrace_config_set(config, kptrace_set_names[id], &set);
		if (err)
			break;
		set->on = is_on_by_default(id);
		err = kptrace_config_add(config, set, all);
	}
	kptrace_line_free(all);
	return err;
}

struct kptrace_config *kptrace_config_default(void)
{
	struct kptrace_config *config = kptrace_config_new();

	if (config && add_default_sets(config)) {
		kptrace_config_free(config);
		return NULL;
	}
	return config;
}
EXPORT_SYMBOL_IF_KUNIT(kptrace_config_default);

static bool is_default_set(const struct kptrace_set *set)
{
	const struct kptrace_line *line = list_first_entry(&set->lines, typeof(*line), node);

	return set->id != KPTRACE_USER && set->on == is_on_by_default(set->id) &&
	       list_is_singular(&set->lines) && line->verb == KPTRACE_TRACEPOINT &&
	       line->mode == KPTRACE_NO && !strcmp(line->symbol, "*");
}

/* Compare by content, since a program that has saved the default config writes it back. */
bool kptrace_config_is_default(const struct kptrace_config *config)
{
	const struct kptrace_set *set;
	unsigned int nr_sets = 0;

	list_for_each_entry(set, &config->sets, node) {
		if (!is_default_set(set))
			return false;
		nr_sets++;
	}
	return nr_sets == KPTRACE_USER && !config->pid && !config->freeze &&
	       config->stack_depth == KPTRACE_DEPTH_DEFAULT;
}

static enum kfi_error copy_set(struct kptrace_config *config, const struct kptrace_set *from)
{
	const struct kptrace_line *line;
	struct kptrace_set *set;
	enum kfi_error err = kptrace_config_set(config, from->name, &set);

	if (err)
		return err;

	set->on = from->on;
	list_for_each_entry(line, &from->lines, node) {
		struct kptrace_line *copy = copy_line(line);

		if (!copy)
			return KFI_ERR_NO_MEMORY;
		list_add_tail(&copy->node, &set->lines);
	}
	return KFI_OK;
}

struct kptrace_config *kptrace_config_copy(const struct kptrace_config *config)
{
	struct kptrace_config *copy = kmemdup(config, sizeof(*config), GFP_KERNEL);
	const struct kptrace_set *set;

	if (!copy)
		return NULL;

	INIT_LIST_HEAD(&copy->sets);
	get_pid(copy->process);
	list_for_each_entry(set, &config->sets, node) {
		if (copy_set(copy, set)) {
			kptrace_config_free(copy);
			return NULL;
		}
	}
	return copy;
}
EXPORT_SYMBOL_IF_KUNIT(kptrace_config_copy);
