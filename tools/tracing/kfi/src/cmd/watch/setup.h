/* SPDX-License-Identifier: GPL-2.0 */
/* The watches of a recording */
#ifndef KFI_WATCH_SETUP_H
#define KFI_WATCH_SETUP_H

#include "record/tracing.h"
#include "util/options.h"

/**
 * struct watch_setup - the watches of a recording; all zeros is none
 * @requests: the lines for ksym_trace_filter
 * @instance: the recording's, once the watches are set
 * @count: how many watches the kernel made of @requests
 */
struct watch_setup {
	char			*requests;
	struct tracefs_instance	*instance;
	unsigned int		count;
};

void watch_setup_prepare(struct watch_setup *setup, const struct words *watches,
			 const struct words *debug_files);
void watch_setup_configure(struct watch_setup *setup, struct tracefs_instance *instance);
char *watch_setup_list(const struct watch_setup *setup);
uint64_t watch_setup_check(const struct watch_setup *setup, bool some_tasks);

#endif
