/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kptrace_syscall and kptrace_syscall_return events as plain structures. These are
 * by far the most frequent records, so their probes fill them in inline.
 */
#ifndef _KFI_KPTRACE_SYSCALL_RECORDS_H
#define _KFI_KPTRACE_SYSCALL_RECORDS_H

#include <linux/trace_events.h>

#include "records.h"

/* The last byte is always a NUL, and also serves as the empty path of a call that has none. */
struct kptrace_syscall_name {
	char text[32];
} __aligned(sizeof(long));

struct kptrace_syscall_entry {
	struct trace_entry		ent;
	unsigned long			args[KPTRACE_NR_ARGS];
	struct kptrace_syscall_name	name;
	int				nr;
	u32				nr_args;
	u32				paths[2];
};

struct kptrace_syscall_return {
	struct trace_entry		ent;
	s64				ret;
	u64				duration;
	struct kptrace_syscall_name	name;
	int				nr;
	u32				paths[2];
};

#endif /* _KFI_KPTRACE_SYSCALL_RECORDS_H */
