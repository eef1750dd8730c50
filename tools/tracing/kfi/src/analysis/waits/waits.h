/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Dividing the time of calls into running and waiting. Other directories include
 * only this header.
 */
#ifndef KFI_WAITS_H
#define KFI_WAITS_H

#include "analysis/waits/evidence.h"
#include "analysis/waits/off_cpu.h"
#include "analysis/waits/switches.h"

void waits_divide(struct store *store, struct node_array *nodes, uint32_t index,
		  struct evidence *evidence, const struct task *task);

#endif
