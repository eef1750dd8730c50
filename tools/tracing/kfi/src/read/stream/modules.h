/* SPDX-License-Identifier: GPL-2.0 */
/* What the records of a trace say about the modules that came and went in it */
#ifndef KFI_MODULES_H
#define KFI_MODULES_H

#include "read/stream/records.h"

struct names;

/**
 * struct module_change - a module's text, or its init text, comes or goes
 * @instance: whose record says so
 * @name: "MODULE" or "MODULE.init", from names_text()
 * @start: of the text
 * @size: its bytes
 * @time: of the record
 * @is_gone: it goes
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
 * struct modules - all zeros is an empty one
 * @changes: all that the survey found, in the order of the trace
 * @count: their number
 * @now: the time of the last one that this reading has passed
 */
struct modules {
	struct module_change	*changes;
	size_t			count;
	uint64_t		now;
};

bool is_module_record(const char *kind);
void modules_prescan(struct names *names, const struct event *event);

/* An @instance of NULL is any. */
const struct module_change *modules_owner(const struct modules *modules, const char *instance,
					  uint64_t address, uint64_t time);
bool modules_differ(const struct modules *modules, const char *instance, uint64_t address,
		    uint64_t time, uint64_t other_time);
uint64_t modules_next_change(const struct modules *modules, uint64_t time);

#endif
