// SPDX-License-Identifier: GPL-2.0
/* The percentiles of any number of durations, in bounded memory */
#include "analysis/quantiles.h"

#define PARTS		64U
#define PART_BITS	__builtin_ctz(PARTS)

/* Octave 0 has the values below PARTS, and each further one is twice as wide as the last. */
#define OCTAVES		(64 - PART_BITS + 1)

/* Counting values one by one would miss the cache twice for each. */
#define BATCH		64

static void count_in_octave(struct quantiles *quantiles, uint64_t value)
{
	unsigned int octave = value < PARTS ? 0 : 64 - PART_BITS - __builtin_clzll(value);

	if (!quantiles->octaves[octave])
		quantiles->octaves[octave] = must_have(calloc(PARTS, sizeof(uint64_t)));
	quantiles->octaves[octave][(octave ? value >> (octave - 1) : value) % PARTS]++;
}

static uint64_t middle_of(unsigned int octave, uint64_t part)
{
	return octave ? ((PARTS + part) << (octave - 1)) + (UINT64_C(1) << (octave - 1)) / 2 : part;
}

static void count_values(struct quantiles *quantiles)
{
	for (size_t i = 0; i < quantiles->count - quantiles->counted; i++)
		count_in_octave(quantiles, quantiles->values[i]);
	quantiles->counted = quantiles->count;
}

void quantiles_add(struct quantiles *quantiles, uint64_t value)
{
	quantiles->min = quantiles->count ? min_u64(quantiles->min, value) : value;
	quantiles->max = max_u64(quantiles->max, value);

	if (quantiles->count < QUANTILES_EXACT) {
		quantiles->values = grow_array(quantiles->values, quantiles->count, sizeof(value));
	} else if (!quantiles->octaves) {
		quantiles->octaves = must_have(calloc(OCTAVES, sizeof(uint64_t *)));
		count_values(quantiles);
		quantiles->values = must_have(realloc(quantiles->values, BATCH * sizeof(value)));
	} else if (quantiles->count - quantiles->counted == BATCH) {
		count_values(quantiles);
	}
	quantiles->values[quantiles->count++ - quantiles->counted] = value;
}

static int ascending(const void *a, const void *b)
{
	return descending(*(const uint64_t *)b, *(const uint64_t *)a);
}

/* Returns the smallest value that @percent of the values do not exceed, or 0 if there are none. */
uint64_t quantiles_get(struct quantiles *quantiles, unsigned int percent)
{
	uint64_t rank = max_u64((quantiles->count * percent + 99) / 100, 1), seen = 0;

	if (!quantiles->values)
		return 0;
	if (!quantiles->octaves) {
		qsort(quantiles->values, quantiles->count, sizeof(uint64_t), ascending);
		return quantiles->values[rank - 1];
	}

	count_values(quantiles);
	for (unsigned int octave = 0; octave < OCTAVES; octave++) {
		for (unsigned int part = 0; quantiles->octaves[octave] && part < PARTS; part++) {
			seen += quantiles->octaves[octave][part];
			if (seen >= rank)
				return min_u64(max_u64(middle_of(octave, part), quantiles->min),
					       quantiles->max);
		}
	}
	return 0;
}

void quantiles_free(struct quantiles *quantiles)
{
	for (unsigned int octave = 0; quantiles->octaves && octave < OCTAVES; octave++)
		free(quantiles->octaves[octave]);
	free(quantiles->octaves);
	free(quantiles->values);
}
