// SPDX-License-Identifier: GPL-2.0
/*
 * The set synchronization_events: locks that sleep. The argument is the lock, and the
 * duration is the time spent waiting for it.
 */
#include "sets.h"

#define RENAMED_BY_LOCKDEP(name, other) \
	{ #name, KPTRACE_LOCKS, .symbols = { #name, other }, .nr_args = 1 }

/* With lockdep, some of the functions exist only in their _nested form. */
#define LOCK_FUNCTION(name) RENAMED_BY_LOCKDEP(name, #name "_nested")

static const struct kptrace_def defs[] = {
	LOCK_FUNCTION(mutex_lock),
	LOCK_FUNCTION(mutex_lock_interruptible),
	LOCK_FUNCTION(mutex_lock_killable),
	LOCK_FUNCTION(mutex_trylock),
	LOCK_FUNCTION(mutex_unlock),
	LOCK_FUNCTION(down),
	LOCK_FUNCTION(down_interruptible),
	LOCK_FUNCTION(down_killable),
	LOCK_FUNCTION(down_trylock),
	LOCK_FUNCTION(up),
	LOCK_FUNCTION(down_read),
	LOCK_FUNCTION(down_read_killable),
	LOCK_FUNCTION(down_read_trylock),
	LOCK_FUNCTION(up_read),
	LOCK_FUNCTION(down_write),
	LOCK_FUNCTION(down_write_killable),
	LOCK_FUNCTION(down_write_trylock),
	LOCK_FUNCTION(up_write),
};

const struct kptrace_table kptrace_lock_table = { defs, ARRAY_SIZE(defs) };
