// SPDX-License-Identifier: GPL-2.0
/* The --instance option and the state message, for the commands that drive a run */
#include <inttypes.h>
#include <string.h>

#include "cmd/run/run.h"

struct instance run_instance;

const char *take_run_instance(void *target, const char *value)
{
	struct instance *instance = target;

	instance->name = value;
	if (!*value || strchr(value, '/') || !strcmp(value, ".") || !strcmp(value, ".."))
		return "the name of a directory in instances/";
	return NULL;
}

/* Parse the options of a command that takes no operand. */
void run_parse_options(const struct usage *usage, int argc, char **argv)
{
	char **operands = parse_options(usage, argc, argv);

	if (*operands)
		usage_error("unexpected argument '%s'", *operands);
}

/* Check that the kernel has the tracer, and open run_instance, which must exist. */
void run_open(void)
{
	const char *name = run_instance.name;

	kfi_require();
	if (!name)
		return;
	if (!tracefs_instance_exists(name))
		die("there is no instance %s; 'kfi new --instance' makes one", name);
	run_instance.handle = must_have(tracefs_instance_alloc(NULL, name));
}

void say_state(void)
{
	char *status __free(free) = kfi_status(&run_instance);
	char *state __free(free) = value_of(status, "state");
	uint64_t run = count_of(status, "run"), kept = count_of(status, "kept");

	if (status_is(status, "state", "complete"))
		say("run %" PRIu64 " is complete, with %" PRIu64 " call%s", run, kept,
		    plural(kept));
	else
		say("run %" PRIu64 " is %s", run, state);
}
