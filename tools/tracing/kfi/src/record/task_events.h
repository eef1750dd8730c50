/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_TASK_EVENTS_H
#define KFI_TASK_EVENTS_H

#include "record/instance.h"

void task_events_enable(struct instance *instance, bool is_flight_recorder);

#endif
