// SPDX-License-Identifier: GPL-2.0
/*
 * The set syscalls: one probe for the entry of every system call, and one for the
 * return. They run in the calling task.
 */
#include <linux/compat.h>
#include <linux/ftrace.h>
#include <linux/nospec.h>
#include <linux/uaccess.h>
#include <trace/events/sched.h>
#include <trace/events/syscalls.h>

#include "syscalls.h"

/* One byte more than a record takes, so that a truncation is seen */
#define PATH_ROOM	(KPTRACE_TEXT_SIZE + 1)

/*
 * task_struct::kptrace_nr holds the row of the call in progress, and two flags. The
 * first says that a path could not be read at the entry, as when its page is not in
 * memory, so the return must try again.
 */
#define RETRY_PATHS	BIT(30)
/* The second says that a 32-bit program made the call, so the row is not its number. */
#define IS_COMPAT	BIT(29)
#define ROW_MASK	(IS_COMPAT - 1)

/* The context of every record: a task, with interrupts and preemption on */
#define TASK_CONTEXT	0

#define UNREAD		((struct kptrace_text){ })
#define NO_PATH(entry)	kptrace_data_loc(offsetofend(typeof(*(entry)), name) - 1, 1)

static __always_inline bool is_compat(struct pt_regs *regs)
{
#ifdef ARCH_TRACE_IGNORE_COMPAT_SYSCALLS
	return arch_trace_is_compat_syscall(regs);
#else
	return false;
#endif
}

static __always_inline unsigned int row_of(long nr)
{
	if (unlikely((unsigned long)nr >= NR_syscalls))
		return UNKNOWN_CALL;
	nr = array_index_nospec(nr, NR_syscalls);
	return likely(kptrace_syscall_names[nr].text[0]) ? nr : UNKNOWN_CALL;
}

/* Copy the path in argument @which, counted from 1, to @room. Returns UNREAD if that fails. */
static __always_inline struct kptrace_text read_path(char *room, struct pt_regs *regs,
						     unsigned int which)
{
	unsigned long args[KPTRACE_NR_ARGS] __uninitialized;
	long size;

	syscall_get_arguments(current, regs, args);
	if (!room || !args[which - 1])
		return UNREAD;

	size = strncpy_from_user_nofault(room, (const void __user *)args[which - 1], PATH_ROOM);
	if (size < 0)
		return UNREAD;
	if (!size)
		return KPTRACE_NO_TEXT;

	if (unlikely(size == PATH_ROOM)) {
		kptrace_count_loss(KPTRACE_TRUNCATED);
		size--;
	}
	kptrace_make_printable(room, size - 1);
	return (struct kptrace_text){ room, size };
}

static __always_inline void log_entry(const struct kptrace_hit *hit, unsigned int row, int nr,
				      unsigned int nr_args, struct kptrace_text path,
				      struct kptrace_text path2)
{
	struct kptrace_record record = { .context = TASK_CONTEXT };
	struct kptrace_syscall_entry *entry;

	entry = __kptrace_reserve(&record, hit, KPTRACE_RECORD_SYSCALL, sizeof(*entry),
				  path.size + path2.size);
	if (!entry)
		return;
	entry->name = kptrace_syscall_names[row];
	entry->nr = nr;
	entry->nr_args = nr_args;
	syscall_get_arguments(current, hit->regs, entry->args);
	kptrace_trim_args(entry->args, entry->nr_args);
	entry->paths[0] = path.size ? kptrace_put(&record, path) : NO_PATH(entry);
	entry->paths[1] = path2.size ? kptrace_put(&record, path2) : NO_PATH(entry);
	kptrace_commit(&record, hit);
}

/* Returns RETRY_PATHS if a path could not be read, or else 0. */
static noinline unsigned int log_entry_with_paths(const struct kptrace_hit *hit, unsigned int row,
						  int nr, unsigned int nr_args)
{
	const u8 *which = hit->point->def->paths;
	char *room = kptrace_scratch_get(2 * PATH_ROOM);
	struct kptrace_text path = read_path(room, hit->regs, which[0]), path2 = { };

	if (which[1] && room)
		path2 = read_path(room + PATH_ROOM, hit->regs, which[1]);
	log_entry(hit, row, nr, nr_args, path, path2);
	if (room)
		kptrace_scratch_put(2 * PATH_ROOM);
	return path.size && (path2.size || !which[1]) ? 0 : RETRY_PATHS;
}

