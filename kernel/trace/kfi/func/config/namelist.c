// SPDX-License-Identifier: GPL-2.0
/* Lists of function names, which keep their order and can be searched quickly */
#include <linux/jhash.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "namelist.h"

static u32 hash_of(const char *text)
{
	return jhash(text, strlen(text), 0);
}

void kfi_list_init(struct kfi_list *list)
{
	INIT_LIST_HEAD(&list->entries);
	hash_init(list->by_text);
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

enum kfi_error kfi_list_add(struct kfi_list *list, const char *text)
{
	size_t size = strlen(text) + 1;
	struct kfi_list_entry *entry = kmalloc(struct_size(entry, text, size), GFP_KERNEL);

	if (!entry)
		return KFI_ERR_NO_MEMORY;

	memcpy(entry->text, text, size);
	list_add_tail(&entry->node, &list->entries);
	hash_add(list->by_text, &entry->hash, hash_of(text));
	return KFI_OK;
}

void kfi_list_clear(struct kfi_list *list)
{
	struct kfi_list_entry *entry, *next;

	list_for_each_entry_safe(entry, next, &list->entries, node)
		kfree(entry);
	kfi_list_init(list);
}
