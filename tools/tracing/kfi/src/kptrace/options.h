/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_KPTRACE_OPTIONS_H
#define KFI_KPTRACE_OPTIONS_H

#include <sys/types.h>

#include "util/base.h"

#define KPTRACE_CONF	SYSCONFDIR "/kptrace.conf"

enum kptrace_action {
	KPTRACE_RECORD,
	KPTRACE_LIST,
	KPTRACE_HELP,
	KPTRACE_VERSION,
};

/**
 * struct kptrace_options - the command line
 * @action: what to do
 * @config: the file given, or NULL
 * @output: the file to write
 * @buffer_kb: for each CPU
 * @stack_depth: 0 leaves it to the config
 * @flight_recorder: save nothing until the end
 * @pid: the process to attach to, or 0
 * @symbols: its functions; the caller frees the array
 * @symbol_count: their number
 * @command: what to run, up to a NULL; or NULL
 */
struct kptrace_options {
	enum kptrace_action	action;
	const char		*config;
	const char		*output;
	uint64_t		buffer_kb;
	unsigned int		stack_depth;
	bool			flight_recorder;
	pid_t			pid;
	char			**symbols;
	size_t			symbol_count;
	char			**command;
};

char *kptrace_parse_options(int argc, char **argv, struct kptrace_options *options);
void kptrace_show_help(void);

#endif
