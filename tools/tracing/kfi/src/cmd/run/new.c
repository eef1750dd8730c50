// SPDX-License-Identifier: GPL-2.0
/* kfi new: load a config, and leave the tracer idle */
#include <errno.h>
#include <unistd.h>

#include "cmd/run/run.h"
#include "commands.h"
#include "record/tasks/tasks.h"

static uint64_t buffer_kb;

static const struct option_row rows[] = {
	OPTION_INSTANCE,
	{ 'b', "buffer-size", "SIZE", take_size_kb, &buffer_kb,
	  "for each CPU, in KiB or with K, M or G" },
	{}
};

static const struct usage usage = {
	.synopsis = "kfi new [OPTION...] FILE",
	.about = "Load the config of a run, from standard input if FILE is -. The last run\n"
		 "and its log are dropped. Nothing is traced until \"kfi prime\" or \"kfi start\".",
	.options = rows,
	.examples =
		"  kfi new fork.conf; kfi prime             wait for the config's trigger\n"
		"  echo 'filter mintime 1ms' | kfi new -    a config with no file\n"
		"  kfi new -B slow -b 16M slow.conf         in an instance, made if need be\n",
};

/* Try the config in a temporary instance, so that a bad one does not destroy the last run's log. */
static void check_config(const char *origin, const char *text, size_t size)
{
	static struct instance spare;
	struct config config;

	spare.name = format("kfi-new-%d", getpid());
	instance_claim(&spare);
	undo_guard();
	instance_create(&spare);
	config = kfi_config(&spare);
	config_replace(&config, origin, text, size);
	if (!undo_to(0))
		exit(EXIT_FAILURE);
}

int new_main(int argc, char **argv)
{
	char *text __free(free) = NULL;
	char **operands = parse_options(&usage, argc, argv);
	struct ending ending = {};
	struct config config;
	size_t size;

	if (!operands[0])
		usage_error("which config file?");
	if (operands[1])
		usage_error("unexpected argument '%s'", operands[1]);

	kfi_require();
	text = config_load(*operands, &size);
	ending_init(&ending);
	check_config(*operands, text, size);

	if (run_instance.name && !tracefs_instance_create(run_instance.name))
		die("cannot create the instance %s: %s", run_instance.name,
		    tracing_strerror(errno));
	run_open();
	if (buffer_kb)
		instance_resize(&run_instance, buffer_kb);

	/*
	 * Deselect the tracer first. Otherwise the new config would prime a run
	 * at once. This is also what drops the config of a boot run.
	 */
	if (tracing_is(run_instance.handle, "current_tracer", "kfi"))
		instance_set_tracer(&run_instance, "nop");
	config = kfi_config(&run_instance);
	config_replace(&config, *operands, text, size);

	kfi_warn_of_config(&run_instance);
	return EXIT_SUCCESS;
}
