/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hash table from a pair of numbers to a pointer. Lookups are inline, since each
 * record needs some.
 */
#ifndef KFI_MAP_H
#define KFI_MAP_H

#include "util/base.h"

struct map_slot {
	uint64_t	key[2];
	void		*value;
};

/**
 * struct map - a hash table; a zeroed one is empty
 * @slots: the array; a slot whose value is NULL is free
 * @size: the number of slots, a power of two
 * @count: the number of slots in use
 */
struct map {
	struct map_slot	*slots;
	size_t		size;
	size_t		count;
};

static inline size_t map_home(const struct map *map, uint64_t a, uint64_t b)
{
	uint64_t hash = (a ^ b * 0xc2b2ae3d27d4eb4fULL) * 0x9e3779b97f4a7c15ULL;

	return (hash ^ hash >> 32) & (map->size - 1);
}

/* Returns the slot that holds the key, or the free slot where the key would go. */
static inline struct map_slot *map_slot(const struct map *map, uint64_t a, uint64_t b)
{
	for (size_t at = map_home(map, a, b); ; at = (at + 1) & (map->size - 1)) {
		struct map_slot *slot = &map->slots[at];

		if (!slot->value || (slot->key[0] == a && slot->key[1] == b))
			return slot;
	}
}

/* Returns NULL if there is no such key. */
static inline void *map_get(const struct map *map, uint64_t a, uint64_t b)
{
	return map->size ? map_slot(map, a, b)->value : NULL;
}

void map_put(struct map *map, uint64_t a, uint64_t b, void *value);
void *map_get_or_make(struct map *map, uint64_t a, uint64_t b, size_t size);
void *map_remove(struct map *map, uint64_t a, uint64_t b);
void **map_values(const struct map *map);
void map_free(struct map *map, void (*free_value)(void *value));

#endif
