// SPDX-License-Identifier: GPL-2.0
/* What the commands share that drive a run step by step */
#include <inttypes.h>
#include <string.h>

#include "cmd/run/run.h"
#include "util/text.h"

struct instance run_instance;

const char *take_run_instance(void *target, const char *value)
{
	struct instance *instance = target;

	instance->name = value;
	if (!*value || strchr(value, '/') || !strcmp(value, ".") || !strcmp(value, ".."))
		return "the name of a folder in instances/";
	return NULL;
}

/* For a command that takes no operand */
void run_parse_options(const struct usage *usage, int argc, char **argv)
{
	char **operands = parse_options(usage, argc, argv);

	if (*operands)
		usage_error("unexpected argument '%s'", *operands);
}

void run_open(void)
{
	const char *name = run_instance.name;

	function_require();
	if (!name)
		return;
	if (!tracefs_instance_exists(name))
		die("there is no instance %s; 'kfi new --instance' makes one", name);
	run_instance.handle = must_have(tracefs_instance_alloc(NULL, name));
}

char *run_status(void)
{
	return tracing_read(run_instance.handle, KFI_STATUS);
}

bool run_state_is(const char *state)
{
	char *status __free(free) = run_status();

	return status_is(status, "state", state);
}

void say_state(void)
{
	char *status __free(free) = run_status();
	char *state __free(free) = value_of(status, "state");
	uint64_t run = count_of(status, "run"), kept = count_of(status, "kept");

	if (status_is(status, "state", "complete"))
		say("run %" PRIu64 " is complete, with %" PRIu64 " call%s", run, kept,
		    plural(kept));
	else
		say("run %" PRIu64 " is %s", run, state);
}
