// SPDX-License-Identifier: GPL-2.0
/*
 * The state of the run, which lasts from the publishing of a plan to its retiring:
 * its beginning and end, its pauses, and the counts of what it could not record.
 */
#include "internal.h"

struct kptrace_run kptrace_run __read_mostly = { .id = 1 };
DEFINE_PER_CPU(unsigned long [KPTRACE_NR_LOSSES], kptrace_losses);

/* Begin a run. @points and @pegs must stay until a grace period after its end. */
void kptrace_run_begin(const struct kptrace_config *config, struct list_head *points,
		       struct kptrace_pegs *pegs)
{
	int cpu;

	for_each_possible_cpu(cpu)
		memset(per_cpu(kptrace_losses, cpu), 0, sizeof(kptrace_losses));

	WRITE_ONCE(kptrace_run.id, kptrace_run.id + 1 ?: 1);
	WRITE_ONCE(kptrace_run.freeze, config->freeze);
	WRITE_ONCE(kptrace_run.stack_depth, config->stack_depth);
	WRITE_ONCE(kptrace_run.logging, true);
	/* A hit of the previous run may still be in progress, and read this pointer. */
	smp_store_release(&kptrace_run.pegs, pegs);
	/* Pairs with kptrace_running_points(). */
	smp_store_release(&kptrace_run.points, points);
}

void kptrace_run_end(void)
{
	WRITE_ONCE(kptrace_run.points, NULL);
	WRITE_ONCE(kptrace_run.pegs, NULL);
}

/* Pause or restart, and log a record of that. Returns false if nothing had to change. */
bool kptrace_switch_logging(bool on, const char *cause, unsigned long ip)
{
	if (READ_ONCE(kptrace_run.logging) == on)
		return false;

	/* A miss counts only if logging was on at the time, so settle the earlier ones first. */
	kptrace_collect_misses();
	if (xchg(&kptrace_run.logging, on) == on)
		return false;

	kptrace_log_message(on ? KPTRACE_RECORD_RESTART : KPTRACE_RECORD_PAUSE, cause, ip);
	return true;
}

/* Log a line of text or a mark, unless logging is paused. Returns false if there is no run. */
bool kptrace_post_message(enum kptrace_kind kind, const char *text, unsigned long ip)
{
	guard(preempt_notrace)();

	if (!kptrace_running_points())
		return false;
	if (kptrace_is_logging())
		kptrace_log_message(kind, text, ip);
	return true;
}

/* Pause or restart on request. Returns false if there is no run. */
bool kptrace_set_logging(bool on, const char *cause, unsigned long ip)
{
	guard(preempt_notrace)();

	if (!kptrace_running_points())
		return false;
	kptrace_switch_logging(on, cause, ip);
	return true;
}
