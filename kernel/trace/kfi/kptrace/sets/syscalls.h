/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes of the system calls share with the tables of their names */
#ifndef _KFI_KPTRACE_SETS_SYSCALLS_H
#define _KFI_KPTRACE_SETS_SYSCALLS_H

#include <asm/syscall.h>
#include <asm/unistd.h>

#include "sets.h"

/*
 * A system call's row is its number. Two more rows follow: one for the numbers that
 * have no name, and one for the 32-bit calls that no other point takes.
 */
enum {
	UNKNOWN_CALL = NR_syscalls,
	COMPAT_CALL,
	NR_ROWS
};

/* syscall_table.c */
extern struct kptrace_def kptrace_syscall_defs[NR_ROWS];
extern struct kptrace_syscall_name kptrace_syscall_names[NR_ROWS];

/* compat_table.c */
#ifdef CONFIG_KFI_KPTRACE_COMPAT
unsigned int kptrace_compat_row(long nr);
void kptrace_fill_compat_table(void);
#else
static inline unsigned int kptrace_compat_row(long nr) { return COMPAT_CALL; }
static inline void kptrace_fill_compat_table(void) { }
#endif

/* syscalls.c */
extern const struct kptrace_hook kptrace_syscall_hooks[];

#endif /* _KFI_KPTRACE_SETS_SYSCALLS_H */
