/* SPDX-License-Identifier: GPL-2.0 */
/* Drawing stacks as a flame graph */
#ifndef KFI_FLAME_DRAW_H
#define KFI_FLAME_DRAW_H

#include "analysis/analysis.h"

enum flame_kind {
	FLAME_ALL,	/* the time of all tasks */
	FLAME_WAITS,	/* only their time off the CPU */
	FLAME_BOOT,	/* the critical path of a boot */
};

void draw_flame(const struct stacks *stacks, enum flame_kind kind, const char *title,
		const char *source);

#endif
