// SPDX-License-Identifier: GPL-2.0
/*
 * Fills in the catalog's rows for the system calls. They are made from the kernel's
 * own metadata, so they fit any architecture and config.
 */
#include <trace/syscall.h>

#include "syscalls.h"

struct kptrace_def kptrace_syscall_defs[NR_ROWS] __ro_after_init;
struct kptrace_syscall_name kptrace_syscall_names[NR_ROWS] __ro_after_init;

const struct kptrace_table kptrace_syscall_table = { kptrace_syscall_defs, NR_ROWS };

static bool __init is_path(const struct syscall_metadata *call, int arg)
{
	static const char * const names[] __initconst = {
		"_path", "dev_name", "dir_name", "filename", "from_pathname", "library", "name",
		"new_root", "newname", "oldname", "path", "pathname", "put_old", "special",
		"specialfile", "to_pathname", "u_name", "uname",
	};

	/* A name that is followed by its length, such as a host name, need not end in a NUL. */
	if (arg + 1 < call->nb_args && !strcmp(call->args[arg + 1], "len"))
		return false;
	return strstr(call->types[arg], "char ") &&
	       match_string(names, ARRAY_SIZE(names), call->args[arg]) >= 0;
}

static void __init describe(struct kptrace_def *def, const struct syscall_metadata *call)
{
	unsigned int nr_paths = 0;

	def->name = call->name;
	def->nr_args = call->nb_args;
	for (int arg = 0; arg < call->nb_args && nr_paths < ARRAY_SIZE(def->paths); arg++) {
		if (is_path(call, arg))
			def->paths[nr_paths++] = arg + 1;
	}

	if (strstarts(def->name, "sys_execve"))
		def->quirk = KPTRACE_EXECS;
	else if (!strcmp(def->name, "sys_uretprobe") || !strcmp(def->name, "sys_uprobe"))
		def->quirk = KPTRACE_BY_NAME;
}

/* arm does not define these with SYSCALL_DEFINE(), so the kernel has no metadata for them. */
static void __init describe_sigreturns(void)
{
#ifdef CONFIG_ARM
	describe(&kptrace_syscall_defs[__NR_sigreturn - __NR_SYSCALL_BASE],
		 &(struct syscall_metadata){ .name = "sys_sigreturn" });
	describe(&kptrace_syscall_defs[__NR_rt_sigreturn - __NR_SYSCALL_BASE],
		 &(struct syscall_metadata){ .name = "sys_rt_sigreturn" });
#endif
}

extern struct syscall_metadata *__start_syscalls_metadata[], *__stop_syscalls_metadata[];

/* This runs before anything is armed, which is from the postcore initcalls on. */
static int __init fill_table(void)
{
	const struct kptrace_def blank = { NULL, KPTRACE_SYSCALLS, kptrace_syscall_hooks, true,
					   .nr_args = KPTRACE_NR_ARGS };
	struct syscall_metadata **call;

	for (unsigned int row = 0; row < NR_ROWS; row++)
		kptrace_syscall_defs[row] = blank;
	kptrace_syscall_defs[UNKNOWN_CALL].name = "sys_ni_syscall";
	kptrace_syscall_defs[COMPAT_CALL].name = "compat_syscall";
	kptrace_syscall_defs[COMPAT_CALL].quirk = KPTRACE_NAMELESS;

	for (call = __start_syscalls_metadata; call < __stop_syscalls_metadata; call++) {
		if ((unsigned int)(*call)->syscall_nr < NR_syscalls)
			describe(&kptrace_syscall_defs[(*call)->syscall_nr], *call);
	}
	describe_sigreturns();
	kptrace_fill_compat_table();

	for (unsigned int row = 0; row < NR_ROWS; row++)
		strscpy(kptrace_syscall_names[row].text, kptrace_syscall_defs[row].name ?: "");
	return 0;
}
core_initcall(fill_table);
