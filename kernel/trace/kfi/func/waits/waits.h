/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Measuring the time in which tasks do not run, and logging the cause of each long
 * wait. Other directories include only this header.
 *
 *   switched out      timer due    woken      switched in
 *        +---- asleep -----+-- late --+-- runnable --+
 *        |                            |              |
 *   mark the frames            save the waker    kfi_wait:  who woke it, and where
 *                                                kfi_delay: who made the timer late
 *                                                kfi_delay: who had the CPU
 *
 * Hooks in the scheduler and around interrupts keep each task's ledger, from which
 * call/ takes the parts of a call. They also keep a short history of each CPU. A
 * wait is logged when it ends, by each engine whose mintime it reaches. One set of
 * hooks serves all engines, and is in while any engine is hooked.
 */
#ifndef _KFI_FUNC_WAITS_H
#define _KFI_FUNC_WAITS_H

#include "../run/run.h"

/* These need kfi_lock. */
int kfi_waits_attach(struct kfi_engine *engine);
void kfi_waits_detach(struct kfi_engine *engine);

#endif /* _KFI_FUNC_WAITS_H */
