// SPDX-License-Identifier: GPL-2.0
/* Giving tasks their arrays of arguments, and filling in and testing an element. See args.h. */
#include <linux/sched/task.h>
#include <linux/slab.h>

#include <asm/syscall.h>

#include "../../ftrace_hooks.h"
#include "internal.h"

static_assert(KFI_LAST_ARG == KFI_NR_ARGS);

DEFINE_STATIC_KEY_FALSE(kfi_args_wanted);
struct kfi_args kfi_spare_args;
const unsigned long kfi_arg_masks[2 * KFI_NR_ARGS] = { [0 ... KFI_NR_ARGS - 1] = ULONG_MAX };

void kfi_args_get(void)
{
	static_branch_inc(&kfi_args_wanted);
}

void kfi_args_put(void)
{
	static_branch_dec(&kfi_args_wanted);
}

/* If there is no memory, the calls of the task count as too deep, as with no shadow stack. */
void kfi_task_has_new_stack(struct task_struct *task)
{
	struct kfi_task_args *args;

	if (!static_key_enabled(&kfi_args_wanted) || !kfi_task_has_stack(task) ||
	    kfi_task_args(task))
		return;

	args = kzalloc(sizeof(*args), GFP_KERNEL | __GFP_NOWARN);
	if (cmpxchg(kfi_task_args_place(task), NULL, args))
		kfree(args);
}

/* Nothing else refers to @task any more. */
void kfi_task_loses_stack(struct task_struct *task)
{
	if (kfi_task_has_stack(task))
		kfree(kfi_task_args(task));
}

/* Call this once fgraph has given the tasks their shadow stacks. */
void kfi_args_give_to_all(void)
{
	struct task_struct *task;
	int cpu;

	for_each_possible_cpu(cpu) {
		if (idle_task(cpu))
			kfi_task_has_new_stack(idle_task(cpu));
	}

	for (int nr = 1; (task = kfi_get_next_task(&nr)); nr++) {
		kfi_task_has_new_stack(task);
		put_task_struct(task);
		cond_resched();
	}
}

static bool is_syscall(const struct kfi_engine *engine, unsigned long func)
{
	const struct kfi_plan *plan;
	unsigned long irq_flags;
	bool found;

	raw_local_irq_save(irq_flags);
	plan = kfi_engine_plan(engine);
	found = plan && plan->signatures.slots &&
		kfi_signature_slot(&plan->signatures, func)->signature.is_syscall;
	raw_local_irq_restore(irq_flags);
	return found;
}

/* In the entry callback: fill in the element of the new call. Returns false if that cannot be. */
bool kfi_save_newest_args(const struct kfi_engine *engine, unsigned long func,
			  struct ftrace_regs *fregs)
{
	struct kfi_args *args;

	if (!fregs || !kfi_task_args(current))
		return false;

	args = kfi_args_at(current, kfi_frame_newest().base);
	kfi_save_args(args, fregs);
	/* The frame may be given data, and then those of its callees are further up. */
	args[2].error = KFI_NO_CALLEE;
	if (!kfi_may_be_syscall(fregs) || !is_syscall(engine, func))
		return true;

	syscall_get_arguments(current, current_pt_regs(), args->words);
	return true;
}

static bool passes(const struct kfi_arg_test *test, unsigned long word, u8 type)
{
	/* With no type, only a minus sign or "< 0" says that the argument is signed. */
	const bool is_signed = (type & KFI_TYPE_KIND) == KFI_TYPE_SIGNED || test->is_negative ||
			       (test->test == KFI_IF_BELOW && !test->operand);
	const u8 size = type & KFI_TYPE_SIZE;

	if (!is_signed)
		return kfi_passes(test->test, kfi_value_of(word, type), test->operand, false);

	/* As in C, -1 and 0xffffffff are the same int, and the same unsigned int. */
	if (size && (test->is_negative || fls64(test->operand) <= size * BITS_PER_BYTE))
		return kfi_passes(test->test, kfi_value_of(word, KFI_TYPE_SIGNED | size),
				  kfi_value_of(test->operand, KFI_TYPE_SIGNED | size), true);
	return kfi_passes(test->test, kfi_signed_value_of(word, type), test->operand, true);
}

/* Does @func have tests, and do @args pass them all? With no @args, any test is passed. */
bool kfi_passes_arg_tests(const struct kfi_engine *engine, unsigned long func,
			  const struct kfi_args *args)
{
	const struct kfi_plan *plan = kfi_engine_plan(engine);
	bool is_tested = false;

	for (unsigned int i = 0; i < plan->values.nr_tests; i++) {
		const struct kfi_arg_test *test = &plan->values.tests[i];
		const struct kfi_signature *signature;

		if (!kfi_ipset_contains(&plan->tested[i], func))
			continue;

		signature = kfi_signature_of(engine, func);
		if (test->arg >= signature->nr_args ||
		    (args && !passes(test, args->words[test->arg], signature->args[test->arg])))
			return false;
		is_tested = true;
	}
	return is_tested;
}
