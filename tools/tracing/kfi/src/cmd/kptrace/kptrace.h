/* SPDX-License-Identifier: GPL-2.0 */
/* The command line of kptrace, and the statements that it adds to the config */
#ifndef KFI_CMD_KPTRACE_H
#define KFI_CMD_KPTRACE_H

#include "record/record.h"
#include "symbols/symbols.h"

/**
 * struct kptrace_options - the parsed command line
 * @request: the request for the recorder, still without its statements
 * @stack_depth: the value of --stack-depth; 0 leaves it to the config
 * @symbols: the functions to trace in the process of --attach
 */
struct kptrace_options {
	struct record_request	request;
	uint64_t		stack_depth;
	struct words		symbols;
};

void kptrace_parse_options(int argc, char **argv, struct kptrace_options *options);
char *kptrace_statements(const struct kptrace_options *options, const struct functions *functions);

#endif
