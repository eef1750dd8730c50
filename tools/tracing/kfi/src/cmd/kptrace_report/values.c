// SPDX-License-Identifier: GPL-2.0
/* The arguments and results in kptrace report --log */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/kptrace_report/system.h"

/* The numbers of open and openat. That of open for 32-bit programs is the same on both machines. */
static enum machine_kind machine_of(uint64_t nr)
{
	if (nr == 2 || nr == 257 || nr == 295)
		return MACHINE_X86;
	return nr == 56 || nr == 322 ? MACHINE_ARM : MACHINE_UNKNOWN;
}

/* A point in a program has no symbol in the kernel, and so never gets a kernel's prototype. */
static const struct prototype *prototype_of(struct trace *trace, const struct event *event)
{
	const struct field *func = event_field(event, "func");

	/* In text a return has only its name. It is the kernel's if it has an error. */
	if (!func && *event_text(event, "error"))
		func = event_field(event, "name");
	if (!func || !func->text)
		return NULL;
	return trace_prototype(trace, names_func(trace_names(trace), func->text, 0));
}

void put_arguments(FILE *out, struct trace *trace, const struct event *event)
{
	char *text __free(free) = NULL;
	const bool is_syscall = !strcmp(event->kind, "kptrace_syscall");
	const char *name = event_text(event, "name");
	uint64_t words[ARGS_MAX];
	char field[] = "arg0";
	struct arguments arguments = {
		.words = words,
		.count = event_field(event, "nr_args") ? min_u64(event_number(event, "nr_args"),
								 ARGS_MAX) : ARGS_MAX,
		.prototype = prototype_of(trace, event),
		.syscall = is_syscall ? skip_prefix(name, "sys_") : NULL,
		.machine = machine_of(event_number(event, "nr")),
		.prefers_hex = true,
	};

	for (size_t i = 0; i < ARGS_MAX; i++, field[3]++)
		words[i] = event_number(event, field);

	if (arguments.prototype) {
		arguments.count = min_u64(arguments.count, arguments.prototype->nr_args);
	} else if (is_syscall || arguments.count == ARGS_MAX) {
		/* Text does not have the number of arguments, so trailing zeros are left out. */
		while (arguments.count && !words[arguments.count - 1] &&
		       !argument_has_name(&arguments, arguments.count - 1))
			arguments.count--;
	}
	text = arguments_text(&arguments);
	fputs(text, out);
}

void put_function_result(FILE *out, struct trace *trace, const struct event *event)
{
	const struct prototype *prototype = prototype_of(trace, event);
	uint8_t type = event_number(event, "ret_type");
	uint64_t word = event_number(event, "ret");
	uint16_t error = *event_text(event, "error") ? error_in(word, type) : 0;

	if (!(type & TYPE_KIND) && prototype && prototype->result.type) {
		/* A size with no kind says that the kernel has taken the word for an int. */
		word = value_in(word, type);
		type = prototype->result.type;
		error = error_in(word, type);
		word = value_in(word, type);
	}

	if (error)
		fprintf(out, " = %s", show_result(word, type, error).text);
	else if (type != TYPE_VOID)
		fprintf(out, " = %" PRId64 " (0x%" PRIx64 ")", (int64_t)word, word);
}
