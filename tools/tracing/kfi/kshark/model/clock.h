/* SPDX-License-Identifier: GPL-2.0 */
/* From the local clock, which a call's times are on, to the clock of the trace */
#ifndef KFI_KSHARK_CLOCK_H
#define KFI_KSHARK_CLOCK_H

#include "lane.h"

/* A moment on the local clock, and the stamp of the record that was written just after it */
struct clock_sample {
	int64_t	local;
	int64_t	ts;
};

/**
 * struct clock_map - what the records say of the two clocks
 * @samples: after clock_fit(), rising on both clocks; none if the clocks are one
 * @count: of those
 * @stop: the last kfi_stop, which is written long after its moment
 * @rate: stamps for each ns, before the first reading and after the last
 */
struct clock_map {
	struct clock_sample	*samples;
	size_t			count;
	struct clock_sample	stop;
	double			rate;
};

bool clock_add(struct clock_map *map, int64_t local, int64_t ts);
void clock_fit(struct clock_map *map);
int64_t clock_convert(const struct clock_map *map, int64_t local);

#endif
