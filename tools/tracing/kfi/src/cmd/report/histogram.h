/* SPDX-License-Identifier: GPL-2.0 */
/* A histogram of durations, in steps of 1, 2 and 5 */
#ifndef KFI_HISTOGRAM_H
#define KFI_HISTOGRAM_H

#include "write/write.h"

/* One bucket from 0, and three for each power of ten: from 1, 2 and 5 times that power */
#define HISTOGRAM_BUCKETS	(1 + 3 * 19)

/* A zeroed histogram is empty. */
struct histogram {
	uint64_t	counts[HISTOGRAM_BUCKETS];
	uint64_t	sums[HISTOGRAM_BUCKETS];
};

void histogram_add(struct histogram *histogram, uint64_t ns);
void histogram_describe(const struct histogram *histogram, json_object *rows);
void histogram_print(json_object *rows);

#endif
