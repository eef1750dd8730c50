/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_KPTRACE_OPTIONS_H
#define KFI_KPTRACE_OPTIONS_H

#include <sys/types.h>

#include "record/request.h"

enum kptrace_action {
	KPTRACE_RECORD,
	KPTRACE_HELP,
	KPTRACE_VERSION,
};

/**
 * struct kptrace_options - the command line
 * @action: what to do
 * @request: for the recorder, but with no statements yet
 * @stack_depth: 0 leaves it to the config
 * @pid: the process to attach to, or 0
 * @symbols: its functions; the caller frees the array
 * @symbol_count: their number
 */
struct kptrace_options {
	enum kptrace_action	action;
	struct record_request	request;
	unsigned int		stack_depth;
	pid_t			pid;
	char			**symbols;
	size_t			symbol_count;
};

char *kptrace_parse_options(int argc, char **argv, struct kptrace_options *options);
void kptrace_show_help(void);

#endif
