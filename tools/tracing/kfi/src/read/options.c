// SPDX-License-Identifier: GPL-2.0
/* The command-line arguments that choose a trace and an instance in it */
#include <string.h>

#include "read/read.h"

/* The top level is written "/" and not "", since an unset shell variable would give "". */
const char *take_instance(void *target, const char *value)
{
	*(const char **)target = strcmp(value, "/") ? value : "";
	return *value ? NULL : "a name, or / for the top level";
}

/* The file may be given with or without -i. */
void take_input_operand(struct io_options *io, char **operands)
{
	if (operands[0] && (io->input || operands[1]))
		usage_error("it reads one trace; what is '%s'?", operands[!io->input]);
	if (operands[0])
		io->input = operands[0];
}
