/* SPDX-License-Identifier: GPL-2.0 */
/* Recovering from a crash inside libtracecmd */
#ifndef KFI_GUARD_H
#define KFI_GUARD_H

#include <stdatomic.h>

#include "util/util.h"

extern atomic_bool guard_is_in_library;

/* A callback clears the flag while it runs, so that a crash in our own code is not hidden. */
static inline void guard_set_in_library(bool is_in)
{
	atomic_signal_fence(memory_order_seq_cst);
	atomic_store_explicit(&guard_is_in_library, is_in, memory_order_relaxed);
	atomic_signal_fence(memory_order_seq_cst);
}

bool guard_run(void (*work)(void *data), void *data);

#endif