/* @flags is 0 or IS_COMPAT. */
static __always_inline void enter(struct kptrace_hit *hit, struct pt_regs *regs, unsigned int row,
				  long nr, unsigned int flags)
{
	if (kptrace_enter(hit)) {
		const struct kptrace_def *def = hit->point->def;
		/* A 32-bit program passes a 64-bit argument as two. */
		unsigned int nr_args = flags ? KPTRACE_NR_ARGS : def->nr_args;

		hit->regs = regs;
		if (def->paths[0])
			flags |= log_entry_with_paths(KPTRACE_HIT_COPY(hit), row, nr, nr_args);
		else
			log_entry(hit, row, nr, nr_args, UNREAD, UNREAD);
	}
	kptrace_save_task_entry(hit, row | flags);
}

/* A 32-bit call hits the point of the same name, or compat_syscall if that point is off. */
static noinline void compat_entered(struct kptrace_point *points, struct pt_regs *regs, long nr,
				    unsigned long ip)
{
	unsigned int row = kptrace_compat_row(nr);
	struct kptrace_hit hit;

	if (!READ_ONCE(points[row].flags))
		row = COMPAT_CALL;
	hit = kptrace_hit(points + row);
	hit.ip = ip;
	enter(&hit, regs, row, nr, IS_COMPAT);
}

static void entered(void *points, struct pt_regs *regs, long nr)
{
	struct kptrace_hit hit;
	unsigned int row;

	lockdep_assert_preemption_disabled();
	if (unlikely(is_compat(regs))) {
		compat_entered(points, regs, nr, _RET_IP_);
		return;
	}

	row = row_of(nr);
	hit = kptrace_hit((struct kptrace_point *)points + row);
	enter(&hit, regs, row, nr, 0);
}

static __always_inline void log_return(const struct kptrace_hit *hit, unsigned int row, int nr,
				       long ret, struct kptrace_text path,
				       struct kptrace_text path2)
{
	struct kptrace_record record = { .context = TASK_CONTEXT };
	struct kptrace_syscall_return *entry;

	entry = __kptrace_reserve(&record, hit, KPTRACE_RECORD_SYSCALL_RETURN, sizeof(*entry),
				  path.size + path2.size);
	if (!entry)
		return;
	entry->ret = ret;
	entry->duration = hit->duration;
	entry->name = kptrace_syscall_names[row];
	entry->nr = nr;
	entry->paths[0] = path.size ? kptrace_put(&record, path) : NO_PATH(entry);
	entry->paths[1] = path2.size ? kptrace_put(&record, path2) : NO_PATH(entry);
	kptrace_commit(&record, hit);
}

/*
 * Log a return that may need more than its row: one that failed, or has a flag set, or
 * whose row is not its number. A failure repeats the paths, so that a filter on the
 * result shows them.
 */
static noinline void log_unusual_return(const struct kptrace_hit *hit, unsigned int saved,
					struct pt_regs *regs, long ret)
{
	const struct kptrace_def *def = hit->point->def;
	const unsigned int row = saved & ROW_MASK;
	struct kptrace_text path = { }, path2 = { };
	char *room = NULL;
	int nr = row;

	if (row >= NR_syscalls || (saved & IS_COMPAT))
		nr = syscall_get_nr(current, regs);

	if (def->paths[0] && (ret < 0 || (saved & RETRY_PATHS)) &&
	    (ret || def->quirk != KPTRACE_EXECS)) {
		room = kptrace_scratch_get(2 * PATH_ROOM);
		path = read_path(room, regs, def->paths[0]);
		if (def->paths[1] && room)
			path2 = read_path(room + PATH_ROOM, regs, def->paths[1]);
	}
	log_return(hit, row, nr, ret, path, path2);
	if (room)
		kptrace_scratch_put(2 * PATH_ROOM);
}

static __always_inline void leave(struct kptrace_point *point, unsigned int saved,
				  struct pt_regs *regs, long ret)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (!kptrace_take_task_entry(&hit) || !kptrace_leave(&hit, current->kptrace_entered))
		return;

	if (unlikely(saved >= NR_syscalls || ret < 0))
		log_unusual_return(KPTRACE_HIT_COPY(&hit), saved, regs, ret);
	else
		log_return(&hit, saved, saved, ret, UNREAD, UNREAD);
}

/* Use the row that the entry saved, since sigreturn and exec change the call's number. */
static void returned(void *points, struct pt_regs *regs, long ret)
{
	const unsigned int saved = current->kptrace_nr, row = saved & ROW_MASK;

	lockdep_assert_preemption_disabled();
	if (likely(row < NR_ROWS))
		leave((struct kptrace_point *)points + row, saved, regs, ret);
}

/* The child has not run yet. It must not take the entry time that it has inherited. */
static void forked(void *points, struct task_struct *parent, struct task_struct *child)
{
	child->kptrace_run = 0;
}

const struct kptrace_hook kptrace_syscall_hooks[] = {
	KPTRACE_HOOK(sched_process_fork, forked),
	KPTRACE_HOOK(sys_enter, entered),
	KPTRACE_HOOK(sys_exit, returned),
	{ }
};
