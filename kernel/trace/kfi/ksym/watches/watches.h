/* SPDX-License-Identifier: GPL-2.0 */
/* Changing the watches, and arming them for their consumers. Other directories include this. */
#ifndef _KFI_KSYM_WATCHES_H
#define _KFI_KSYM_WATCHES_H

#include <linux/mutex.h>

#include "../hit/hit.h"

/*
 * Protects the watches and the consumers. It nests inside trace_types_lock and
 * event_mutex, and outside the hotplug lock and those of kprobes, ftrace and perf.
 */
extern struct mutex ksym_lock;

/* change.c. This takes ksym_lock. */
enum kfi_error ksym_change_watches(struct trace_array *tr, struct kfi_lexer *lex);

/* consumers.c. These need ksym_lock. */
enum kfi_error ksym_consumer_added(struct trace_array *tr, enum kfi_use use);
void ksym_consumer_removed(struct trace_array *tr, enum kfi_use use);
void ksym_move_consumer(struct ksym_group *group);

/* poll.c. These need ksym_lock. */
void ksym_poll_start(void);
void ksym_poll_now(void);

/* watches.c. These need ksym_lock. */
struct ksym_group *ksym_own_group(const struct trace_array *tr);
void ksym_add_group(struct ksym_group *group);
void ksym_remove_group(const struct trace_array *tr);
bool ksym_set_fits(const struct ksym_group *group, const struct ksym_set *next);
enum kfi_error ksym_start_watches(struct ksym_group *group, struct trace_array *tr,
				  bool must_succeed);
void ksym_stop_watches(struct ksym_group *group);
void ksym_disarm_ended(void);
enum kfi_error ksym_replace_watches(struct ksym_group *group, const struct ksym_set *next,
				    struct ksym_watch **culprit);

/* These do not. */
enum kfi_error ksym_check_permission(void);
unsigned int ksym_set_find(const struct ksym_set *set, const struct ksym_range *range,
			   const struct ksym_path *path);
bool ksym_set_contains(const struct ksym_set *set, const struct ksym_watch *watch);
void ksym_set_remove(struct ksym_set *set, unsigned int index);
int ksym_watches_init(void);

#endif /* _KFI_KSYM_WATCHES_H */
