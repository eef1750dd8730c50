/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which functions are patched: from the names in a config to ftrace's sites.
 * Other directories include only this header.
 */
#ifndef _KFI_FUNC_HOOKS_H
#define _KFI_FUNC_HOOKS_H

#include "../config/config.h"
#include "ipset.h"
#include "signatures.h"

struct kfi_sites;
struct trace_array;

/**
 * struct kfi_draft - a config that is being parsed, and checked against this kernel's functions
 * @parser: the parser, which owns the config
 * @sites: the index of the functions; made when the text first names one
 * @signatures: their types; made when the text first needs one
 */
struct kfi_draft {
	struct kfi_parser	parser;
	struct kfi_sites	*sites;
	struct kfi_signatures	signatures;
};

struct kfi_draft *kfi_draft_new(const struct kfi_config *base);
void kfi_draft_free(struct kfi_draft *draft);

DEFINE_FREE(kfi_draft, struct kfi_draft *, kfi_draft_free(_T))

/**
 * struct kfi_plan - the functions that a block means in this kernel, now
 * @all: hook every function
 * @hooks: otherwise hook these, which may be none
 * @under: keep only @roots and what they call, even if there is no root yet
 * @roots: from "filter under" and set_graph_function
 * @triggers: the functions of each kind of trigger
 * @hidden: the functions that only a filter or a trigger has hooked; their calls are unwanted
 * @wants_schedule: the calls of schedule() are wanted
 * @values: the block's statements about results and arguments
 * @tested: the functions of each of their tests
 * @signatures: the types of the functions, if the block reads values
 */
struct kfi_plan {
	bool			all;
	struct kfi_ipset	hooks;
	bool			under;
	struct kfi_ipset	roots;
	struct kfi_ipset	triggers[KFI_NR_TRIGGERS];
	struct kfi_ipset	hidden;
	bool			wants_schedule;
	struct kfi_value_rules	values;
	struct kfi_ipset	tested[KFI_ARG_TESTS_MAX];
	struct kfi_signatures	signatures;
};

/**
 * struct kfi_missing - a name of the config that no longer matches any function
 * @module: set by the caller to ask about that module's names alone
 * @text: the first such name, which lives as long as the config; or NULL
 * @why: the reason why it matches none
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

#endif /* _KFI_FUNC_HOOKS_H */
