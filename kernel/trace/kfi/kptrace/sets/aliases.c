// SPDX-License-Identifier: GPL-2.0
/*
 * The names that predefined points had in older kernels, or have on other
 * architectures. An alias applies only if no row of the catalog has that name.
 */
#include <linux/errno.h>

#include "sets.h"

/* A new name may have an alias in turn, so a lookup follows the chain. */
static const struct {
	const char *old;
	const char *new;
} aliases[] = {
	/* Interrupts and tasks */
	{ "__switch_to",		"sched_switch" },
	{ "context_switch",		"sched_switch" },
	{ "exit_thread",		"sched_process_exit" },
	{ "handle_edge_irq",		"irq_handler" },
	{ "handle_fasteoi_irq",		"irq_handler" },
	{ "handle_level_irq",		"irq_handler" },
	{ "handle_simple_irq",		"irq_handler" },
	{ "irq_exit",			"irq_handler" },
	{ "sched_wakeup",		"try_to_wake_up" },
	{ "sched_waking",		"try_to_wake_up" },

	/* Memory */
	{ "__alloc_pages",		"alloc_pages" },
	{ "__get_free_pages",		"alloc_pages" },
	{ "__kmalloc",			"kmalloc" },
	{ "do_page_fault",		"page_fault" },

	/* System calls of other architectures and older kernels */
	{ "do_execve",			"sys_execve" },
	{ "old_mmap",			"sys_mmap" },
	{ "old_readdir",		"sys_getdents" },
	{ "sys_fadvise64_64_wrapper",	"sys_fadvise64" },
	{ "sys_fcntl64",		"sys_fcntl" },
	{ "sys_fstat",			"sys_newfstat" },
	{ "sys_fstat64",		"sys_newfstat" },
	{ "sys_fstatat64",		"sys_newfstatat" },
	{ "sys_fstatfs64",		"sys_fstatfs" },
	{ "sys_ftruncate64",		"sys_ftruncate" },
	{ "sys_llseek",			"sys_lseek" },
	{ "sys_lstat",			"sys_newlstat" },
	{ "sys_lstat64",		"sys_newlstat" },
	{ "sys_mmap2",			"sys_mmap" },
	{ "sys_nice",			"sys_setpriority" },
	{ "sys_old_getrlimit",		"sys_getrlimit" },
	{ "sys_oldumount",		"sys_umount" },
	{ "sys_pread_wrapper",		"sys_pread64" },
	{ "sys_pwrite_wrapper",		"sys_pwrite64" },
	{ "sys_sendfile",		"sys_sendfile64" },
	{ "sys_sgetmask",		"sys_rt_sigprocmask" },
	{ "sys_sigaction",		"sys_rt_sigaction" },
	{ "sys_signal",			"sys_rt_sigaction" },
	{ "sys_sigpending",		"sys_rt_sigpending" },
	{ "sys_sigprocmask",		"sys_rt_sigprocmask" },
	{ "sys_sigreturn",		"sys_rt_sigreturn" },
	{ "sys_sigsuspend",		"sys_rt_sigsuspend" },
	{ "sys_ssetmask",		"sys_rt_sigprocmask" },
	{ "sys_stat",			"sys_newstat" },
	{ "sys_stat64",			"sys_newstat" },
	{ "sys_statfs64",		"sys_statfs" },
	{ "sys_stime",			"sys_settimeofday" },
	{ "sys_truncate64",		"sys_truncate" },
	{ "sys_umount2",		"sys_umount" },
	{ "sys_uname",			"sys_newuname" },
	{ "sys_waitpid",		"sys_wait4" },

	/* What 32-bit arm has in place of these */
	{ "sys_adjtimex",		"sys_adjtimex_time32" },
	{ "sys_mmap",			"sys_mmap_pgoff" },
	{ "sys_nanosleep",		"sys_nanosleep_time32" },

	/* What arm64 has in place of the older calls */
	{ "sys_access",			"sys_faccessat" },
	{ "sys_alarm",			"sys_setitimer" },
	{ "sys_chmod",			"sys_fchmodat" },
	{ "sys_chown",			"sys_fchownat" },
	{ "sys_creat",			"sys_openat" },
	{ "sys_dup2",			"sys_dup3" },
	{ "sys_epoll_create",		"sys_epoll_create1" },
	{ "sys_epoll_wait",		"sys_epoll_pwait" },
	{ "sys_fadvise64",		"sys_fadvise64_64" },
	{ "sys_fork",			"sys_clone" },
	{ "sys_futimesat",		"sys_utimensat" },
	{ "sys_getdents",		"sys_getdents64" },
	{ "sys_getpgrp",		"sys_getpgid" },
	{ "sys_inotify_init",		"sys_inotify_init1" },
	{ "sys_lchown",			"sys_fchownat" },
	{ "sys_link",			"sys_linkat" },
	{ "sys_mkdir",			"sys_mkdirat" },
	{ "sys_mknod",			"sys_mknodat" },
	{ "sys_newlstat",		"sys_newfstatat" },
	{ "sys_newstat",		"sys_newfstatat" },
	{ "sys_open",			"sys_openat" },
	{ "sys_pause",			"sys_ppoll" },
	{ "sys_personality",		"sys_arm64_personality" },
	{ "sys_pipe",			"sys_pipe2" },
	{ "sys_poll",			"sys_ppoll" },
	{ "sys_readlink",		"sys_readlinkat" },
	{ "sys_rename",			"sys_renameat" },
	{ "sys_rmdir",			"sys_unlinkat" },
	{ "sys_select",			"sys_pselect6" },
	{ "sys_symlink",		"sys_symlinkat" },
	{ "sys_time",			"sys_gettimeofday" },
	{ "sys_unlink",			"sys_unlinkat" },
	{ "sys_utime",			"sys_utimensat" },
	{ "sys_utimes",			"sys_utimensat" },
	{ "sys_vfork",			"sys_clone" },
};

static const char *successor(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(aliases); i++) {
		if (!strcmp(name, aliases[i].old))
			return aliases[i].new;
	}
	return NULL;
}

/* The number of the catalog's row that the alias @name stands for, or -ENOENT */
int kptrace_find_alias(const char *name)
{
	size_t len = strlen(name);
	int index = -ENOENT;
	char wide[32];

	/* A call with 16-bit user ids, such as sys_chown16, stands for the ordinary one. */
	if (strstarts(name, "sys_") && !strcmp(name + len - 2, "16") && len < sizeof(wide)) {
		strscpy(wide, name, len - 1);
		name = wide;
		index = kptrace_find_def(name);
	}

	while (index < 0 && (name = successor(name)))
		index = kptrace_find_def(name);
	return index;
}
