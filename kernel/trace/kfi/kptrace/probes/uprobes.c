// SPDX-License-Identifier: GPL-2.0
/*
 * Points in programs, which are uprobes. Their handlers are called in the task that
 * hit them, with preemption on, and turn it off before they call log/.
 */
#include <linux/fs.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uprobes.h>

#include "../../types/types.h"
#include "internal.h"
#include "registers.h"

/**
 * struct kptrace_uprobe - a point in a program or a library
 * @point: the point
 * @inode: the file, which the config keeps alive through its path
 * @offset: the point's offset in the file
 * @process: the only process to be traced, or NULL to trace all
 * @entry_times: the plan's table of them
 * @consumer: the handlers
 * @uprobe: valid while the point is armed
 */
struct kptrace_uprobe {
	struct kptrace_point		point;
	struct inode			*inode;
	loff_t				offset;
	struct pid			*process;
	struct kptrace_entry_times	*entry_times;
	struct uprobe_consumer		consumer;
	struct uprobe			*uprobe;
};

#define uprobe_of(pointer, member) container_of(pointer, struct kptrace_uprobe, member)

/*
 * Tell uprobes whether to put the breakpoint in @mm. Another user of uprobes may put
 * one at the same place in any process, so the handlers check the process again.
 */
static bool wants_mm(struct uprobe_consumer *consumer, struct mm_struct *mm)
{
	const struct kptrace_uprobe *up = uprobe_of(consumer, consumer);
	struct task_struct *leader, *thread;

	guard(rcu)();

	leader = pid_task(up->process, PIDTYPE_TGID);
	if (!leader)
		return false;
	for_each_thread(leader, thread) {
		if (READ_ONCE(thread->mm) == mm)
			return true;
	}
	return false;
}

static bool is_traced(const struct kptrace_uprobe *up)
{
	return !up->process || task_tgid(current) == up->process;
}

static int entered(struct uprobe_consumer *consumer, struct pt_regs *regs)
{
	struct kptrace_uprobe *up = uprobe_of(consumer, consumer);
	unsigned long args[KPTRACE_NR_ARGS];
	struct kptrace_hit hit;

	/* This may be a child that has inherited the breakpoint. */
	if (!is_traced(up))
		return UPROBE_HANDLER_REMOVE;

	guard(preempt_notrace)();

	hit = kptrace_hit(&up->point);
	if (kptrace_enter(&hit)) {
		hit.regs = regs;
		/* A function whose return is hooked may have come here by a tail call. */
		hit.ip = kptrace_real_return_address(kptrace_user_return_address(regs),
						     user_stack_pointer(regs));
		kptrace_get_user_args(regs, args);
		kptrace_log_call(&hit, instruction_pointer(regs), args, KPTRACE_NR_ARGS);
	}

	if (!(hit.flags & KPTRACE_RETURN_FLAGS))
		return 0;
	if (current->utask->depth < MAX_URETPROBE_DEPTH)
		kptrace_entry_times_put(up->entry_times, &up->point, user_stack_pointer(regs));
	else
		kptrace_miss_return(&up->point, hit.flags);
	return 0;
}

static int returned(struct uprobe_consumer *consumer, unsigned long func, struct pt_regs *regs)
{
	struct kptrace_uprobe *up = uprobe_of(consumer, consumer);
	bool was_evicted = false;
	struct kptrace_hit hit;
	u64 began;

	guard(preempt_notrace)();

	hit = kptrace_hit(&up->point);
	if (!hit.flags || !is_traced(up))
		return 0;

	/* A call that began before the run, or in the parent of a fork, has no entry time. */
	began = kptrace_entry_times_take(up->entry_times, &up->point, kptrace_user_entry_sp(regs),
					 &was_evicted);
	if (began && kptrace_leave(&hit, began))
		/* What a program returns is no errno of the kernel. */
		kptrace_log_return(&hit, func, regs_return_value(regs), KFI_TYPE_OTHER);
	else if (was_evicted)
		kptrace_miss_return(&up->point, hit.flags);
	return 0;
}

