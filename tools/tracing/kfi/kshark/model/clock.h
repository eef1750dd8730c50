/* SPDX-License-Identifier: GPL-2.0 */
/* Converting from the local clock, on which a call's times are, to the clock of the trace */
#ifndef KFI_KSHARK_CLOCK_H
#define KFI_KSHARK_CLOCK_H

#include "lane.h"

/* A time on the local clock, and the timestamp of the record that was written just after it */
struct clock_sample {
	int64_t	local;
	int64_t	ts;
};

/**
 * struct clock_map - how the two clocks relate
 * @samples: the samples; after clock_fit() they rise on both clocks, and there are none if the
 *	clocks are the same
 * @count: the number of @samples
 * @stop: the sample of the last kfi_stop, whose record is written long after the stop
 * @rate: the trace clock's ticks per ns, used before the first sample and after the last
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
void clock_convert_lane(const struct clock_map *map, struct lane *lane);

#endif
