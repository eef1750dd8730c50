/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The watches that are set, in groups. The top level has a group, which serves
 * perf and every instance that has none of its own. An instance gets its own
 * with the first watch that is written to its ksym_trace_filter, and keeps it.
 * Groups share nothing but the CPU's debug registers.
 */
#ifndef _KFI_KSYM_WATCHES_H
#define _KFI_KSYM_WATCHES_H

#include <linux/mutex.h>

#include "watch.h"

/*
 * Protects the watches and the users. It nests inside trace_types_lock,
 * event_mutex and ftrace_lock, and outside the hotplug lock and those of perf.
 */
extern struct mutex ksym_lock;

/**
 * struct ksym_set - watches, oldest first
 * @nr: how many
 * @watch: each takes a register at least, so they fit
 */
struct ksym_set {
	unsigned int		nr;
	struct ksym_watch	*watch[KSYM_REGISTERS_MAX];
};

/**
 * struct ksym_group - the watches of one ksym_trace_filter
 * @node: in the list of all groups
 * @tr: the instance; NULL for the top level
 * @set: its unused entries are NULL. While the group has users, the entries
 *	may be read with preemption off in place of ksym_lock.
 */
struct ksym_group {
	struct list_head	node;
	struct trace_array	*tr;
	struct ksym_set		set;
};

/* Those of the top level */
extern struct ksym_group ksym_watches;

/* These need ksym_lock. */
struct ksym_group *ksym_own_group(const struct trace_array *tr);
void ksym_add_group(struct ksym_group *group);
void ksym_remove_group(const struct trace_array *tr);
bool ksym_set_fits(const struct ksym_group *group, const struct ksym_set *next);
enum kfi_error ksym_start_watches(struct ksym_group *group, struct trace_array *tr,
				  bool must_succeed);
void ksym_stop_watches(struct ksym_group *group);
void ksym_settle(void);
enum kfi_error ksym_replace_watches(struct ksym_group *group, const struct ksym_set *next,
				    struct ksym_watch **culprit);

/* These do not. */
enum kfi_error ksym_check_permission(void);
unsigned int ksym_set_find(const struct ksym_set *set, const struct ksym_range *range);
bool ksym_set_contains(const struct ksym_set *set, const struct ksym_watch *watch);
void ksym_set_remove(struct ksym_set *set, unsigned int index);
void ksym_kick_worker(void);
int ksym_watches_init(void);

#endif /* _KFI_KSYM_WATCHES_H */
