/* SPDX-License-Identifier: GPL-2.0 */
/* The watches that are set. They belong to no instance. */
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

extern struct ksym_set ksym_watches;

/* These need ksym_lock. */
enum kfi_error ksym_start_watches(struct trace_array *tr, bool must_succeed);
void ksym_stop_watches(void);
void ksym_settle(void);
enum kfi_error ksym_replace_watches(const struct ksym_set *next, struct ksym_watch **culprit);

/* These do not. */
enum kfi_error ksym_check_permission(void);
unsigned int ksym_set_find(const struct ksym_set *set, const struct ksym_range *range);
bool ksym_set_contains(const struct ksym_set *set, const struct ksym_watch *watch);
void ksym_set_remove(struct ksym_set *set, unsigned int index);
void ksym_kick_worker(void);
int ksym_watches_init(void);

#endif /* _KFI_KSYM_WATCHES_H */
