// SPDX-License-Identifier: GPL-2.0
/* Following a task off its CPU, through its wake-up, and back. Interrupts are off throughout. */
#include <linux/interrupt.h>
#include <linux/mm_types.h>

#include <trace/events/sched.h>

#include "internal.h"

/* Our probe runs after that of the pid filters, which tells whether the next task is traced. */
#define AFTER_PID_FILTERS	(TRACEPOINT_DEFAULT_PRIO - 1)

/* Sleeps are naps while they add up to less than this fraction of the time since the last one. */
#define NAP_PART		16

static_assert(sizeof(struct kfi_task_waits) <= KFI_TASK_AREA_SIZE);

/* Nothing is known of the task from before @since. */
void kfi_forget_past(struct kfi_task_waits *waits, u64 since)
{
	waits->ledger.is_away = false;
	waits->ledger.back = 0;
	waits->ledger.irq_since = 0;
	waits->moved_at = 0;
	waits->slept = 0;
	waits->awake_since = since;
	waits->sleeping_then = waits->ledger.sums.sleeping;
	waits->runnable_then = waits->ledger.sums.runnable;
	waits->may_tell = false;
	waits->handler.func = 0;
	/* Pairs with time_asleep(). */
	smp_store_release(&waits->epoch, kfi_waits_epoch);
}

static void switch_out(bool is_asleep, u64 now)
{
	struct kfi_task_waits *waits = kfi_waits_of_current();

	if (!waits)
		return;

	kfi_spin_cut();
	kfi_close_stopped_runs(now);
	kfi_mark_frames();
	/* The idle task is not kept from its CPU; it has nothing to do. */
	kfi_ledger_leave(&waits->ledger,
			 is_asleep || is_idle_task(current) ? KFI_ASLEEP : KFI_PREEMPTED, now);
}

static void note_sleep(struct kfi_task_waits *waits)
{
	const struct kfi_ledger *ledger = &waits->ledger;
	const u64 awake = ledger->left - min(ledger->left, waits->awake_since);

	waits->may_tell = ledger->sums.sleeping - waits->sleeping_then >
			  max_t(u64, awake / NAP_PART, 2 * KFI_NOTABLE);
	if (!waits->may_tell)
		return;

	waits->slept = ledger->runnable_at - ledger->left;
	waits->awake_since = ledger->runnable_at;
	waits->sleeping_then = ledger->sums.sleeping;
	waits->runnable_then = ledger->sums.runnable - (ledger->back - ledger->runnable_at);
}

static void switch_in(struct task_struct *task, u64 now)
{
	struct kfi_task_waits *waits = kfi_waits_of(task);
	struct kfi_ledger *ledger;

	if (!waits)
		return;

	/* The task has been away since before the hooks went in, or before it had a stack. */
	ledger = &waits->ledger;
	if (unlikely(waits->epoch != kfi_waits_epoch || !ledger->is_away)) {
		const bool is_woken = ledger->woken >= kfi_waits_since;

		kfi_forget_past(waits, kfi_waits_since);
		kfi_ledger_leave(ledger, is_woken ? KFI_ASLEEP : KFI_NEW_TASK,
				 is_woken ? kfi_waits_since : now);
	}

	if (ledger->absence == KFI_ASLEEP && !ledger->woken)
		waits->waker.actor.agent = KFI_AGENT_UNKNOWN;
	/* A task that was preempted on its way to sleep may have been woken all the same. */
	if (ledger->woken)
		waits->may_tell = false;
	kfi_ledger_return(ledger, now);
	kfi_history_note_absence(ledger);
	if (ledger->absence == KFI_ASLEEP)
		note_sleep(waits);
	if (is_idle_task(task))
		return;

	if (kfi_may_be_slow(ledger->back - ledger->left))
		kfi_log_absence(task);
	if (IS_ENABLED(CONFIG_KFI_PRUNE) && ledger->absence == KFI_ASLEEP &&
	    kfi_task_has_frames(task) && kfi_may_be_slow(now - kfi_oldest_frame_time(task)))
		kfi_sample_sleep(task);
}

static void switching(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		      unsigned int prev_state)
{
	const u64 now = kfi_clock();

	switch_out(!preempt && prev_state, now);
	kfi_history_switch(next, now);
	switch_in(next, now);
}

/* The task may not even have left its CPU yet. */
static u64 time_asleep(const struct kfi_task_waits *waits, u64 now)
{
	/* Pairs with kfi_forget_past(). */
	if (smp_load_acquire(&waits->epoch) != kfi_waits_epoch)
		return now - min(now, kfi_waits_since);
	/* Pairs with kfi_ledger_leave(). */
	return smp_load_acquire(&waits->ledger.is_away) ? now - min(now, waits->ledger.left) : 0;
}

