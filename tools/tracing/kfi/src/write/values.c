// SPDX-License-Identifier: GPL-2.0
/* The arguments and the result of a call, as text and as JSON */
#include <inttypes.h>

#include "write/write.h"

static struct arguments arguments_of(struct trace *trace, const struct node *node)
{
	const char *name = node->func->name;

	return (struct arguments){
		.words = node->values.args,
		.count = node->values.nr_args,
		.prototype = trace_prototype(trace, node->func),
		.syscall = syscall_of(name),
		.machine = skip_prefix(name, "__arm64_") ? MACHINE_ARM : MACHINE_X86,
	};
}

/* Each returns text to free, which is empty if the record lacks that value. */
char *call_args_text(struct trace *trace, const struct node *node)
{
	const struct arguments arguments = arguments_of(trace, node);

	return arguments_text(&arguments);
}

char *call_result_text(const struct node *node)
{
	const struct call_values *values = &node->values;

	if (!(node->flags & CALL_RESULT))
		return format("%s", "");
	return format("%s", show_result(values->result, values->type, values->error).text);
}

/* What follows the name of the function: "(a, b) = result" */
char *call_values_text(struct trace *trace, const struct node *node)
{
	char *args __free(free) = call_args_text(trace, node);
	char *result __free(free) = call_result_text(node);
	const bool has_args = node->flags & CALL_ARGS;

	return format("%s%s%s%s%s", has_args ? "(" : "", args, has_args ? ")" : "",
		      *result ? " = " : "", result);
}

/* A word is a string too, since many readers of JSON would round an address. */
static void add_value(json_object *object, const struct declaration *declaration, uint64_t word,
		      const char *text)
{
	char *hex __free(free) = format("0x%" PRIx64, word);

	add_text(object, "type", declaration ? declaration->spelling : NULL);
	add_text(object, "word", hex);
	add_text(object, "text", text);
}

static void add_args(json_object *array, const struct arguments *arguments)
{
	const struct prototype *prototype = arguments->prototype;

	for (unsigned int i = 0; i < arguments->count; i++) {
		char *text __free(free) = argument_text(arguments, i);
		const struct declaration *arg = prototype ? &prototype->args[i] : NULL;
		json_object *object = add_object(array, NULL);

		add_text(object, "name", arg ? arg->name : NULL);
		add_value(object, arg, arguments->words[i], text);
	}
}

/* Add "args" and "result" to @call, as far as its record has them. */
void add_call_values(json_object *call, struct trace *trace, const struct node *node)
{
	char *text __free(free) = NULL;
	const struct call_values *values = &node->values;
	struct arguments arguments;
	json_object *result;

	if (!(node->flags & (CALL_ARGS | CALL_RESULT)))
		return;

	arguments = arguments_of(trace, node);
	if (node->flags & CALL_ARGS)
		add_args(add_array(call, "args"), &arguments);
	if (!(node->flags & CALL_RESULT))
		return;

	text = call_result_text(node);
	result = add_object(call, "result");
	add_value(result, arguments.prototype ? &arguments.prototype->result : NULL, values->result,
		  text);
	add_text(result, "error", values->error ? show_error(values->error).text : NULL);
	add_flag(result, "unchecked", values->error && !values->type);
}
