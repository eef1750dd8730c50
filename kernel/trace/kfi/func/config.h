/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of kfi/config */
#ifndef _KFI_FUNC_CONFIG_H
#define _KFI_FUNC_CONFIG_H

#include <linux/cleanup.h>
#include <linux/hashtable.h>
#include <linux/list.h>
#include <linux/uidgid.h>

#include "../errors.h"

struct seq_buf;

/* Each glob is tried on every function. A message in errors.c names this limit. */
#define KFI_GLOBS_MAX	256

enum kfi_context {
	KFI_CONTEXT_ANY,
	KFI_CONTEXT_NOINTS,
	KFI_CONTEXT_ONLYINTS,
};

/**
 * struct kfi_filters - the filters that have a single value
 * @mintime: in ns; shorter calls are dropped
 * @maxtime: in ns; longer calls are dropped, unless this is 0
 * @has_mintime: if not, tracing_thresh stands in for @mintime
 * @context: tasks, interrupts or both
 * @depth: calls this deep or deeper are dropped, unless this is 0
 * @uid: calls by other users are dropped, if this is valid
 */
struct kfi_filters {
	u64			mintime;
	u64			maxtime;
	bool			has_mintime;
	enum kfi_context	context;
	unsigned int		depth;
	kuid_t			uid;
};

struct kfi_list_entry {
	struct list_head	node;
	struct hlist_node	hash;
	char			text[];
};

/**
 * struct kfi_list - names of functions in their canonical text, each once
 * @entries: of struct kfi_list_entry, in the order written
 * @by_text: the same entries
 * @globs: how many of them are globs
 * @bytes: the room that they take in the config's text
 */
struct kfi_list {
	struct list_head	entries;
	DECLARE_HASHTABLE(by_text, 7);
	unsigned int		globs;
	size_t			bytes;
};

#define kfi_list_for_each(entry, list) list_for_each_entry(entry, &(list)->entries, node)

struct kfi_config {
	struct kfi_filters	filters;
	struct kfi_list		funclist;
	struct kfi_list		under;
};

static inline bool kfi_list_empty(const struct kfi_list *list)
{
	return list_empty(&list->entries);
}

bool kfi_list_contains(const struct kfi_list *list, const char *text);
enum kfi_error kfi_list_add(struct kfi_list *list, const char *text, bool glob);

struct kfi_config *kfi_config_new(void);
struct kfi_config *kfi_config_copy(const struct kfi_config *config);
void kfi_config_free(struct kfi_config *config);
void kfi_config_print(const struct kfi_config *config, struct seq_buf *out);

DEFINE_FREE(kfi_config, struct kfi_config *, kfi_config_free(_T))

#endif /* _KFI_FUNC_CONFIG_H */
