/* SPDX-License-Identifier: GPL-2.0 */
/* What the name of a kernel function tells about its own time */
#ifndef KFI_ROLES_H
#define KFI_ROLES_H

enum role {
	ROLE_NONE,
	ROLE_IDLE,		/* the idle loop */
	ROLE_SCHEDULE,		/* gives up the CPU; its caller knows whether by choice */
	ROLE_SLEEP,		/* does little but sleep */
	ROLE_PREEMPT,		/* does little but let the task be preempted */
	ROLE_MAY_PREEMPT,	/* the same, but usually returns at once */
	ROLE_RESCHEDULE,	/* calls schedule() only for a task that can go on running */
	ROLE_SWITCH,		/* a part of a context switch, so its caller left the CPU */
	ROLE_SPIN,		/* a busy wait */
};

enum role role_of(const char *name);

#endif
