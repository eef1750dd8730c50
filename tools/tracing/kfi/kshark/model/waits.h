/* SPDX-License-Identifier: GPL-2.0 */
/* The times in which one task was off the CPU */
#ifndef KFI_KSHARK_WAITS_H
#define KFI_KSHARK_WAITS_H

#include "clock.h"

enum wait_kind { WAIT_ASLEEP, WAIT_RUNNABLE, WAIT_KINDS };

/* What a record of the scheduler says of a task. Those with equal timestamps are in this order. */
enum step_kind { STEP_SLEEPS, STEP_PREEMPTED, STEP_EXITS, STEP_WOKEN, STEP_RUNS };

struct step {
	int64_t		ts;
	const void	*entry;
	enum step_kind	kind;
};

/**
 * struct waits - the waits of a task; a zeroed one is empty
 * @lane: those that the kfi tracer has logged, on the local clock. After waits_finish() it has
 *	all of them, on the trace's clock.
 * @steps: the task's switches and wake-ups, until waits_finish()
 * @step_count: the number of @steps
 */
struct waits {
	struct lane	lane;
	struct step	*steps;
	size_t		step_count;
};

/* These return false if memory runs out. */
bool waits_add_step(struct waits *waits, struct step step);
bool waits_finish(struct waits *waits, const struct clock_map *clock, const struct lane *calls,
		  unsigned int depths);

void waits_free(struct waits *waits);

#endif
