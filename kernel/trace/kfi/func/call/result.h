/* SPDX-License-Identifier: GPL-2.0 */
/* Judging what a call has returned, with interrupts off, for an engine that reads values */
#ifndef _KFI_FUNC_RESULT_H
#define _KFI_FUNC_RESULT_H

#include "args.h"

/**
 * struct kfi_result - what a call has returned
 * @signature: the types of its function; NULL if the engine does not read values
 * @word: the register
 * @error: the errno in @word, or 0
 * @flags: KFI_CALL_GIVEN and KFI_CALL_TRANSLATED, or KFI_CALL_BLIND
 */
struct kfi_result {
	const struct kfi_signature	*signature;
	unsigned long			word;
	u16				error;
	u16				flags;
};

/*
 * Returns the value of KFI_CALL_GIVEN. If the error was there before the call, the
 * function only hands it on, as dev_err_probe() does. Or it returns nothing, and has
 * left the register as it was.
 */
static inline u16 kfi_given_in(const struct kfi_args *args, const struct kfi_args *callee,
			       const struct kfi_result *result)
{
	for (unsigned int i = 0; i < result->signature->nr_args; i++) {
		if (kfi_error_of(args->words[i], result->signature->args[i]) == result->error)
			return i + 1;
	}

	/* A callee that has not returned the error has overwritten the register. */
	if (result->signature->result || args->stale != (u32)result->word ||
	    (callee->error != KFI_NO_CALLEE && callee->error != result->error))
		return 0;
	return KFI_GIVEN_STALE;
}

/* The call of @frame, which is the newest, has failed. Say how the error came about. */
static inline void kfi_trace_failure(const struct kfi_frame *frame, struct kfi_result *result)
{
	const struct kfi_args *callee = kfi_args_at(current, kfi_stack_top(current));
	struct kfi_args *args = kfi_args_at(current, frame->base);

	result->flags = FIELD_PREP(KFI_CALL_GIVEN, kfi_given_in(args, callee, result));
	if (callee->error && callee->error != KFI_NO_CALLEE && callee->error != result->error)
		result->flags |= KFI_CALL_TRANSLATED;
	args->error = result->error;
}

static __always_inline struct kfi_result kfi_judge_result(const struct kfi_engine *engine,
							  const struct kfi_frame *frame,
							  unsigned long word, bool may_be_error)
{
	struct kfi_result result = { kfi_signature_of(engine, kfi_frame_func(frame)), word };

	if (may_be_error)
		result.error = kfi_error_of(word, result.signature->result);
	if (IS_ENABLED(CONFIG_KFI_ARGS) && unlikely(result.error))
		kfi_trace_failure(frame, &result);
	else if (result.error)
		result.flags = KFI_CALL_BLIND;
	return result;
}

/* Does "filter failed" drop a call that has this @error, or none? If so, the call is counted. */
static __always_inline bool kfi_is_unwanted_result(struct kfi_engine *engine, u16 error)
{
	const struct kfi_value_rules *rules = &kfi_engine_plan(engine)->values;

	if (!rules->failed || (error && (!rules->nr_errors || kfi_names_error(rules, error))))
		return false;
	kfi_count(engine, KFI_FILTERED_FAILED);
	return true;
}

#endif /* _KFI_FUNC_RESULT_H */
