// SPDX-License-Identifier: GPL-2.0
/* Sorted sets of addresses */
#include <linux/minmax.h>
#include <linux/overflow.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/string.h>

#include "ipset.h"

enum kfi_error kfi_ipset_add(struct kfi_ipset *set, unsigned long ip)
{
	if (set->count == set->room) {
		size_t room = max_t(size_t, 2 * set->room, 16);
		unsigned long *ips = kvrealloc(set->ips, array_size(room, sizeof(ip)), GFP_KERNEL);

		if (!ips)
			return KFI_ERR_NO_MEMORY;
		set->ips = ips;
		set->room = room;
	}
	set->ips[set->count++] = ip;
	return KFI_OK;
}

/* Sort, and drop the repeats. */
void kfi_ipset_seal(struct kfi_ipset *set)
{
	size_t kept = 0;

	sort(set->ips, set->count, sizeof(*set->ips), kfi_ip_compare, NULL);
	for (size_t i = 0; i < set->count; i++) {
		if (!kept || set->ips[i] != set->ips[kept - 1])
			set->ips[kept++] = set->ips[i];
	}
	set->count = kept;
}

/* Returns a one-word Bloom filter of @set, for kfi_mask_has(). */
unsigned long kfi_ipset_mask(const struct kfi_ipset *set)
{
	unsigned long mask = 0;

	for (size_t i = 0; i < set->count; i++)
		mask |= BIT_MASK(kfi_ip_hash(set->ips[i]));
	return mask;
}

void kfi_bloom_add(struct kfi_bloom *bloom, const struct kfi_ipset *set)
{
	for (size_t i = 0; i < set->count; i++)
		__set_bit(kfi_ip_hash(set->ips[i]) % KFI_BLOOM_BITS, bloom->bits);
}

/* Replace a filter that is being read. What is in both never seems to be missing. */
void kfi_bloom_publish(struct kfi_bloom *to, const struct kfi_bloom *from)
{
	for (size_t i = 0; i < ARRAY_SIZE(to->bits); i++)
		WRITE_ONCE(to->bits[i], from->bits[i]);
}

bool kfi_ipset_equal(const struct kfi_ipset *a, const struct kfi_ipset *b)
{
	return a->count == b->count &&
	       (!a->count || !memcmp(a->ips, b->ips, a->count * sizeof(*a->ips)));
}

void kfi_ipset_free(struct kfi_ipset *set)
{
	kvfree(set->ips);
}
