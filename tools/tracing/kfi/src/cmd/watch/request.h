/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_WATCH_REQUEST_H
#define KFI_WATCH_REQUEST_H

#include "util/options.h"

/**
 * struct debug_search - where DWARF comes from
 * @files: those given; with none, the usual places are tried
 * @for_here: the watch is for the running kernel, so warn of a file that is another's
 */
struct debug_search {
	struct words	files;
	bool		for_here;
};

char *watch_request(const char *text, const struct debug_search *search, bool look_up_names,
		    char **requests);

#endif
