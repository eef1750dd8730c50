// SPDX-License-Identifier: GPL-2.0
/* kfi record */
#include "commands.h"
#include "cmd/record/options.h"

int record_main(int argc, char **argv)
{
	static struct record_request request;

	record_parse_options(argc, argv, &request);
	return record_run(&request);
}
