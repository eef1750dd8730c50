// SPDX-License-Identifier: GPL-2.0
/*
 * Checks a range against the memory that must not be watched.
 *
 * Watchpoints are off while a hit is handled, so most of what the handler uses
 * could do no harm. But x86 touches some data on entry to the exception, before
 * the watchpoints are off, and a watch on that data would trap for ever. The
 * tracer's own state changes with each hit and each read of the log, so a watch
 * on it would record only the tracer.
 */
#include <linux/jiffies.h>
#include <linux/kallsyms.h>
#include <linux/sched/signal.h>
#include <linux/sched/task_stack.h>
#include <asm/sections.h>

#include "../../../trace.h"
#include "target.h"

/* A name covers each symbol that has it, with any suffix such as ".llvm.123". There may be none. */
static const char * const forbidden_symbols[] = {
	/* Any exception */
	"__per_cpu_offset", "__stack_chk_guard", "context_tracking", "hardirq_context",
	"hardirqs_enabled", "init_stack", "lockdep_recursion", "nmi_nesting",
#ifdef CONFIG_X86
	"bp_per_reg", "cpu_debugreg", "cpu_dr7", "cpu_tlbstate", "cpu_tss_rw", "die_chain",
	"exception_stacks", "gdt_page", "idt_table", "irq_stack_backing_store", "mds_verw_sel",
	"nmi_cr2", "nmi_dr7", "nmi_state", "nmi_stats", "this_cpu_off", "x86_pred_cmd",
	"x86_spec_ctrl_current", "x86_verw_sel",
#else
	"__entry_task", "__in_cortex_a76_erratum_1463225_wa", "debug_enabled",
	"irq_stack", "irq_stack_ptr", "kde_ref_count", "mde_ref_count", "overflow_stack",
	"stepped_wps", "stepping_kernel_bp", "wp_on_reg",
#endif
	/* Writing a record */
	"ftrace_stack_reserve", "ftrace_stacks", "ftrace_trace_arrays", "trace_buffered_event",
	"trace_buffered_event_cnt", "trace_taskinfo_save",
	/* This tracer */
	"ksym_consumers", "ksym_forbidden", "ksym_hit_ns", "ksym_kick", "ksym_lock", "ksym_pings",
	"ksym_move_works", "ksym_moving", "ksym_names", "ksym_parking", "ksym_poll_timer",
	"ksym_stacks", "ksym_watches", "ksym_work",
};

/**
 * struct forbidden - where those symbols are
 * @ranges: each with the padding after it
 * @count: how many have been found
 * @ended: how many of them have their length, which the next symbol gives
 * @is_complete: all of the kernel's symbols have been looked at
 */
struct forbidden {
	struct ksym_range	ranges[2 * ARRAY_SIZE(forbidden_symbols)];
	unsigned int		count;
	unsigned int		ended;
	bool			is_complete;
};

static struct forbidden ksym_forbidden;

static bool overlaps(const struct ksym_range *range, const void *object, size_t size)
{
	return ksym_ranges_overlap(range, &(struct ksym_range){ (unsigned long)object, size });
}

/* An NMI reads these before it switches the watchpoints off, and may have interrupted a hit. */
static bool is_read_by_nmi(const struct ksym_range *range)
{
	if (!IS_ENABLED(CONFIG_X86))
		return false;
	return overlaps(range, cpu_online_mask, cpumask_size()) ||
	       (IS_ENABLED(CONFIG_NMI_CHECK_CPU) && overlaps(range, &jiffies_64, sizeof(u64)));
}

/*
 * What x86 reads at the very entry of an exception: the task, the preempt count and the
 * stacks. It is not in the list, so that a kernel which has moved it fails to build.
 */
static bool is_hot_percpu_data(const struct ksym_range *range)
{
#ifdef CONFIG_X86
	const struct ksym_range hot = {
		(__force unsigned long)&pcpu_hot, sizeof(pcpu_hot), IS_ENABLED(CONFIG_SMP)
	};
	const struct ksym_range fixed = {
		(__force unsigned long)&fixed_percpu_data, sizeof(fixed_percpu_data), hot.percpu
	};

	return ksym_ranges_overlap(range, &hot) || ksym_ranges_overlap(range, &fixed);
#else
	return false;
#endif
}

static bool is_listed(const char *symbol)
{
	const size_t len = kfi_symbol_stem(symbol);

	for (size_t i = 0; i < ARRAY_SIZE(forbidden_symbols); i++) {
		if (!strncmp(symbol, forbidden_symbols[i], len) && !forbidden_symbols[i][len])
			return true;
	}
	return false;
}

/* The symbols come in the order of their addresses. */
static int note_symbol(void *data, const char *symbol, unsigned long address)
{
	struct forbidden *found = data;

	for (; found->ended < found->count; found->ended++) {
		struct ksym_range *range = &found->ranges[found->ended];

		if (address == range->start)
			break;
		range->len = address - range->start;
	}

	if (!is_listed(symbol))
		return 0;
	if (found->count == ARRAY_SIZE(found->ranges))
		return -ENOSPC;
	found->ranges[found->count++] = (struct ksym_range){ address, 1, ksym_is_percpu(address) };
	return 0;
}

/* A name with a suffix cannot be looked up, so walk all symbols, but only once. */
void ksym_find_forbidden(void)
{
	static DEFINE_MUTEX(lock);

	guard(mutex)(&lock);
	if (!ksym_forbidden.count)
		ksym_forbidden.is_complete = !kallsyms_on_each_symbol(note_symbol, &ksym_forbidden);
}

static bool is_forbidden_symbol(const struct ksym_range *range)
{
	if (!ksym_forbidden.is_complete)
		return true;

	for (unsigned int i = 0; i < ksym_forbidden.count; i++) {
		if (ksym_ranges_overlap(range, &ksym_forbidden.ranges[i]))
			return true;
	}
	return false;
}

/* Each exception uses the task's stack, and reads the flags and count in its thread_info. */
static bool overlaps_task(const struct ksym_range *range, struct task_struct *task)
{
	return overlaps(range, task_stack_page(task), THREAD_SIZE) ||
	       overlaps(range, task_thread_info(task), sizeof(struct thread_info));
}

static bool overlaps_any_task(const struct ksym_range *range)
{
	struct task_struct *process, *task;
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (overlaps_task(range, idle_task(cpu)))
			return true;
	}

	guard(rcu)();
	for_each_process_thread(process, task) {
		if (overlaps_task(range, task))
			return true;
	}
	return false;
}

static bool overlaps_any_instance(const struct ksym_range *range)
{
	struct trace_array *tr;

	guard(mutex)(&trace_types_lock);
	list_for_each_entry(tr, &ftrace_trace_arrays, list) {
		if (overlaps(range, tr, sizeof(*tr)))
			return true;
	}
	return false;
}

/* Is @range in the stack or the thread_info of a task, or in an instance? This may sleep. */
bool ksym_is_in_task_or_instance(const struct ksym_range *range)
{
	return overlaps_any_task(range) || overlaps_any_instance(range);
}

/* Is @range in a variable that must not be watched for the accesses of @mode? */
bool ksym_is_forbidden(const struct ksym_range *range, enum ksym_mode mode)
{
	return is_hot_percpu_data(range) || is_forbidden_symbol(range) ||
	       ((mode & KSYM_READ) && is_read_by_nmi(range));
}
