/* SPDX-License-Identifier: GPL-2.0 */
/* The two functions that the calibration traces, and the one that they call back */
#ifndef _KFI_FUNC_TARGETS_H
#define _KFI_FUNC_TARGETS_H

struct kfi_batch;

void kfi_cost_leaf(void);
void kfi_cost_nest(unsigned int levels, struct kfi_batch *batch);
void kfi_cost_run_batch(struct kfi_batch *batch);

#endif /* _KFI_FUNC_TARGETS_H */