/* The current task ends a sleep that has taken @slept. */
static void save_waking_task(struct kfi_waker *waker, u64 slept, u64 now)
{
	const struct kfi_task_waits *waits = kfi_waits_of_current();

	kfi_actor_set(&waker->actor, KFI_AGENT_TASK, current, 0);
	if (!waits)
		return;

	waker->awake = now - min(now, waits->awake_since);
	waker->runnable = waits->ledger.sums.runnable - waits->runnable_then;
	waker->slept = waits->slept;

	waker->lately.seen = min(waker->awake, slept);
	waker->lately.queued = waker->runnable;
	waker->lately.napped = waits->ledger.sums.sleeping - waits->sleeping_then;
	if (waker->awake <= slept || !(waker->lately.queued || waker->lately.napped))
		return;

	/* It was awake before that sleep began, and so some of those absences may be older. */
	if (waits->ledger.back <= now - slept)
		waker->lately = (struct kfi_lately){ .seen = slept };
	else
		waker->lately = kfi_history_sum_absences(now - slept, now);
}

static void save_waker(struct kfi_waker *waker, const struct task_struct *task,
		       const struct kfi_handler *handler, u64 slept, u64 now)
{
	/* The end of an interrupt wakes ksoftirqd in what looks like the interrupted task. */
	const bool is_task = kfi_current_level() == KFI_NR_LEVELS && task != this_cpu_ksoftirqd();

	waker->awake = 0;
	waker->runnable = 0;
	waker->slept = 0;
	waker->lately = (struct kfi_lately){ };
	waker->late.duration = 0;
	waker->where[0] = 0;

	if (handler ? handler->agent == KFI_AGENT_TASK : is_task)
		save_waking_task(waker, slept, now);
	else if (handler)
		kfi_actor_set(&waker->actor, handler->agent, current, handler->func);
	else
		kfi_actor_set(&waker->actor, in_hardirq() ? KFI_AGENT_HARDIRQ : KFI_AGENT_SOFTIRQ,
			      current, 0);

	if (waker->actor.agent == KFI_AGENT_DEVICE)
		strscpy(waker->device, handler->device);
}

/* This runs in the waker, which holds the pi_lock of @task unless that wakes itself. */
static void waking(void *data, struct task_struct *task)
{
	struct kfi_task_waits *waits = kfi_waits_of(task);
	const struct kfi_handler *handler;
	struct kfi_waker *waker;
	u64 now, slept;

	if (!waits || task == current)
		return;

	now = kfi_clock();
	slept = time_asleep(waits, now);
	handler = kfi_current_handler();
	waker = &waits->waker;

	waits->ledger.woken = now;
	waker->state = task_state_to_char(task);
	save_waker(waker, task, handler, slept, now);
	if (!kfi_may_be_slow(slept) || !kfi_find_waker_frames(task, slept, _RET_IP_, waker->where))
		return;

	if (waker->actor.agent == KFI_AGENT_TASK)
		kfi_log_last_sleep(task, now - slept);
	if (handler && handler->late >= KFI_NOTABLE) {
		/* The task may have gone to sleep after the timer was due. */
		waker->late.since = max(handler->began - min(handler->began, handler->late),
					now - slept);
		waker->late.duration = now - waker->late.since;
		kfi_history_find_holder(raw_smp_processor_id(), now, true, &waker->late);
	}
}

static void woken_first(void *data, struct task_struct *task)
{
	struct kfi_task_waits *waits = kfi_waits_of(task);
	const u64 now = kfi_clock();

	if (!waits)
		return;
	kfi_forget_past(waits, now);
	kfi_ledger_leave(&waits->ledger, KFI_NEW_TASK, now);
}

/* A task that is only being woken has not waited for the CPU that it is taken from. */
static void migrating(void *data, struct task_struct *task, int cpu)
{
	struct kfi_task_waits *waits = kfi_waits_of(task);

	if (!waits || READ_ONCE(task->__state) == TASK_WAKING)
		return;
	waits->moved_from = task_cpu(task);
	waits->moved_at = kfi_clock();
}

/* The switches are hooked after the wake-ups, so that each sleep has its waker. */
const struct kfi_probe kfi_scheduler_probes[] = {
	KFI_PROBE(sched_waking, waking),
	KFI_PROBE(sched_migrate_task, migrating),
	KFI_PROBE_AT(sched_switch, switching, AFTER_PID_FILTERS),
	KFI_PROBE(sched_wakeup_new, woken_first),
	{ }
};
