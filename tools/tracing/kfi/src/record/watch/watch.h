/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Translating a watch that is written as C, such as "table[3].len", into the
 * symbol, offset and length that ksym_trace_filter accepts. The types come from
 * the DWARF of the kernel or of a module. Nothing here uses tracefs.
 */
#ifndef KFI_RECORD_WATCH_H
#define KFI_RECORD_WATCH_H

#include "util/util.h"

/**
 * struct debug_search - where to look for DWARF
 * @files: the files that the user named; with none, the usual places are tried
 * @for_here: the watch is for the running kernel, so warn of a file from another build
 */
struct debug_search {
	struct words	files;
	bool		for_here;
};

char *watch_request(const char *text, const struct debug_search *search, bool look_up_names,
		    char **requests);

#endif
