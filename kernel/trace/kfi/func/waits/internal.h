/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of waits/ share. All of it is used with interrupts off, and never in an NMI. */
#ifndef _KFI_FUNC_WAITS_INTERNAL_H
#define _KFI_FUNC_WAITS_INTERNAL_H

#include "../call/call.h"
#include "waits.h"

/* An interrupt, a spin or a timer's lateness that is shorter is never named as a cause. */
#define KFI_NOTABLE	(50 * NSEC_PER_USEC)

/* What ended a sleep, or held a CPU or a lock. The records have these as words. */
enum kfi_agent {
	KFI_AGENT_UNKNOWN,
	KFI_AGENT_TASK,
	KFI_AGENT_IRQS_OFF,
	KFI_AGENT_TIMER,
	KFI_AGENT_DEVICE,
	KFI_AGENT_SOFTIRQ,
	KFI_AGENT_HARDIRQ,
};

enum kfi_level {
	KFI_IN_SOFTIRQ,
	KFI_IN_HARDIRQ,
	KFI_NR_LEVELS
};

/* Returns KFI_NR_LEVELS in a task. On PREEMPT_RT that includes its softirqs. */
static __always_inline enum kfi_level kfi_current_level(void)
{
	if (in_hardirq())
		return KFI_IN_HARDIRQ;
	if (!IS_ENABLED(CONFIG_PREEMPT_RT) && in_serving_softirq())
		return KFI_IN_SOFTIRQ;
	return KFI_NR_LEVELS;
}

/**
 * struct kfi_actor - who did something
 * @func: the handler of a timer or an interrupt, the function that had interrupts off, or 0
 * @agent: what kind of thing it was
 * @pid: the task, or the one that was interrupted
 * @cpu: its CPU
 * @comm: its name
 */
struct kfi_actor {
	unsigned long	func;
	enum kfi_agent	agent;
	pid_t		pid;
	int		cpu;
	char		comm[TASK_COMM_LEN];
};

static __always_inline void kfi_actor_set(struct kfi_actor *actor, enum kfi_agent agent,
					  const struct task_struct *task, unsigned long func)
{
	actor->func = func;
	actor->agent = agent;
	actor->pid = task->pid;
	actor->cpu = task_cpu(task);
	memcpy(actor->comm, task->comm, sizeof(actor->comm));
}

/**
 * struct kfi_delay - a time in which a task was held up
 * @since: when it began
 * @duration: how long it lasted; 0 if there was none
 * @held: for how much of it @holder had the CPU or the lock
 * @holder: whoever had it for longest
 */
struct kfi_delay {
	u64			since;
	u64			duration;
	u64			held;
	struct kfi_actor	holder;
};

/**
 * struct kfi_handler - the callback of a timer, a device or a tasklet that is running
 * @func: the callback, or 0 if none is
 * @agent: KFI_AGENT_TIMER or KFI_AGENT_DEVICE, or else the kind of its interrupt
 * @device: the name of a device's interrupt
 * @began: when it was called
 * @late: for a timer, how long it had been due by then
 */
struct kfi_handler {
	unsigned long	func;
	enum kfi_agent	agent;
	const char	*device;
	u64		began;
	u64		late;
};

/**
 * struct kfi_lately - the absences of a task that is awake, up to now
 * @seen: how far back they are known
 * @queued: the part of @seen in which it waited for a CPU
 * @napped: the part in which it slept
 */
struct kfi_lately {
	u64	seen;
	u64	queued;
	u64	napped;
};

/**
 * struct kfi_waker - what a wake-up leaves for the task that it wakes
 * @actor: the waker
 * @awake: if that is a task, the time since its own last sleep
 * @runnable: the part of @awake in which it waited for a CPU
 * @slept: the length of that sleep
 * @lately: its absences in the sleep that it has ended
 * @late: the end of the sleep in which its timer was overdue
 * @state: the letter that ps would have shown for the sleeper
 * @device: the name of a device's interrupt
 * @where: after a long sleep, the waker's open calls or its stack; ends at a 0
 */
struct kfi_waker {
	struct kfi_actor	actor;
	u64			awake;
	u64			runnable;
	u64			slept;
	struct kfi_lately	lately;
	struct kfi_delay	late;
	char			state;
	char			device[KFI_DEVICE_LEN];
	unsigned long		where[KFI_WAKER_FRAMES];
};

/**
 * struct kfi_task_waits - a task's area on its shadow stack
 * @ledger: comes first, where call/ finds it
 * @epoch: unless this is kfi_waits_epoch, the rest is from before the hooks went in
 * @may_tell: @waker is of the sleep in @slept, and no record has had it
 * @moved_from: the CPU that it was last taken from while it waited for it
 * @moved_at: when that was
 * @slept: the length of its last sleep. Naps that hardly interrupt its work do not count.
 * @awake_since: when that ended
 * @sleeping_then: the sum of its sleeps at that time
 * @runnable_then: that of its waits for a CPU
 * @handler: a callback that it runs as a thread, as on PREEMPT_RT
 * @waker: written under its pi_lock, and read when it is switched in
 */
