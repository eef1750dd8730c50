/* SPDX-License-Identifier: GPL-2.0 */
/* Context switches, whether sched_switch or kptrace logged them */
#ifndef KFI_SWITCHES_H
#define KFI_SWITCHES_H

#include "read/read.h"

bool switch_is_whole(const struct event *event);
bool switch_leaves_runnable(const struct event *event);
bool switch_is_repeated(struct map *last_switches, const struct event *event);

#endif
