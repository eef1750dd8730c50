/* SPDX-License-Identifier: GPL-2.0 */
/* A set of addresses: filled, then sealed, then searched. It starts as all zero. */
#ifndef _KFI_FUNC_IPSET_H
#define _KFI_FUNC_IPSET_H

#include <linux/bsearch.h>
#include <linux/types.h>

#include "../../text/text.h"

struct kfi_ipset {
	unsigned long	*ips;
	size_t		count;
	size_t		room;
};

#define KFI_BLOOM_BITS	2048

/* A Bloom filter for sets that would fill the one word of kfi_ipset_mask() */
struct kfi_bloom {
	DECLARE_BITMAP(bits, KFI_BLOOM_BITS);
};

enum kfi_error kfi_ipset_add(struct kfi_ipset *set, unsigned long ip);
void kfi_ipset_seal(struct kfi_ipset *set);
unsigned long kfi_ipset_mask(const struct kfi_ipset *set);
bool kfi_ipset_equal(const struct kfi_ipset *a, const struct kfi_ipset *b);
void kfi_ipset_free(struct kfi_ipset *set);
void kfi_bloom_add(struct kfi_bloom *bloom, const struct kfi_ipset *set);
void kfi_bloom_publish(struct kfi_bloom *to, const struct kfi_bloom *from);

static inline int kfi_ip_compare(const void *a, const void *b)
{
	unsigned long x = *(const unsigned long *)a, y = *(const unsigned long *)b;

	return (x > y) - (x < y);
}

/* This may run in any context. It avoids bsearch(), which can itself be traced. */
static inline bool kfi_ipset_contains(const struct kfi_ipset *set, unsigned long ip)
{
	return __inline_bsearch(&ip, set->ips, set->count, sizeof(ip), kfi_ip_compare);
}

/* Functions are often aligned to 16 bytes, so the low bits say little. */
static __always_inline unsigned long kfi_ip_hash(unsigned long ip)
{
	return ip >> 4;
}

/* If this is false, @ip is not in the set that @mask was made from. If true, it may be. */
static __always_inline bool kfi_mask_has(unsigned long mask, unsigned long ip)
{
	return unlikely(mask >> kfi_ip_hash(ip) % BITS_PER_LONG & 1);
}

static __always_inline bool kfi_bloom_has(const struct kfi_bloom *bloom, unsigned long ip)
{
	return kfi_mask_has(READ_ONCE(bloom->bits[BIT_WORD(kfi_ip_hash(ip) % KFI_BLOOM_BITS)]), ip);
}

#endif /* _KFI_FUNC_IPSET_H */
