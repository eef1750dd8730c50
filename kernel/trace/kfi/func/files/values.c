// SPDX-License-Identifier: GPL-2.0
/* The arguments and the result of a call, in the text of its record */
#include <trace/misc/kfi.h>

#include "files.h"

/* Look up the function of @call under the name that it had then. @types needs closing. */
static void find_prototype(struct trace_iterator *iter, const struct kfi_call_entry *call,
			   struct kfi_types *types, struct kfi_prototype *prototype)
{
	char *symbol, *module;

	/* This is "NAME" or "NAME [MODULE]", in the iterator's scratch space. */
	trace_seq_init(&iter->tmp_seq);
	module = (char *)kfi_print_code_seq(iter, call->func, false);
	symbol = strsep(&module, " ");
	if (module) {
		module++;
		*strchrnul(module, ']') = '\0';
	}

	if (!module && kfi_is_syscall_entry(symbol)) {
		kfi_prototype_of_syscall(symbol, prototype);
		return;
	}
	kfi_types_open(types, module ?: "", false);
	kfi_prototype_of(types, symbol, prototype);
}

static void print_args(struct trace_iterator *iter, const struct kfi_call_entry *call)
{
	struct kfi_prototype prototype = { KFI_NO_SIGNATURE };
	struct trace_seq *s = &iter->seq;
	struct kfi_types types = { };

	/* The record has a type only if the name meant one function for sure. */
	if (call->result_type && call->nr_args && !iter->tr->text_delta)
		find_prototype(iter, call, &types, &prototype);

	trace_seq_putc(s, '(');
	for (unsigned int i = 0; i < min_t(u8, call->nr_args, KFI_NR_ARGS); i++) {
		trace_seq_puts(s, i ? ", " : "");
		if (prototype.names[i])
			trace_seq_printf(s, "%s=", prototype.names[i]);
		kfi_print_value(s, call->args.word[i], prototype.signature.args[i]);
	}
	trace_seq_putc(s, ')');
	kfi_types_close(&types);
}

void kfi_print_values(struct trace_iterator *iter, const struct kfi_call_entry *call)
{
	if (call->flags & KFI_CALL_ARGS)
		print_args(iter, call);
	if (call->flags & KFI_CALL_RESULT) {
		trace_seq_puts(&iter->seq, " = ");
		kfi_print_result(&iter->seq, call->result, call->result_type);
	}
}

void kfi_print_error_notes(struct trace_seq *s, const struct kfi_call_entry *call)
{
	const unsigned int given = FIELD_GET(KFI_CALL_GIVEN, call->flags);

	if (given == KFI_GIVEN_STALE)
		trace_seq_puts(s, " (stale)");
	else if (given)
		trace_seq_printf(s, " (given in arg%u)", given);
	if (call->flags & KFI_CALL_TRANSLATED)
		trace_seq_puts(s, " (translated)");
	if (call->flags & KFI_CALL_BLIND)
		trace_seq_puts(s, " (args unseen)");
}

/* " TYPE RESULT ERROR", and then each argument */
void kfi_print_raw_values(struct trace_seq *s, const struct kfi_call_entry *call)
{
	if (!(call->flags & (KFI_CALL_RESULT | KFI_CALL_ARGS)))
		return;

	trace_seq_printf(s, " %x %lx %u", call->result_type, call->result, call->error);
	for (unsigned int i = 0; i < min_t(u8, call->nr_args, KFI_NR_ARGS); i++)
		trace_seq_printf(s, " %lx", call->args.word[i]);
}
