/* SPDX-License-Identifier: GPL-2.0 */
/* The percentiles of any number of durations, in bounded memory */
#ifndef KFI_QUANTILES_H
#define KFI_QUANTILES_H

#include "util/util.h"

/* Up to so many are kept as they are. Past that a result is within 1%. */
#define QUANTILES_EXACT	1024

/**
 * struct quantiles - all zeros is an empty one
 * @count: of the values
 * @min: the least
 * @max: the greatest
 * @values: while they are few
 * @octaves: then, for each power of two that occurs, the counts of its equal parts
 */
struct quantiles {
	uint64_t	count;
	uint64_t	min;
	uint64_t	max;
	uint64_t	*values;
	uint64_t	**octaves;
};

void quantiles_add(struct quantiles *quantiles, uint64_t value);
uint64_t quantiles_get(struct quantiles *quantiles, unsigned int percent);
void quantiles_free(struct quantiles *quantiles);

#endif
