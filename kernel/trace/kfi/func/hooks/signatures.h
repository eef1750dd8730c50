/* SPDX-License-Identifier: GPL-2.0 */
/* The signature of each function that has a known one, by its site */
#ifndef _KFI_FUNC_SIGNATURES_H
#define _KFI_FUNC_SIGNATURES_H

#include <linux/hash.h>

#include "../../types/types.h"

struct kfi_sites;

/* A free slot has no site, and the signature of a function that is not known. */
struct kfi_signature_slot {
	unsigned long		ip;
	struct kfi_signature	signature;
};

/**
 * struct kfi_signatures - a hash table; it starts as all zero
 * @slots: at least one is free
 * @mask: the number of @slots, less one
 */
struct kfi_signatures {
	struct kfi_signature_slot	*slots;
	u32				mask;
};

enum kfi_error kfi_signatures_make(struct kfi_signatures *table, const struct kfi_sites *sites);
void kfi_signatures_free(struct kfi_signatures *table);

/* This may run in any context. Returns the slot of @ip, or a free one. */
static __always_inline struct kfi_signature_slot *
kfi_signature_slot(const struct kfi_signatures *table, unsigned long ip)
{
	for (u32 hash = __hash_32(ip) >> 12; ; hash++) {
		struct kfi_signature_slot *slot = &table->slots[hash & table->mask];

		if (!slot->ip || slot->ip == ip)
			return slot;
	}
}

#endif /* _KFI_FUNC_SIGNATURES_H */
