// SPDX-License-Identifier: GPL-2.0
/* A hash table from a pair of numbers to a pointer, with linear probing */
#include "util/map.h"

static void grow(struct map *map)
{
	const struct map old = *map;

	map->size = old.size ? old.size * 2 : 8;
	map->slots = must_have(calloc(map->size, sizeof(*map->slots)));
	for (size_t i = 0; i < old.size; i++) {
		if (old.slots[i].value)
			*map_slot(map, old.slots[i].key[0], old.slots[i].key[1]) = old.slots[i];
	}
	free(old.slots);
}

/* Set the value of a key, replacing any earlier one. @value must not be NULL. */
void map_put(struct map *map, uint64_t a, uint64_t b, void *value)
{
	struct map_slot *slot;

	if (map->count >= map->size / 2)
		grow(map);
	slot = map_slot(map, a, b);
	map->count += !slot->value;
	*slot = (struct map_slot){ { a, b }, value };
}

/* Returns the value of a key. A new key gets a zeroed allocation of @size bytes as its value. */
void *map_get_or_make(struct map *map, uint64_t a, uint64_t b, size_t size)
{
	void *value = map_get(map, a, b);

	if (!value) {
		value = must_have(calloc(1, size));
		map_put(map, a, b, value);
	}
	return value;
}

/* Returns the value that the key had, or NULL. */
void *map_remove(struct map *map, uint64_t a, uint64_t b)
{
	void *value = map_get(map, a, b);
	size_t mask = map->size - 1, hole;

	if (!value)
		return NULL;

	/* Move up each key whose search would end at the hole. */
	hole = map_slot(map, a, b) - map->slots;
	for (size_t at = (hole + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
		size_t home = map_home(map, map->slots[at].key[0], map->slots[at].key[1]);

		if (((at - home) & mask) >= ((at - hole) & mask)) {
			map->slots[hole] = map->slots[at];
			hole = at;
		}
	}
	map->slots[hole].value = NULL;
	map->count--;
	return value;
}

/* Returns the values in no particular order, followed by NULL. The caller frees the array. */
void **map_values(const struct map *map)
{
	void **values = must_have(calloc(map->count + 1, sizeof(*values)));

	for (size_t i = 0, count = 0; i < map->size; i++) {
		if (map->slots[i].value)
			values[count++] = map->slots[i].value;
	}
	return values;
}

/* Empty the map, which can then be used again. @free_value may be NULL. */
void map_free(struct map *map, void (*free_value)(void *value))
{
	for (size_t i = 0; free_value && i < map->size; i++) {
		if (map->slots[i].value)
			free_value(map->slots[i].value);
	}
	free(map->slots);
	*map = (struct map){};
}
