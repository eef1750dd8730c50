/* SPDX-License-Identifier: GPL-2.0 */
/* Measuring what tracing a call costs. Other directories include only this header. */
#ifndef _KFI_FUNC_CALIBRATE_H
#define _KFI_FUNC_CALIBRATE_H

#include "../run/run.h"

#ifdef CONFIG_KFI_CALIBRATE
void kfi_calibrate(struct kfi_engine *engine, const struct kfi_plan *plan);
void kfi_calibrate_boot_run(struct kfi_engine *engine);
#else
static inline void kfi_calibrate(struct kfi_engine *engine, const struct kfi_plan *plan) { }
static inline void kfi_calibrate_boot_run(struct kfi_engine *engine) { }
#endif

#endif /* _KFI_FUNC_CALIBRATE_H */
