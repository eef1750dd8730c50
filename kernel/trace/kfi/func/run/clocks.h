/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A call is timed on the local clock, and the local clocks of two CPUs can be
 * far apart. The start and the stop of a run concern all CPUs, so they are kept
 * on the run's clock, which is the local clock that is furthest behind. On most
 * machines all these clocks agree.
 */
#ifndef _KFI_FUNC_CLOCKS_H
#define _KFI_FUNC_CLOCKS_H

#include "../../../fgraph_frame.h"
#include "engine.h"

/* These convert for this CPU, so the caller must stay on it. */
static inline u64 kfi_to_local_clock(const struct kfi_engine *engine, u64 time)
{
	return time + raw_cpu_read(engine->cpu->clock_lead);
}

static inline u64 kfi_to_run_clock(const struct kfi_engine *engine, u64 local)
{
	return local - min(local, raw_cpu_read(engine->cpu->clock_lead));
}

static inline bool kfi_clocks_differ(const struct kfi_engine *engine)
{
	return READ_ONCE(engine->certain_since) != READ_ONCE(engine->since);
}

/* These may be called in any context. */
u64 kfi_limit_to_present(u64 time, u64 earliest);
u64 kfi_run_clock(const struct kfi_engine *engine);
void kfi_ignore_frames_before(struct kfi_engine *engine, u64 time);
bool kfi_clock_fell_behind(struct kfi_engine *engine);

/* This sleeps, and the engine must be closed. */
void kfi_compare_clocks(struct kfi_engine *engine);

#endif /* _KFI_FUNC_CLOCKS_H */
