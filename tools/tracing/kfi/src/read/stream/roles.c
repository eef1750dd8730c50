// SPDX-License-Identifier: GPL-2.0
/* The roles of the scheduler's functions and of delay loops, under their names since Linux 2.4 */
#include <fnmatch.h>

#include "read/stream/records.h"

/* The first match counts. */
static const struct {
	const char	*pattern;
	enum role	role;
} roles[] = {
	{ "do_idle", ROLE_IDLE },
	{ "cpu_startup_entry", ROLE_IDLE },
	{ "cpu_idle*", ROLE_IDLE },
	{ "cpu_do_idle", ROLE_IDLE },
	{ "cpuidle_idle_call", ROLE_IDLE },
	{ "call_cpuidle", ROLE_IDLE },
	{ "cpuidle_enter*", ROLE_IDLE },
	{ "default_idle*", ROLE_IDLE },
	{ "arch_cpu_idle", ROLE_IDLE },
	{ "schedule_idle", ROLE_IDLE },
	{ "poll_idle", ROLE_IDLE },
	{ "mwait_idle*", ROLE_IDLE },
	{ "intel_idle", ROLE_IDLE },
	{ "acpi_idle_enter*", ROLE_IDLE },
	{ "acpi_processor_idle", ROLE_IDLE },

	{ "schedule", ROLE_SCHEDULE },
	{ "__schedule", ROLE_SCHEDULE },
	/*
	 * This label shares its address with the scheduler's first function, and may be
	 * shown for it.
	 */
	{ "__sched_text_start", ROLE_SCHEDULE },

	{ "schedule_timeout*", ROLE_SLEEP },
	{ "schedule_hrtimeout*", ROLE_SLEEP },
	{ "schedule_preempt_disabled", ROLE_SLEEP },
	{ "schedule_rtlock", ROLE_SLEEP },
	{ "rt_mutex_schedule", ROLE_SLEEP },
	{ "io_schedule", ROLE_SLEEP },
	{ "io_schedule_timeout", ROLE_SLEEP },
	{ "msleep*", ROLE_SLEEP },
	{ "usleep_range*", ROLE_SLEEP },
	{ "sleep_on", ROLE_SLEEP },
	{ "sleep_on_common", ROLE_SLEEP },
	{ "sleep_on_timeout", ROLE_SLEEP },
	{ "interruptible_sleep_on*", ROLE_SLEEP },

	{ "preempt_schedule_irq", ROLE_PREEMPT },
	{ "preempt_schedule_common", ROLE_PREEMPT },
	{ "schedule_user", ROLE_PREEMPT },

	{ "*preempt_schedule*", ROLE_MAY_PREEMPT },
	{ "cond_resched*", ROLE_MAY_PREEMPT },
	{ "*_cond_resched*", ROLE_MAY_PREEMPT },

	{ "*exit_to_user_mode*", ROLE_RESCHEDULE },
	{ "exit_to_usermode_loop", ROLE_RESCHEDULE },
	{ "prepare_exit_to_usermode", ROLE_RESCHEDULE },
	{ "do_notify_resume", ROLE_RESCHEDULE },
	{ "do_work_pending", ROLE_RESCHEDULE },
	{ "work_resched", ROLE_RESCHEDULE },
	{ "retint_careful", ROLE_RESCHEDULE },
	{ "sysret_careful", ROLE_RESCHEDULE },
	{ "xfer_to_guest_mode*", ROLE_RESCHEDULE },
	{ "do_sched_yield", ROLE_RESCHEDULE },
	{ "*sys_sched_yield", ROLE_RESCHEDULE },

	{ "finish_task_switch", ROLE_SWITCH },
	{ "__switch_to", ROLE_SWITCH },

	{ "__delay", ROLE_SPIN },
	{ "__[nu]delay", ROLE_SPIN },
	{ "__const_udelay", ROLE_SPIN },
	{ "__timer_*delay", ROLE_SPIN },
	{ "delay_tsc", ROLE_SPIN },
	{ "delay_loop", ROLE_SPIN },
	{ "delay_halt*", ROLE_SPIN },
	{ "calibrate_delay*", ROLE_SPIN },
};

/* A compiler's clone, such as NAME.isra.0, has the role of NAME. */
enum role role_of(const char *name)
{
	char *bare __free(free) = source_name(name);

	for (size_t i = 0; i < ARRAY_SIZE(roles); i++) {
		if (!fnmatch(roles[i].pattern, bare, 0))
			return roles[i].role;
	}
	return ROLE_NONE;
}
