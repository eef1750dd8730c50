/* SPDX-License-Identifier: GPL-2.0 */
/* Matching "sys_NAME" against the entry points of system calls */
#ifndef _KFI_SYSCALLS_H
#define _KFI_SYSCALLS_H

#include <linux/string.h>

/* The prefix before "sys_" in the entry points for native programs */
#if defined(CONFIG_X86_64)
# define KFI_SYSCALL_PREFIX "__x64_"
#elif defined(CONFIG_X86_32)
# define KFI_SYSCALL_PREFIX "__ia32_"
#elif defined(CONFIG_ARM64)
# define KFI_SYSCALL_PREFIX "__arm64_"
#else
# define KFI_SYSCALL_PREFIX ""
#endif

/* Does this name or glob from a config mean system calls? */
static inline bool kfi_names_syscall(const char *glob)
{
	return strstarts(glob, "sys_");
}

bool kfi_is_syscall_entry(const char *symbol);
bool kfi_syscall_matches(const char *glob, const char *symbol);

#endif /* _KFI_SYSCALLS_H */