/* The process that the config's pid, which may be that of any thread, belongs to */
static struct pid *get_process(const struct kptrace_config *config)
{
	struct task_struct *task;

	guard(rcu)();

	task = pid_task(config->process, PIDTYPE_PID);
	return task ? get_pid(task_tgid(task)) : NULL;
}

static enum kfi_error check_place(const struct kptrace_config *config,
				  const struct kptrace_line *line)
{
	/* A deleted or replaced file is of use only for a process that still has it mapped. */
	if (!line->file.dentry || (d_unlinked(line->file.dentry) && !config->pid))
		return KFI_ERR_NO_FILE;
	if (!d_is_reg(line->file.dentry))
		return KFI_ERR_NOT_REGULAR;
	if (line->offset >= i_size_read(d_real_inode(line->file.dentry)))
		return KFI_ERR_PAST_FILE;
	return KFI_OK;
}

/* Find or create the point at the place that @line names, or return why there can be none. */
enum kfi_error kptrace_uprobe_get(struct kptrace_probes *probes,
				  const struct kptrace_config *config,
				  const struct kptrace_line *line, struct kptrace_point **point)
{
	enum kfi_error err = check_place(config, line);
	struct kptrace_uprobe *up;
	struct inode *inode;

	if (err)
		return err;

	/* On overlayfs, it is the underlying file that gets mapped. */
	inode = d_real_inode(line->file.dentry);
	list_for_each_entry(up, &probes->points, point.node) {
		*point = &up->point;
		if (up->point.source == KPTRACE_SOURCE_UPROBE && up->inode == inode &&
		    up->offset == line->offset)
			return KFI_OK;
	}

	up = kzalloc(sizeof(*up), GFP_KERNEL);
	if (!up)
		return KFI_ERR_NO_MEMORY;

	up->inode = inode;
	up->offset = line->offset;
	up->process = get_process(config);
	up->point = (struct kptrace_point){
		.name = line->symbol + line->label,
		.name_size = strlen(line->symbol + line->label) + 1,
		.target = line->symbol,
		.source = KPTRACE_SOURCE_UPROBE,
		.has_return = true,
		.error = config->pid && !up->process ? KFI_ERR_NO_PROCESS : KFI_OK,
	};
	list_add_tail(&up->point.node, &probes->points);
	*point = &up->point;
	return KFI_OK;
}

void kptrace_uprobe_free(struct kptrace_point *point)
{
	struct kptrace_uprobe *up = uprobe_of(point, point);

	put_pid(up->process);
	kfree(up);
}

enum kfi_error kptrace_uprobe_arm(struct kptrace_probes *probes, struct kptrace_point *point)
{
	struct kptrace_uprobe *up = uprobe_of(point, point);

	probes->entry_times = probes->entry_times ?: kptrace_entry_times_new();
	if (!probes->entry_times)
		return KFI_ERR_NO_MEMORY;

	up->entry_times = probes->entry_times;
	up->consumer = (struct uprobe_consumer){
		.handler = entered,
		.ret_handler = point->wanted & KPTRACE_RETURN_FLAGS ? returned : NULL,
		.filter = up->process ? wants_mm : NULL,
	};
	up->uprobe = uprobe_register(up->inode, up->offset, 0, &up->consumer);

	if (up->uprobe == ERR_PTR(-ENOMEM))
		return KFI_ERR_NO_MEMORY;
	point->armed = !IS_ERR(up->uprobe);
	point->error = point->armed ? KFI_OK : KFI_ERR_UPROBE_FAILED;
	return KFI_OK;
}

void kptrace_uprobes_disarm(struct kptrace_probes *probes)
{
	struct kptrace_point *point;
	bool any = false;

	list_for_each_entry(point, &probes->points, node) {
		struct kptrace_uprobe *up = uprobe_of(point, point);

		if (point->source != KPTRACE_SOURCE_UPROBE || !point->armed)
			continue;
		uprobe_unregister_nosync(up->uprobe, &up->consumer);
		point->armed = false;
		any = true;
	}
	if (any)
		uprobe_unregister_sync();
}
