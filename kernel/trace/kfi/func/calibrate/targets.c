// SPDX-License-Identifier: GPL-2.0
/* The only functions of kfi that can be traced. Only the calibration calls them. */
#include <linux/compiler.h>

#include "targets.h"

noinline void kfi_cost_leaf(void)
{
	barrier();
}

noinline void kfi_cost_nest(unsigned int levels, struct kfi_batch *batch)
{
	if (levels > 1)
		kfi_cost_nest(levels - 1, batch);
	else
		kfi_cost_run_batch(batch);
	/* Prevent a tail call. */
	barrier();
}
