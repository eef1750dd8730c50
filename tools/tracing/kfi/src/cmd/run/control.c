// SPDX-License-Identifier: GPL-2.0
/* kfi prime, kfi start and kfi stop: change the state of a run */
#include <string.h>

#include "cmd/run/run.h"
#include "commands.h"

static const struct option_row rows[] = { OPTION_INSTANCE, {} };

static void control(const char *command)
{
	char *logged = NULL;
	int error = instance_try(&run_instance, KFI_CONTROL, command, &logged);

	if (error)
		die("cannot %s the run: %s", command, logged ?: tracing_strerror(error));
}

/* Selecting the tracer primes a run. It also clears the buffer, so refuse if that is in use. */
static void select_tracer(void)
{
	char *tracer __free(free) = tracing_read(run_instance.handle, "current_tracer");

	*strchrnul(tracer, '\n') = '\0';
	if (strcmp(tracer, "nop") != 0 && strcmp(tracer, "kfi") != 0)
		die("the %s tracer is in use; write nop to current_tracer, or use --instance",
		    tracer);
	instance_set_tracer(&run_instance, "kfi");
}

int prime_main(int argc, char **argv)
{
	static const struct usage usage = {
		.synopsis = "kfi prime [OPTION...]",
		.about = "Hook the functions, and wait for the start trigger if there is one.\n"
			 "A run that is under way is ended first. Its records stay in the log.",
		.options = rows,
		.examples = "  kfi new fork.conf; kfi prime; ls; kfi read\n",
	};

	run_parse_options(&usage, argc, argv);
	run_open();
	if (kfi_state_is(&run_instance, "idle"))
		select_tracer();
	else
		control("prime");
	instance_switch(&run_instance, true);
	say_state();
	return EXIT_SUCCESS;
}

int start_main(int argc, char **argv)
{
	static const struct usage usage = {
		.synopsis = "kfi start [OPTION...]",
		.about = "Start a run now, primed or not, whatever its start triggers say.",
		.options = rows,
		.examples = "  kfi new slow.conf; kfi start; sync; kfi stop; kfi read\n",
	};

	run_parse_options(&usage, argc, argv);
	run_open();
	if (kfi_state_is(&run_instance, "idle"))
		select_tracer();
	else if (kfi_state_is(&run_instance, "complete"))
		control("prime");
	instance_switch(&run_instance, true);

	/*
	 * A run with no start trigger has started by itself, and may even be
	 * over already. Another start would then repeat it.
	 */
	if (kfi_state_is(&run_instance, "primed"))
		control("start");
	say_state();
	return EXIT_SUCCESS;
}

int stop_main(int argc, char **argv)
{
	static const struct usage usage = {
		.synopsis = "kfi stop [OPTION...]",
		.about = "Stop the run as a trigger would, and log the calls that are still open.\n"
			 "A run that is only primed is given up.",
		.options = rows,
		.examples = "  kfi stop; kfi read --text | grep unfinished    what is stuck\n",
	};

	run_parse_options(&usage, argc, argv);
	run_open();
	if (kfi_state_is(&run_instance, "idle"))
		die("there is no run; 'kfi prime' or 'kfi start' begins one");
	control("stop");
	say_state();
	return EXIT_SUCCESS;
}
