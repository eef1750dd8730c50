// SPDX-License-Identifier: GPL-2.0
/* kfi recover: finish the trace of a recorder that was killed, and restore tracefs */
#include <errno.h>

#include "commands.h"
#include "record/record.h"
#include "record/save/save.h"
#include "record/tasks/tasks.h"

static const struct option_row rows[] = { {} };

static const struct usage usage = {
	.synopsis = "kfi recover [DIRECTORY]",
	.about = "Make a trace of what a recorder left when it was killed, or in a crash.\n"
		 "With no DIRECTORY, end such a recording in the kernel, and put tracefs back.",
	.options = rows,
	.examples =
		"  kfi recover                     after a kill -9 of kfi and kfi-undo\n"
		"  kfi recover trace.dat.Xq3Zb1    after a reboot, or on another machine\n",
};

static bool recover_from_kernel(void)
{
	/* This finds tracefs, or says why it cannot be used. */
	tracing_has("tracing_on");
	return stale_clean_all();
}

static bool recover_directory(const char *directory)
{
	struct output output;
	bool ok;

	if (!output_adopt(&output, directory)) {
		if (errno == EINVAL)
			die("%s does not have the parts of a trace", directory);
		if (errno == EWOULDBLOCK)
			die("%s belongs to a recording that is still going", directory);
		die("cannot use %s: %m", directory);
	}
	/* If /run knows these parts, the kernel may still have their last records. */
	if (stale_knows(output.parts.path)) {
		output_close(&output);
		return recover_from_kernel();
	}
	ok = output_recover(&output);
	output_close(&output);
	return ok;
}

int recover_main(int argc, char **argv)
{
	char **operands = parse_options(&usage, argc, argv);
	struct ending ending = {};
	bool ok;

	if (operands[0] && operands[1])
		usage_error("unexpected argument '%s'", operands[1]);

	ending_init(&ending);
	ok = operands[0] ? recover_directory(operands[0]) : recover_from_kernel();
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
