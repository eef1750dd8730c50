/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kfi tracer of one trace instance: its config, its users, and the sequence of
 * its runs. All of this may sleep. Other directories include only this header.
 */
#ifndef _KFI_FUNC_INSTANCE_H
#define _KFI_FUNC_INSTANCE_H

#include "../run/run.h"

/*
 * Protects every kfi_instance, and their list. It nests inside event_mutex and
 * trace_types_lock, and outside ftrace's locks. The list can also be walked with
 * interrupts off.
 */
extern struct mutex kfi_lock;
extern struct list_head kfi_instances;

#define kfi_for_each_instance(kfi) list_for_each_entry(kfi, &kfi_instances, node)

/* The tracer's own options in trace_options. They are the same for all instances. */
#define KFI_OPT_LOG		BIT(0)
#define KFI_OPT_CALLER		BIT(1)
#define KFI_OPT_INDENT		BIT(2)
#define KFI_OPT_STATS		BIT(3)

#define KFI_STACK_OPTIONS	(TRACE_ITER_STACKTRACE | TRACE_ITER_USERSTACKTRACE)

extern struct tracer_flags kfi_options;
extern struct kfi_producer kfi_producer;
extern struct notifier_block kfi_module_notifier;
extern bool kfi_booted;

/**
 * struct kfi_instance - the kfi tracer of one trace_array
 * @node: in kfi_instances
 * @users: a bit for each enum kfi_use that asks for a run; 0 if the instance is idle
 * @has_event: kfi:call is enabled in the instance, even if it asks for no run
 * @wants_stacks: the stacktrace or the userstacktrace option is on
 * @config: the config, which outlives the selection of the tracer; never NULL
 * @after_boot: while @config is a boot config, what will replace it
 * @restore_overwrite: a boot run has switched the overwrite option off
 * @primed_at_boot: the current or last run is of @config, and was primed before init ran
 * @error: the last failure since a config was accepted, or ""
 * @engine: armed from the priming of a run until the last one has stopped
 */
struct kfi_instance {
	struct list_head	node;
	unsigned long		users;
	bool			has_event;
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

/* The KFI_OPT_* flags that hold in @tr */
static inline u32 kfi_options_in(const struct trace_array *tr)
{
	return READ_ONCE(kfi_options.val);
}

static inline bool kfi_collects_stats(const struct kfi_instance *kfi)
{
	return kfi->users && (kfi_options_in(kfi_engine_tr(&kfi->engine)) & KFI_OPT_STATS);
}

/* The rest needs kfi_lock. */
struct kfi_instance *kfi_instance_get(struct trace_array *tr);
enum kfi_error kfi_instance_report(struct kfi_instance *kfi, const char *subject,
				   enum kfi_error err);
enum kfi_error kfi_instance_refresh(struct kfi_instance *kfi);
enum kfi_error kfi_instance_reset(struct kfi_instance *kfi);
enum kfi_error kfi_instance_configure(struct kfi_instance *kfi, struct kfi_config **config);
void kfi_instance_deselect(struct kfi_instance *kfi);
int kfi_set_options(u32 options);

/* After kfi_close_run() or kfi_prime(), call kfi_settle() before dropping the lock. */
void kfi_close_run(struct kfi_instance *kfi, enum kfi_cause by);
enum kfi_error kfi_prime(struct kfi_instance *kfi, unsigned int block);
void kfi_settle(struct kfi_instance *kfi);

#endif /* _KFI_FUNC_INSTANCE_H */
