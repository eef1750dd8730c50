/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_INSTANCE_H
#define _KFI_FUNC_INSTANCE_H

#include <linux/mutex.h>
#include <linux/notifier.h>

#include "engine.h"

/*
 * Protects every kfi_instance, and their list. It nests inside event_mutex and
 * trace_types_lock, and outside ftrace's locks. The list can also be walked with
 * interrupts off.
 */
extern struct mutex kfi_lock;
extern struct list_head kfi_instances;

#define kfi_for_each_instance(kfi) list_for_each_entry(kfi, &kfi_instances, node)

/* Who wants an instance's calls. With none it is idle. */
enum kfi_user {
	KFI_USER_TRACER,
	KFI_USER_EVENT,
	KFI_USER_PERF,
};

/* How an instance's kfi:call has been enabled; see enabling.c */
enum kfi_event_mode {
	KFI_EVENT_OFF,
	KFI_EVENT_BY_SYSTEM,	/* it is a user only while there is a config */
	KFI_EVENT_BY_NAME,
};

/**
 * struct kfi_instance - the kfi tracer of one trace_array
 * @node: in the list of all
 * @users: a bit for each enum kfi_user; one may be cleared without kfi_lock
 * @event_mode: may be set to KFI_EVENT_OFF without kfi_lock
 * @wants_stacks: the stacktrace or the userstacktrace option is on
 * @config: outlives the selection of the tracer; never NULL
 * @after_boot: while @config is a boot config, what will replace it
 * @restore_overwrite: a boot run has switched the overwrite option off
 * @primed_at_boot: the current or last run is of @config, and older than init
 * @error: the last failure since a config was accepted, or ""
 * @engine: armed from the priming of a run until the last one has stopped
 */
struct kfi_instance {
	struct list_head	node;
	unsigned long		users;
	enum kfi_event_mode	event_mode;
	bool			wants_stacks;
	struct kfi_config	*config;
	struct kfi_config	*after_boot;
	bool			restore_overwrite;
	bool			primed_at_boot;
	char			error[192];
	struct kfi_engine	engine;
};

/* The block of the current run. The engine must be armed. */
static inline const struct kfi_block *kfi_current_block(const struct kfi_instance *kfi)
{
	return kfi->config->blocks[kfi->engine.run.block];
}

/* These need kfi_lock. */
struct kfi_instance *kfi_instance_get(struct trace_array *tr);
enum kfi_error kfi_instance_report(struct kfi_instance *kfi, const char *subject,
				   enum kfi_error err);
enum kfi_error kfi_instance_refresh(struct kfi_instance *kfi);
enum kfi_error kfi_instance_reset(struct kfi_instance *kfi);
enum kfi_error kfi_instance_configure(struct kfi_instance *kfi, struct kfi_config **config);
enum kfi_error kfi_instance_use(struct kfi_instance *kfi, enum kfi_user user);
enum kfi_error kfi_instance_select(struct kfi_instance *kfi);
void kfi_instance_deselect(struct kfi_instance *kfi);
int kfi_set_options(u32 options);

/* core_hooks.c */
extern struct notifier_block kfi_module_notifier;
extern bool kfi_booted;

#endif /* _KFI_FUNC_INSTANCE_H */
