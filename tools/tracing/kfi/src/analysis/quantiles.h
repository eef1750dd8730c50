/* SPDX-License-Identifier: GPL-2.0 */
/* The percentiles of any number of durations, in bounded memory */
#ifndef KFI_QUANTILES_H
#define KFI_QUANTILES_H

#include "util/util.h"

/* Up to this many values are kept exactly. With more, a percentile is within 1%. */
#define QUANTILES_EXACT	1024

/**
 * struct quantiles - a distribution; a zeroed one is empty
 * @count: the number of values
 * @min: the smallest value
 * @max: the largest value
 * @values: the values that are not in @octaves; all of them, up to QUANTILES_EXACT
 * @octaves: beyond that, a histogram for each power of two that occurs
 * @counted: the number of values in @octaves
 */
struct quantiles {
	uint64_t	count;
	uint64_t	min;
	uint64_t	max;
	uint64_t	*values;
	uint64_t	**octaves;
	uint64_t	counted;
};

void quantiles_add(struct quantiles *quantiles, uint64_t value);
uint64_t quantiles_get(struct quantiles *quantiles, unsigned int percent);
void quantiles_free(struct quantiles *quantiles);

#endif
