/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KPTRACE_ENGINE_H
#define _KFI_KPTRACE_ENGINE_H

#include <linux/mutex.h>

#include "plan.h"

struct trace_array;

/*
 * Protects the config, the plan and the users. It is taken under event_mutex and
 * trace_types_lock, so nothing that takes those may be called under it.
 */
extern struct mutex kptrace_lock;

/* The "error:" line of the status; empty if there is none */
extern char kptrace_error[160];

int kptrace_engine_init(void);
void kptrace_engine_ready(void);

/* Under kptrace_lock. The first two return NULL if they are out of memory. */
const struct kptrace_config *kptrace_current_config(void);
const struct kptrace_plan *kptrace_current_plan(void);
enum kfi_error kptrace_configure(struct kptrace_config **config);
enum kfi_error kptrace_start(struct trace_array *tr, bool with_defaults);
void kptrace_stop(void);

#endif /* _KFI_KPTRACE_ENGINE_H */
