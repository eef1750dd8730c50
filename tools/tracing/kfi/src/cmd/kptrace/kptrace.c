// SPDX-License-Identifier: GPL-2.0
/* kptrace: a front end that has the recorder trace the whole system with kptrace alone */
#include <string.h>
#include <unistd.h>

#include "cmd/kptrace/kptrace.h"
#include "commands.h"
#include "record/backends/backends.h"
#include "record/tasks/tasks.h"

/* Find the symbols of --attach in their process, or die. */
static void find_functions(const struct kptrace_options *options, struct functions *functions)
{
	const pid_t pid = options->request.pids[0];
	char *error;

	/* Check the tracer and the process first, since their errors are the clearer ones. */
	kptrace_require();
	close(open_pidfd(pid));

	error = process_find_functions(pid, (char * const *)options->symbols.list,
				       options->symbols.count, functions);
	if (error)
		die("%s", error);
}

int kptrace_main(int argc, char **argv)
{
	static struct kptrace_options options;
	struct functions functions = {};

	if (argc > 1 && !strcmp(argv[1], "report"))
		return kptrace_report_main(argc - 1, argv + 1);

	kptrace_parse_options(argc, argv, &options);
	if (options.request.pid_count)
		find_functions(&options, &functions);
	options.request.kptrace.statements = kptrace_statements(&options, &functions);
	functions_free(&functions);
	return record_run(&options.request);
}
