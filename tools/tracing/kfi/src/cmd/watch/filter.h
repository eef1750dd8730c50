/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's watches */
#ifndef KFI_WATCH_FILTER_H
#define KFI_WATCH_FILTER_H

#include "util/base.h"

#define WATCH_FILTER	"ksym_trace_filter"
#define WATCH_COUNTS	"ksym_trace_stat"

/**
 * struct watch_count - a watch's row of an instance's ksym_trace_stat
 * @name: of the variable
 * @hits: those that passed its conditions
 * @lost: records that a buffer refused
 * @state: armed, paused, idle or why it was disarmed, and any blind time
 */
struct watch_count {
	const char	*name;
	uint64_t	hits;
	uint64_t	lost;
	const char	*state;
};

void filter_require(void);
void filter_add(const char *requests);
bool filter_is_in_use(void);
bool watch_count_next(char **text, struct watch_count *watch);

#endif
