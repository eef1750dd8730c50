/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel watchpoints for a CPU that traps before the access */
#ifndef _LINUX_STEPPED_WATCHPOINT_H
#define _LINUX_STEPPED_WATCHPOINT_H

#include <linux/types.h>

struct perf_event;
struct perf_sample_data;
struct pt_regs;

/**
 * struct stepped_watchpoint - callbacks around the access that hit a watchpoint
 * @before: the instruction of @regs is about to read, or to @write
 * @after: it has done so. Return false to disable the event; until the CPU has
 *	taken an interrupt, there may be further calls.
 *
 * Make a per-CPU breakpoint event on kernel memory, with this as the context and
 * stepped_watchpoint_handler() as the overflow handler. Both callbacks run in a
 * debug exception, and nothing but the one instruction runs between them.
 */
struct stepped_watchpoint {
	void	(*before)(struct stepped_watchpoint *wp, struct pt_regs *regs, bool write);
	bool	(*after)(struct stepped_watchpoint *wp, struct pt_regs *regs);
};

void stepped_watchpoint_handler(struct perf_event *event, struct perf_sample_data *data,
				struct pt_regs *regs);

#endif /* _LINUX_STEPPED_WATCHPOINT_H */
