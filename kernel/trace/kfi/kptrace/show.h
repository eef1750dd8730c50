/* SPDX-License-Identifier: GPL-2.0 */
/* What the tables have in common */
#ifndef _KFI_KPTRACE_SHOW_H
#define _KFI_KPTRACE_SHOW_H

#include "plan.h"

#define KPTRACE_TIME_WIDTH	14

struct seq_file;

enum kptrace_state {
	KPTRACE_STATE_ARMED,
	KPTRACE_STATE_OFF,
	KPTRACE_STATE_MISSING,
	KPTRACE_STATE_REFUSED,
	KPTRACE_NR_STATES
};

/**
 * struct kptrace_listing - a line of kptrace/points
 * @set: its set's name
 * @name: its own
 * @state: how it fares
 * @trouble: why, or KFI_OK
 * @point: NULL if there is none
 */
struct kptrace_listing {
	const char			*set;
	const char			*name;
	enum kptrace_state		state;
	enum kfi_error			trouble;
	const struct kptrace_point	*point;
};

/* The counts of a point, over all CPUs */
struct kptrace_sums {
	const struct kptrace_point	*point;
	u64				hits;
	u64				returns;
	u64				total;
	u64				max;
	u64				misses;
};

/* show.c */
void kptrace_show_escaped(struct seq_file *m, const char *word);
void kptrace_show_word(struct seq_file *m, const char *word, unsigned int width);
struct kptrace_sums kptrace_sum(const struct kptrace_point *point);
void kptrace_visit_sums(const struct kptrace_plan *plan,
			void (*visit)(const struct kptrace_sums *sums, void *data), void *data);

/* points.c */
void kptrace_visit_listings(const struct kptrace_plan *plan,
			    void (*visit)(const struct kptrace_listing *listing, void *data),
			    void *data);

#endif /* _KFI_KPTRACE_SHOW_H */
