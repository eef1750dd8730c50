/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_PLAN_H
#define _KFI_FUNC_PLAN_H

#include "config/config.h"
#include "ipset.h"

struct trace_array;

/**
 * struct kfi_plan - the functions that a block means in this kernel, now
 * @all: hook every function
 * @hooks: otherwise hook these, which may be none
 * @under: keep only @roots and what they call, even if there is no root yet
 * @roots: from "filter under" and set_graph_function
 * @triggers: the functions of each trigger
 * @hidden: the roots and triggers that are hooked, though their calls are unwanted
 * @wants_schedule: the calls of schedule() are wanted
 */
struct kfi_plan {
	bool			all;
	struct kfi_ipset	hooks;
	bool			under;
	struct kfi_ipset	roots;
	struct kfi_ipset	triggers[KFI_NR_TRIGGERS];
	struct kfi_ipset	hidden;
	bool			wants_schedule;
};

/**
 * struct kfi_missing - a name that has come to stand for nothing
 * @module: set by the caller to ask about that module's names alone
 * @text: the first such name, which lives as long as the config; or NULL
 * @why: the reason
 */
struct kfi_missing {
	const char	*module;
	const char	*text;
	enum kfi_error	why;
};

struct kfi_plan *kfi_plan_new(struct trace_array *tr, const struct kfi_block *block,
			      struct kfi_missing *missing);
void kfi_plan_free(struct kfi_plan *plan);
bool kfi_plan_same_hooks(const struct kfi_plan *a, const struct kfi_plan *b);
bool kfi_plan_is_under(const struct kfi_block *block);

DEFINE_FREE(kfi_plan, struct kfi_plan *, kfi_plan_free(_T))

#endif /* _KFI_FUNC_PLAN_H */
