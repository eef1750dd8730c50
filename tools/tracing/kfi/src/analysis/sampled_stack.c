// SPDX-License-Identifier: GPL-2.0
/*
 * Laying one sample of a stack beside a path of recorded calls.
 *
 * A step of the path need not be in the stack: a tail call leaves no frame, the scheduler's
 * own functions are left out, and a deep stack lacks its outermost frames. So a step that
 * is not there is placed by its call site, and failing that by what it does.
 */
#include <string.h>

#include "analysis/sampled.h"

/* These return at once, so a tick finds them only because their caller keeps calling them. */
static const char * const helpers[] = {
	"ktime_get*", "*local_clock*", "*sched_clock*", "cpu_clock", "trace_clock*", "read_tsc*",
	"get_cycles", "*clock_read*", "kvm_clock_get_cycles", "read_hpet", "acpi_pm_read*",
	"arch_counter_*", "jiffies_read", "get_jiffies_64", "*read_current_timer", "udelay",
	"preempt_count_*", "_raw_*_unlock*", "__rcu_read_*lock", "*cond_resched*",
	"touch_*_watchdog*",
};

/* From one of these inwards, the frames are the tracer's. */
static const char * const hooks[] = {
	"ftrace_*caller*", "ftrace_call", "ftrace_graph_*", "*return_to_handler",
	"function_graph_enter*", "prepare_ftrace_return", "fgraph_*",
};

/* The entry of a system call often ends in a jump, and so does what has called it. */
static const char * const syscalls[] = {
	"__x64_*sys_*", "__ia32_*sys_*", "__arm64_*sys_*", "sys_*",
};

static const char * const syscall_callers[] = {
	"do_*syscall_*", "__do_fast_syscall_32", "*_sys_call", "invoke_syscall",
};

/**
 * struct frames - a stack, the outermost function first
 * @funcs: the functions
 * @count: their number
 */
struct frames {
	const struct func	*funcs[SAMPLE_FRAMES];
	size_t			count;
};

static struct frames read_frames(struct names *names, const char *where)
{
	struct backtrace *stack __free(free) = backtrace_parse(names, where);
	struct frames frames = { .count = min_u64(stack->count, SAMPLE_FRAMES) };

	for (size_t i = 0; i < frames.count; i++) {
		const char *name = stack->funcs[frames.count - 1 - i]->name;
		const char *cold = strstr(name, ".cold") ?: strchr(name, '\0');

		char *whole __free(free) = must_have(strndup(name, cold - name));

		frames.funcs[i] = names_func(names, whole, 0);
	}
	return frames;
}

/* Returns the index of @func from @first on, or the number of frames. */
static size_t find(const struct frames *frames, size_t first, const struct func *func)
{
	while (first < frames->count && (!func || frames->funcs[first]->name != func->name))
		first++;
	return first;
}

/* Returns the index of the frame that has called @step, from @first on, or the number of frames. */
static size_t find_site(const struct frames *frames, size_t first, const struct branch *step)
{
	size_t site = find(frames, first, step->caller);

	if (site < frames->count ||
	    !source_name_matches(step->func->name, syscalls, ARRAY_SIZE(syscalls)))
		return site;

	for (size_t i = first; i < frames->count; i++) {
		if (source_name_matches(frames->funcs[i]->name, syscall_callers,
					ARRAY_SIZE(syscall_callers)))
			site = i;
	}
	return site;
}

/*
 * Any other function would have had a record if it were slow, or cannot have one. The
 * pruned functions are logged at the stop, so a trace that lacks its end may have any.
 */
static bool may_be_pruned(const struct names *names, const struct func *func)
{
	return !names->runs.pruned.count || map_get(&names->runs.pruned, (uintptr_t)func->name, 0);
}

static void add_frame(struct sampled_stack *stack, const struct names *names,
		      const struct func *func, size_t after)
{
	if (may_be_pruned(names, func) && stack->count < ARRAY_SIZE(stack->frames))
		stack->frames[stack->count++] = (struct sampled_frame){ func, after, 0, 0 };
}

static bool ends_stack(const struct func *func)
{
	return func->role == ROLE_SPIN ||
	       source_name_matches(func->name, helpers, ARRAY_SIZE(helpers)) ||
	       source_name_matches(func->name, hooks, ARRAY_SIZE(hooks));
}

/* Returns the index after the innermost function that calls handlers of interrupts, or 0. */
static size_t after_dispatcher(const struct frames *frames, size_t first)
{
	for (size_t i = frames->count; i > first; i--) {
		const enum agent agent = agent_of_function(frames->funcs[i - 1]->name);

		if (agent == AGENT_SOFTIRQ || agent == AGENT_HARDIRQ)
			return i;
	}
	return 0;
}

/* Add the frames beneath the last step. Returns false if they are of another kind of time. */
static bool add_tail(struct sampled_stack *stack, const struct names *names,
		     const struct frames *frames, size_t first, size_t last, enum sample_kind kind)
{
	const size_t handler = kind == SAMPLES_SLEEPING ? 0 : after_dispatcher(frames, first);

	if (kind == SAMPLES_STOLEN ? !handler : handler)
		return false;
	for (size_t i = handler ?: first; i < frames->count && !ends_stack(frames->funcs[i]); i++)
		add_frame(stack, names, frames->funcs[i], last);
	return true;
}

/**
 * sampled_stack_of - find the frames of a sample that lie between and beneath the steps of a path
 * @stack: gets the result
 * @names: the functions of the trace
 * @sample: a sample that was taken in the self time of the last step
 * @steps: the path, the outermost call first
 * @count: the number of @steps
 * @kind: the samples that are wanted
 *
 * Return: whether the sample is of that kind.
 */
bool sampled_stack_of(struct sampled_stack *stack, struct names *names, const struct sample *sample,
		      const struct branch * const *steps, size_t count, enum sample_kind kind)
{
	const struct frames frames = read_frames(names, sample->where);
	/* Until a step is found in a whole stack, its frames may be around the path. */
	bool is_inside = frames.count == SAMPLE_FRAMES;
	size_t next = 0;

	if (kind == SAMPLES_SLEEPING ? !sample->is_asleep : sample->is_asleep)
		return false;

	*stack = (struct sampled_stack){ .weight = max_u64(sample->duration, 1) };
	for (size_t i = 0; i < count; i++) {
		const struct func *caller = steps[i]->caller;
		const bool is_called_by_step = i && caller &&
					       caller->name == steps[i - 1]->func->name;
		const size_t site = is_called_by_step ? frames.count :
							find_site(&frames, next, steps[i]);
		const size_t own = find(&frames, site < frames.count ? site : next, steps[i]->func);
		const bool is_found = own < frames.count || site < frames.count;
		const bool is_left_out = !is_found && only_waits(steps[i]->func);
		const size_t end = own < frames.count ? own : site < frames.count ? site + 1 :
				   is_left_out ? frames.count : next;

		for (size_t at = next; at < end && i && is_inside; at++)
			add_frame(stack, names, frames.funcs[at], i - 1);
		/* Its caller is of the scheduler's functions too, such as do_nanosleep(). */
		if (is_left_out && i && is_inside && caller && !is_called_by_step &&
		    find(&frames, 0, caller) == frames.count)
			add_frame(stack, names, caller, i - 1);
		next = end + (own < frames.count);
		is_inside |= is_found;
	}
	return !is_inside || add_tail(stack, names, &frames, next, count - 1, kind);
}
