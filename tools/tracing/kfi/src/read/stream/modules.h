/* SPDX-License-Identifier: GPL-2.0 */
/* The modules that were loaded and unloaded during a trace, as its records show */
#ifndef KFI_MODULES_H
#define KFI_MODULES_H

#include "read/stream/records.h"

struct names;

/**
 * struct module_change - the text or the init text of a module is loaded or freed
 * @instance: the instance that has the record
 * @name: "MODULE" or "MODULE.init", from names_text()
 * @start: the address of the text
 * @size: the size of the text in bytes
 * @time: the timestamp of the record
 * @is_gone: the text is freed, not loaded
 */
struct module_change {
	const char	*instance;
	const char	*name;
	uint64_t	start;
	uint64_t	size;
	uint64_t	time;
	bool		is_gone;
};

/**
 * struct modules - the history of the modules; a zeroed one is empty
 * @changes: every change that the prescan found, in the order of the trace
 * @count: the number of @changes
 * @now: the time of the last change that the current reading has passed
 */
struct modules {
	struct module_change	*changes;
	size_t			count;
	uint64_t		now;
};

bool is_module_record(const char *kind);
void modules_prescan(struct names *names, const struct event *event);

/* An @instance of NULL matches every instance. */
const struct module_change *modules_owner(const struct modules *modules, const char *instance,
					  uint64_t address, uint64_t time);
bool modules_differ(const struct modules *modules, const char *instance, uint64_t address,
		    uint64_t time, uint64_t other_time);
uint64_t modules_next_change(const struct modules *modules, uint64_t time);

#endif
