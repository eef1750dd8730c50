// SPDX-License-Identifier: GPL-2.0
/* Giving the values of a call the types that the traced kernel did not have */
#include "read/emit/emit.h"

/* Returns the prototype of @func, or NULL. */
const struct prototype *emit_prototype(struct trace *trace, const struct func *func)
{
	/* Only a trace.dat says for sure that an address is where the function begins. */
	const uint64_t address = trace->facts.format == FORMAT_DAT ? func->address : 0;
	const struct prototype **cached = map_get(&trace->prototypes, (uintptr_t)func, 0);

	if (cached)
		return *cached;
	cached = map_get_or_make(&trace->prototypes, (uintptr_t)func, 0, sizeof(void *));
	*cached = types_find(trace->types, func->name, address);
	return *cached;
}

void emit_check_values(struct trace *trace, struct call *call)
{
	const struct prototype *prototype = emit_prototype(trace, call->func);
	struct call_values *values = &call->values;

	trace->facts.with_values++;
	trace->facts.results += !!(call->flags & CALL_RESULT);
	values->nr_args = call->flags & CALL_ARGS ? min_u64(values->nr_args, ARGS_MAX) : 0;
	if (!(call->flags & CALL_RESULT) || values->error > MAX_ERRNO)
		values->error = 0;
	if (!prototype)
		return;

	values->nr_args = min_u64(values->nr_args, prototype->nr_args);
	if (values->type || !prototype->result.type)
		return;

	values->type = prototype->result.type;
	values->error = call->flags & CALL_RESULT ? error_in(values->result, values->type) : 0;
	/* The kernel has looked for the error in registers that this function does not read. */
	if (!values->error || given_in(call->flags) > prototype->nr_args)
		call->flags &= ~CALL_GIVEN;
	if (!values->error)
		call->flags &= ~CALL_TRANSLATED;
}
