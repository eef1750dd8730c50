/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A run: its state, its start and stop, its counters and clocks, and its
 * records other than those of calls. Other directories include only this header.
 *
 * Nothing here looks at a call or at fgraph's frames, so the hot path can use
 * all of it, and none of it needs the hot path.
 */
#ifndef _KFI_FUNC_RUN_H
#define _KFI_FUNC_RUN_H

#include "clocks.h"
#include "engine.h"
#include "filters.h"
#include "log.h"

#endif /* _KFI_FUNC_RUN_H */
