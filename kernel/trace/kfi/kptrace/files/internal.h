/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this directory share: their definitions, and helpers for their tables */
#ifndef _KFI_KPTRACE_FILES_INTERNAL_H
#define _KFI_KPTRACE_FILES_INTERNAL_H

#include "../plan/plan.h"

#define KPTRACE_TIME_WIDTH	14

enum kptrace_state {
	KPTRACE_STATE_ARMED,
	KPTRACE_STATE_OFF,
	KPTRACE_STATE_MISSING,
	KPTRACE_STATE_REFUSED,
	KPTRACE_NR_STATES
};

/**
 * struct kptrace_listing - a line of kptrace/points
 * @set: the name of the set
 * @name: the name of the point
 * @state: whether the point is armed
 * @error: why it cannot be armed, or KFI_OK
 * @point: the point, or NULL if the name has matched none
 */
struct kptrace_listing {
	const char			*set;
	const char			*name;
	enum kptrace_state		state;
	enum kfi_error			error;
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

/* The files, which files.c creates */
extern const struct kfi_config_ops kptrace_config_ops;
extern const struct file_operations kptrace_control_fops, kptrace_print_fops;
extern const struct kfi_file kptrace_points_file, kptrace_status_file;
extern const struct kfi_file kptrace_stat_file;
extern const struct kfi_file kptrace_timepegs_file;

/* show.c */
int kptrace_show_plan(struct seq_file *m,
		      int (*show)(struct seq_file *m, const struct kptrace_plan *plan));
void kptrace_show_escaped(struct seq_file *m, const char *word);
void kptrace_show_word(struct seq_file *m, const char *word, unsigned int width);
struct kptrace_sums kptrace_sum(const struct kptrace_point *point);
void kptrace_visit_sums(const struct kptrace_plan *plan,
			void (*visit)(const struct kptrace_sums *sums, void *data), void *data);

/* points.c */
void kptrace_visit_listings(const struct kptrace_plan *plan,
			    void (*visit)(const struct kptrace_listing *listing, void *data),
			    void *data);

#endif /* _KFI_KPTRACE_FILES_INTERNAL_H */
