// SPDX-License-Identifier: GPL-2.0
/* The entry points of system calls, and their prototypes as tracefs gives them */
#include <string.h>

#include "types/internal.h"

/* Returns "openat" for an entry point such as __x64_sys_openat, and NULL for another function. */
const char *syscall_of(const char *function)
{
	static const char * const prefixes[] = {
		"__x64_", "__ia32_", "__arm64_", "__se_", "__do_",
	};
	const char *name = function;

	for (size_t i = 0; i < ARRAY_SIZE(prefixes) && name == function; i++)
		name = skip_prefix(function, prefixes[i]) ?: function;
	return skip_prefix(skip_prefix(name, "compat_") ?: name, "sys_");
}

/* tracefs has only the spelling of a type. Each argument has been widened to a word. */
static uint8_t type_of(const char *spelling)
{
	static const char * const ints[] = { "int", "pid_t", "clockid_t", "key_t", "mqd_t" };
	static const char * const uints[] = { "unsigned", "unsigned int", "u32", "uid_t", "gid_t" };

	if (strchr(spelling, '*'))
		return TYPE_POINTER;

	spelling = skip_prefix(spelling, "const ") ?: spelling;
	for (size_t i = 0; i < ARRAY_SIZE(ints); i++) {
		if (!strcmp(spelling, ints[i]))
			return TYPE_SIGNED | sizeof(int32_t);
		if (!strcmp(spelling, uints[i]))
			return TYPE_UNSIGNED | sizeof(int32_t);
	}
	return TYPE_UNKNOWN;
}

/* @text is the format of a sys_enter_NAME event, in which the arguments follow the number. */
struct prototype *prototype_of_syscall_format(const char *text)
{
	struct prototype *prototype = prototype_new();
	const char *at = strstr(text, "__syscall_nr;") ?: "";

	while (prototype->nr_args < ARGS_MAX && (at = strstr(at, "field:"))) {
		const char *field = at + strlen("field:"), *end = strchrnul(field, ';');
		const char *blank = memrchr(field, ' ', end - field);
		struct declaration *arg = &prototype->args[prototype->nr_args];

		/* Newer kernels append the strings that some arguments point to. */
		if (!blank || skip_prefix(field, "__data_loc"))
			break;
		arg->name = format("%.*s", (int)(end - blank - 1), blank + 1);
		arg->spelling = format("%.*s", (int)(blank - field), field);
		arg->type = type_of(arg->spelling);
		prototype->nr_args++;
		at = end;
	}
	return prototype;
}
