// SPDX-License-Identifier: GPL-2.0
/* kfi record: the front end that offers all of the recorder's tracers and options */
#include "cmd/record/record.h"
#include "commands.h"

int record_main(int argc, char **argv)
{
	static struct record_request request;

	record_parse_options(argc, argv, &request);
	return record_run(&request);
}
