/* SPDX-License-Identifier: GPL-2.0 */
/* What tracing a call costs. calibrate/ measures it, and the start record of a run has it. */
#ifndef _KFI_FUNC_COST_H
#define _KFI_FUNC_COST_H

#include <linux/types.h>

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
	KFI_ENTRY_FILTERED,	/* the general path */
	KFI_ENTRY_WALKED,	/* the general path, with a walk of the callers */
	KFI_NR_ENTRY_PATHS
};

/* The paths that the return of a kept call can take */
enum kfi_return_path {
	KFI_RETURN_FAST,
	KFI_RETURN_GENERAL,
	KFI_RETURN_SUMMED,	/* the general path, with statistics */
	KFI_NR_RETURN_PATHS
};

/**
 * struct kfi_costs - the result of a calibration
 * @valid: the calibration was not disturbed by another user of fgraph
 * @clock_id: the trace clock that stamped its records
 * @of: the cost of each pair of paths
 */
struct kfi_costs {
	bool		valid;
	int		clock_id;
	struct kfi_cost	of[KFI_NR_ENTRY_PATHS][KFI_NR_RETURN_PATHS];
};

#endif /* _KFI_FUNC_COST_H */
