// SPDX-License-Identifier: GPL-2.0
/* The kptrace command: the recorder, with points alone and for the whole system */
#include <string.h>
#include <unistd.h>

#include "commands.h"
#include "cmd/kptrace/amendment.h"
#include "record/point_list.h"
#include "record/process.h"

static void add_statements(struct kptrace_options *options)
{
	struct functions functions = {};

	if (options->pid) {
		char *error;

		/* Both say better than the search for symbols why it would fail. */
		points_require();
		close(open_process(options->pid));

		error = process_find_functions(options->pid, options->symbols,
					       options->symbol_count, &functions);
		if (error)
			die("%s", error);
	}
	options->request.kptrace.statements = kptrace_amendment(options, &functions);
	functions_free(&functions);
}

int kptrace_main(int argc, char **argv)
{
	static struct kptrace_options options;
	char *error;

	if (argc > 1 && !strcmp(argv[1], "report"))
		return kptrace_report_main(argc - 1, argv + 1);

	error = kptrace_parse_options(argc, argv, &options);
	if (error)
		usage_error("%s", error);

	if (options.action == KPTRACE_HELP) {
		kptrace_show_help();
		return EXIT_SUCCESS;
	}
	if (options.action == KPTRACE_VERSION) {
		show_version();
		return EXIT_SUCCESS;
	}

	add_statements(&options);
	return record_run(&options.request);
}
