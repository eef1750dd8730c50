/* SPDX-License-Identifier: GPL-2.0 */
/* What tracing a call costs. calibrate/ measures it, and the start record of a run has it. */
#ifndef _KFI_FUNC_COST_H
#define _KFI_FUNC_COST_H

#include <linux/types.h>

struct kfi_engine;

/**
 * struct kfi_cost - in picoseconds; all zero if the cost is not known
 * @kept: what a kept call at depth 0 adds to the calls around it
 * @level: what is added to @kept for each level of depth
 * @inside: the part of @kept that falls in the call's own duration
 * @dropped: what a call under mintime adds to the calls around it
 */
struct kfi_cost {
	u32	kept;
	u32	level;
	u32	inside;
	u32	dropped;
};

/* The paths that the entry of a call can take through the hot path */
enum kfi_entry_path {
	KFI_ENTRY_FAST,
	KFI_ENTRY_BY_TASK,	/* a filter looks at the task */
	KFI_ENTRY_BY_CALLER,	/* a filter looks at the caller's frame */
	KFI_NR_ENTRY_PATHS
};

/* The paths that the return of a kept call can take. A dropped call takes one of the first two. */
enum kfi_return_path {
	KFI_RETURN_FAST,
	KFI_RETURN_CHECKED,	/* the same, after a test for the stop triggers */
	KFI_RETURN_GENERAL,
	KFI_RETURN_SUMMED,	/* the general path, with statistics */
	KFI_NR_RETURN_PATHS
};

/* The paths that the calls of a run take */
struct kfi_paths {
	enum kfi_entry_path	entry;
	enum kfi_return_path	kept;
	enum kfi_return_path	dropped;
};

/**
 * struct kfi_costs - the result of a calibration
 * @valid: the calibration was not disturbed by another user of fgraph
 * @clock_id: the trace clock that stamped its records
 * @of: the cost of each pair of paths; during the boot, only of those that a run needs
 */
struct kfi_costs {
	bool		valid;
	int		clock_id;
	struct kfi_cost	of[KFI_NR_ENTRY_PATHS][KFI_NR_RETURN_PATHS];
};

/* These may be called in any context. */
struct kfi_paths kfi_paths_of(const struct kfi_engine *engine);
struct kfi_cost kfi_cost_of(const struct kfi_engine *engine);

#endif /* _KFI_FUNC_COST_H */
