// SPDX-License-Identifier: GPL-2.0
/*
 * System calls. Two probes serve them all, and the table is made from the
 * kernel's own, so it has the calls of this architecture and configuration.
 */
#include <linux/compat.h>
#include <linux/ftrace.h>
#include <linux/uaccess.h>
#include <asm/syscall.h>
#include <trace/events/syscalls.h>
#include <trace/syscall.h>

#include "../catalog.h"
#include "../scratch.h"

/* The rows after those of the numbers */
enum {
	UNKNOWN_CALL = NR_syscalls,
	COMPAT_CALL,
	NR_ROWS
};

#define PATHS_SIZE	(2 * (KPTRACE_TEXT_SIZE + 1))

static struct kptrace_def defs[NR_ROWS] __ro_after_init;

const struct kptrace_table kptrace_syscall_table = KPTRACE_TABLE(defs);

static __always_inline unsigned int row_of(long nr, struct pt_regs *regs)
{
#ifdef ARCH_TRACE_IGNORE_COMPAT_SYSCALLS
	if (unlikely(arch_trace_is_compat_syscall(regs)))
		return COMPAT_CALL;
#endif
	if (unlikely((unsigned long)nr >= NR_syscalls))
		return UNKNOWN_CALL;
	nr = array_index_nospec(nr, NR_syscalls);
	return likely(defs[nr].name) ? nr : UNKNOWN_CALL;
}

/* It is empty if its page is not in memory, which it will be by the return. */
static struct kptrace_text read_path(char *room, unsigned long address)
{
	long size = address ? strncpy_from_user_nofault(room, (const void __user *)address,
							KPTRACE_TEXT_SIZE + 1) : 0;

	if (size <= 0)
		return KPTRACE_NO_TEXT;
	if (unlikely(size > KPTRACE_TEXT_SIZE)) {
		kptrace_count_loss(KPTRACE_TRUNCATED);
		size = KPTRACE_TEXT_SIZE;
	}
	kptrace_make_printable(room, size - 1);
	return (struct kptrace_text){ room, size };
}

static void log_with_paths(struct kptrace_hit *hit, int nr, const unsigned long *args)
{
	struct kptrace_text paths[2] = { KPTRACE_NO_TEXT, KPTRACE_NO_TEXT };
	const u8 *which = hit->point->def->paths;
	char *room = kptrace_scratch_get(PATHS_SIZE);

	for (unsigned int i = 0; room && i < 2 && which[i]; i++)
		paths[i] = read_path(room + i * PATHS_SIZE / 2, args[which[i] - 1]);
	kptrace_log_syscall(hit, nr, args, paths);
	if (room)
		kptrace_scratch_put(PATHS_SIZE);
}

static void entered(void *points, struct pt_regs *regs, long nr)
{
	static const struct kptrace_text no_paths[2] = { { "", 1 }, { "", 1 } };
	unsigned long args[KPTRACE_NR_ARGS];
	struct kptrace_hit hit;
	unsigned int row;

	/* Later kernels call this with preemption on. */
	guard(preempt_notrace)();

	row = row_of(nr, regs);
	hit = kptrace_hit((struct kptrace_point *)points + row);
	if (kptrace_enter(&hit)) {
		hit.regs = regs;
		syscall_get_arguments(current, regs, args);
		if (defs[row].paths[0])
			log_with_paths(&hit, nr, args);
		else
			kptrace_log_syscall(&hit, nr, args, no_paths);
	}
	kptrace_stamp_task(&hit, row);
}

static void log_return_with_path(struct kptrace_hit *hit, int nr, struct pt_regs *regs, long ret)
{
	const struct kptrace_def *def = hit->point->def;
	char *room = kptrace_scratch_get(PATHS_SIZE);
	struct kptrace_text path = KPTRACE_NO_TEXT;
	unsigned long args[KPTRACE_NR_ARGS];

	if (room && (ret || def->quirk != KPTRACE_EXECS)) {
		syscall_get_arguments(current, regs, args);
		path = read_path(room, args[def->paths[0] - 1]);
	}
	kptrace_log_syscall_return(hit, nr, ret, path);
	if (room)
		kptrace_scratch_put(PATHS_SIZE);
}

/* The row comes from the entry, since sigreturn and exec do not leave the number as it was. */
static void returned(void *points, struct pt_regs *regs, long ret)
{
	unsigned int row = current->kptrace_nr;
	struct kptrace_hit hit;
	int nr;

	guard(preempt_notrace)();

	if (row >= NR_ROWS)
		return;
	hit = kptrace_hit((struct kptrace_point *)points + row);
	if (!kptrace_take_stamp(&hit))
		return;

	/* A child is born with its parent's stamp. On arm64 it gets here only in its next call. */
	if (unlikely(defs[row].quirk == KPTRACE_FORKS) &&
	    (!ret || syscall_get_nr(current, regs) != row))
		return;
	if (!kptrace_leave(&hit, current->kptrace_entered))
		return;

	nr = likely(row < NR_syscalls) ? row : syscall_get_nr(current, regs);
	if (defs[row].paths[0])
		log_return_with_path(&hit, nr, regs, ret);
	else
		kptrace_log_syscall_return(&hit, nr, ret, KPTRACE_NO_TEXT);
}

static const struct kptrace_hook hooks[] = {
	KPTRACE_HOOK(sys_enter, entered),
	KPTRACE_HOOK(sys_exit, returned),
	{ }
};

static bool __init is_path(const struct syscall_metadata *call, int arg)
{
	static const char * const names[] __initconst = {
		"_path", "dev_name", "dir_name", "filename", "from_pathname", "library", "name",
		"new_root", "newname", "oldname", "path", "pathname", "put_old", "special",
		"specialfile", "to_pathname", "u_name", "uname",
	};

	/* A name that has a length, as a host's does, need not end in a NUL. */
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

	if (strstarts(def->name, "sys_clone") || strstr(def->name, "fork"))
		def->quirk = KPTRACE_FORKS;
	else if (strstarts(def->name, "sys_execve"))
		def->quirk = KPTRACE_EXECS;
}

extern struct syscall_metadata *__start_syscalls_metadata[], *__stop_syscalls_metadata[];

void __init kptrace_fill_syscall_table(void)
{
	struct syscall_metadata **call;

	for (unsigned int row = 0; row < NR_ROWS; row++)
		defs[row] = (struct kptrace_def){ NULL, KPTRACE_SYSCALLS, hooks, true,
						  .nr_args = KPTRACE_NR_ARGS };
	defs[UNKNOWN_CALL].name = "sys_ni_syscall";
	defs[COMPAT_CALL].name = "compat_syscall";

	for (call = __start_syscalls_metadata; call < __stop_syscalls_metadata; call++) {
		if ((unsigned int)(*call)->syscall_nr < NR_syscalls)
			describe(&defs[(*call)->syscall_nr], *call);
	}
}