struct kfi_task_waits {
	struct kfi_ledger	ledger;
	unsigned int		epoch;
	bool			may_tell;
	u16			moved_from;
	u64			moved_at;
	u64			slept;
	u64			awake_since;
	u64			sleeping_then;
	u64			runnable_then;
	struct kfi_handler	handler;
	struct kfi_waker	waker;
};

/* Returns NULL for a task that has no shadow stack, and so no traced calls. */
static __always_inline struct kfi_task_waits *kfi_waits_of(const struct task_struct *task)
{
	return kfi_task_has_stack(task) ? kfi_task_area(task) : NULL;
}

/* A probe of a tracepoint. A table of them ends with one that is all zero. */
struct kfi_probe {
	struct tracepoint	*tracepoint;
	void			*func;
	int			priority;
};

#define KFI_PROBE_AT(event, function, priority)	\
	{ &__tracepoint_##event, KFI_CHECKED_PROBE(event, function), priority }

#define KFI_PROBE(event, function)	KFI_PROBE_AT(event, function, TRACEPOINT_DEFAULT_PRIO)

/* hooks.c */
extern struct list_head kfi_waits_engines;
extern unsigned int kfi_waits_epoch;
extern u64 kfi_waits_since;

/*
 * The current task is about to leave its CPU or be interrupted, at @now. Its ledger
 * can undo only one such disturbance, so the calls of a run that is over are logged first.
 */
static __always_inline void kfi_close_stopped_runs(u64 now)
{
	struct kfi_engine *engine;

	list_for_each_entry_lockless(engine, &kfi_waits_engines, waits_node) {
		if (unlikely(now >= engine->run.stop_due) ||
		    unlikely(kfi_engine_state(engine) == KFI_STOPPING))
			kfi_log_if_stopped(engine);
	}
}

/* Is a time of this length long enough for any run? Most waits are not, and cost little then. */
static __always_inline bool kfi_may_be_slow(u64 duration)
{
	const struct kfi_engine *engine;

	list_for_each_entry_lockless(engine, &kfi_waits_engines, waits_node) {
		if (duration >= engine->filters.mintime)
			return true;
	}
	return false;
}

/* scheduler.c */
extern const struct kfi_probe kfi_scheduler_probes[];

void kfi_forget_past(struct kfi_task_waits *waits, u64 since);

/* Like kfi_waits_of(), but what is from before the hooks went in is cleared. */
static __always_inline struct kfi_task_waits *kfi_waits_of_current(void)
{
	struct kfi_task_waits *waits = kfi_waits_of(current);

	if (waits && unlikely(waits->epoch != kfi_waits_epoch))
		kfi_forget_past(waits, kfi_waits_since);
	return waits;
}

/* spins.c */
DECLARE_PER_CPU(struct kfi_delay, kfi_spins);

void __kfi_spin_cut(void);
void kfi_spins_reset(void);

/* End the current task's spin, if it has one. */
static __always_inline void kfi_spin_cut(void)
{
	if (unlikely(raw_cpu_read(kfi_spins.holder.agent) != KFI_AGENT_UNKNOWN))
		__kfi_spin_cut();
}

/* handlers.c */
extern const struct kfi_probe kfi_handler_probes[];

const struct kfi_handler *kfi_current_handler(void);
void kfi_hardirq_handled(void);
void kfi_handlers_reset(void);

/* samples.c */
void kfi_sample_sleep(struct task_struct *task);

/* log.c */
void *kfi_begin_wait_record(struct kfi_engine *engine, struct trace_buffer *buffer, int type,
			    size_t size, const struct task_struct *task);
void kfi_commit_wait_record(struct kfi_engine *engine, struct trace_buffer *buffer);
bool kfi_find_waker_frames(const struct task_struct *sleeper, u64 slept, unsigned long caller,
			   unsigned long where[KFI_WAKER_FRAMES]);
void kfi_log_last_sleep(const struct task_struct *sleeper, u64 since);
void kfi_log_absence(const struct task_struct *task);
void kfi_log_spin(const struct kfi_delay *spin);

/* history.c */
void kfi_history_switch(const struct task_struct *next, u64 now);
void kfi_history_note_absence(const struct kfi_ledger *ledger);
struct kfi_lately kfi_history_sum_absences(u64 since, u64 now);
void kfi_history_enter(enum kfi_level level, unsigned long func, u64 now);
void kfi_history_handled(enum kfi_level level, unsigned long func, u64 began, u64 now);
u64 kfi_history_exit(enum kfi_level level, u64 now);
void kfi_history_note_irqs_off(struct pt_regs *regs, u64 due);
void kfi_history_find_holder(int cpu, u64 until, bool with_irqs_off, struct kfi_delay *delay);
void kfi_history_reset(void);

/* unwind.c */
void kfi_unwind_waker(unsigned long caller, unsigned long where[KFI_WAKER_FRAMES]);
unsigned int kfi_unwind_sample(struct task_struct *task, struct pt_regs *regs,
			       unsigned long where[KFI_SAMPLE_FRAMES]);
unsigned long kfi_find_irqs_off_function(struct pt_regs *regs);

#endif /* _KFI_FUNC_WAITS_INTERNAL_H */
