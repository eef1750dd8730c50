// SPDX-License-Identifier: GPL-2.0
/* Points in programs. The handlers run in the task, with preemption on. */
#include <linux/fs.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uprobes.h>

#include "missed.h"
#include "probes.h"
#include "registers.h"
#include "stamps.h"
#include "user_stack.h"

/**
 * struct kptrace_uprobe - a point in a file
 * @point: the point
 * @inode: the file; the config holds its path
 * @offset: the place in it
 * @process: the only one to be traced, or NULL
 * @stamps: the plan's
 * @consumer: the handlers
 * @uprobe: while it is armed
 */
struct kptrace_uprobe {
	struct kptrace_point	point;
	struct inode		*inode;
	loff_t			offset;
	struct pid		*process;
	struct kptrace_stamps	*stamps;
	struct uprobe_consumer	consumer;
	struct uprobe		*uprobe;
};

#define uprobe_of(pointer, member) container_of(pointer, struct kptrace_uprobe, member)

/* Where the breakpoint goes. Others may set one there too, so the handlers ask again. */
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

	/* A child has inherited the breakpoint. */
	if (!is_traced(up))
		return UPROBE_HANDLER_REMOVE;

	guard(preempt_notrace)();

	hit = kptrace_hit(&up->point);
	if (kptrace_enter(&hit)) {
		hit.regs = regs;
		hit.ip = kptrace_user_call_site(regs);
		kptrace_get_user_args(regs, args);
		kptrace_log_call(&hit, instruction_pointer(regs), args, KPTRACE_NR_ARGS);
	}

	if (!(hit.duties & KPTRACE_RETURN_DUTIES))
		return 0;
	if (current->utask->depth < MAX_URETPROBE_DEPTH)
		kptrace_stamps_put(up->stamps, &up->point, user_stack_pointer(regs));
	else
		kptrace_miss_return(&up->point, hit.duties);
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
	if (!hit.duties || !is_traced(up))
		return 0;

	/* A call that began before the run, or in the parent of a fork, has no stamp. */
	began = kptrace_stamps_take(up->stamps, &up->point, kptrace_user_entry_sp(regs),
				    &was_evicted);
	if (began && kptrace_leave(&hit, began))
		kptrace_log_return(&hit, func, regs_return_value(regs));
	else if (was_evicted)
		kptrace_miss_return(&up->point, hit.duties);
	return 0;
}

/* The config's pid may be that of any thread. */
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
	/* A file that has been replaced is of use only for a process that has it mapped. */
	if (!line->file.dentry || (d_unlinked(line->file.dentry) && !config->pid))
		return KFI_ERR_NO_FILE;
	if (!d_is_reg(line->file.dentry))
		return KFI_ERR_NOT_REGULAR;
	if (line->offset >= i_size_read(d_real_inode(line->file.dentry)))
		return KFI_ERR_PAST_FILE;
	return KFI_OK;
}

/* Give @item a row for its place in a file, or say in it why not. */
enum kfi_error kptrace_uprobe_add(struct kptrace_plan *plan, struct kptrace_item *item)
{
	const struct kptrace_line *line = item->line;
	struct kptrace_point *point;
	struct kptrace_uprobe *up;
	struct inode *inode;

	item->trouble = check_place(plan->config, line);
	if (item->trouble)
		return KFI_OK;

	/* On overlayfs it is the file beneath that gets mapped. */
	inode = d_real_inode(line->file.dentry);
	list_for_each_entry(point, &plan->points, node) {
		up = uprobe_of(point, point);
		if (point->source == KPTRACE_PROGRAM && up->inode == inode &&
		    up->offset == line->offset)
			return kptrace_add_row(item, point);
	}

	up = kzalloc(sizeof(*up), GFP_KERNEL);
	if (!up)
		return KFI_ERR_NO_MEMORY;

	up->inode = inode;
	up->offset = line->offset;
	up->process = get_process(plan->config);
	up->point = (struct kptrace_point){
		.name = line->symbol + line->label,
		.name_size = strlen(line->symbol + line->label) + 1,
		.target = line->symbol,
		.source = KPTRACE_PROGRAM,
		.has_return = true,
		.trouble = plan->config->pid && !up->process ? KFI_ERR_NO_PROCESS : KFI_OK,
	};
	list_add_tail(&up->point.node, &plan->points);
	return kptrace_add_row(item, &up->point);
}

void kptrace_uprobe_free(struct kptrace_point *point)
{
	struct kptrace_uprobe *up = uprobe_of(point, point);

	put_pid(up->process);
	kfree(up);
}

enum kfi_error kptrace_uprobe_arm(struct kptrace_plan *plan, struct kptrace_point *point)
{
	struct kptrace_uprobe *up = uprobe_of(point, point);

	plan->stamps = plan->stamps ?: kptrace_stamps_new();
	if (!plan->stamps)
		return KFI_ERR_NO_MEMORY;

	up->stamps = plan->stamps;
	up->consumer = (struct uprobe_consumer){
		.handler = entered,
		.ret_handler = point->wanted & KPTRACE_RETURN_DUTIES ? returned : NULL,
		.filter = up->process ? wants_mm : NULL,
	};
	up->uprobe = uprobe_register(up->inode, up->offset, 0, &up->consumer);

	if (up->uprobe == ERR_PTR(-ENOMEM))
		return KFI_ERR_NO_MEMORY;
	point->armed = !IS_ERR(up->uprobe);
	point->trouble = point->armed ? KFI_OK : KFI_ERR_UPROBE_FAILED;
	return KFI_OK;
}

void kptrace_uprobes_disarm(struct kptrace_plan *plan)
{
	struct kptrace_point *point;
	bool any = false;

	list_for_each_entry(point, &plan->points, node) {
		struct kptrace_uprobe *up = uprobe_of(point, point);

		if (point->source != KPTRACE_PROGRAM || !point->armed)
			continue;
		uprobe_unregister_nosync(up->uprobe, &up->consumer);
		point->armed = false;
		any = true;
	}
	if (any)
		uprobe_unregister_sync();
}
