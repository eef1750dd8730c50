/* SPDX-License-Identifier: GPL-2.0 */
/* The lists of "filter funclist" and "filter under" */
#ifndef _KFI_FUNC_NAMELIST_H
#define _KFI_FUNC_NAMELIST_H

#include <linux/hashtable.h>
#include <linux/list.h>

#include "../../text/text.h"

struct kfi_list_entry {
	struct list_head	node;
	struct hlist_node	hash;
	char			text[];
};

/**
 * struct kfi_list - names of functions in their canonical text, each once
 * @entries: a list of struct kfi_list_entry, in the order written
 * @by_text: a hash table of the same entries
 */
struct kfi_list {
	struct list_head	entries;
	DECLARE_HASHTABLE(by_text, 7);
};

#define kfi_list_for_each(entry, list) list_for_each_entry(entry, &(list)->entries, node)

static inline bool kfi_list_empty(const struct kfi_list *list)
{
	return list_empty(&list->entries);
}

void kfi_list_init(struct kfi_list *list);
bool kfi_list_contains(const struct kfi_list *list, const char *text);
enum kfi_error kfi_list_add(struct kfi_list *list, const char *text);
void kfi_list_clear(struct kfi_list *list);

#endif /* _KFI_FUNC_NAMELIST_H */
