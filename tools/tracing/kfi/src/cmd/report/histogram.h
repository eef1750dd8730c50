/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_HISTOGRAM_H
#define KFI_HISTOGRAM_H

#include "write/write.h"

/* 0, and 1, 2 and 5 of each power of ten */
#define HISTOGRAM_BUCKETS	(1 + 3 * 19)

/* All zeros is an empty one. */
struct histogram {
	uint64_t	counts[HISTOGRAM_BUCKETS];
	uint64_t	sums[HISTOGRAM_BUCKETS];
};

void histogram_add(struct histogram *histogram, uint64_t ns);
void histogram_describe(const struct histogram *histogram, json_object *rows);
void histogram_print(json_object *rows);

#endif
