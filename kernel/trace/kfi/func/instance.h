/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_INSTANCE_H
#define _KFI_FUNC_INSTANCE_H

#include <linux/mutex.h>

#include "engine.h"

struct module;

/*
 * Protects every kfi_instance, and their list. It nests inside
 * trace_types_lock and outside ftrace's locks.
 */
extern struct mutex kfi_lock;

/**
 * struct kfi_instance - the kfi tracer of one trace_array
 * @node: in the list of all
 * @config: outlives the selection of the tracer; never NULL
 * @selected: kfi is the current tracer
 * @run: the number of the current or last run, from 1
 * @stopped_by: why the run ended, or NULL
 * @stopped_at: on the local clock
 * @overwritten: the records that the buffer overwrote during the run
 * @overruns_seen: the buffer's own count, when @overwritten was updated
 * @buffer_epoch: changes when the buffer, and so its count, is cleared
 * @error: the last failure since a config was accepted, or ""
 * @engine: armed while a run is primed or running
 */
struct kfi_instance {
	struct list_head	node;
	struct kfi_config	*config;
	bool			selected;
	unsigned int		run;
	const char		*stopped_by;
	u64			stopped_at;
	u64			overwritten;
	unsigned long		overruns_seen;
	u64			buffer_epoch;
	char			error[192];
	struct kfi_engine	engine;
};

/* These need kfi_lock. */
struct kfi_instance *kfi_instance_get(struct trace_array *tr);
enum kfi_error kfi_instance_configure(struct kfi_instance *kfi, struct kfi_config **config);
enum kfi_error kfi_instance_select(struct kfi_instance *kfi);
void kfi_instance_deselect(struct kfi_instance *kfi);
void kfi_instance_tracing_on(struct kfi_instance *kfi);
void kfi_instance_tracing_off(struct kfi_instance *kfi);
u64 kfi_instance_overwritten(struct kfi_instance *kfi);

void kfi_module_coming(const struct module *mod);

#endif /* _KFI_FUNC_INSTANCE_H */
