// SPDX-License-Identifier: GPL-2.0
/* Collecting the records that tell of a run after its calls */
#include <string.h>

#include "read/stream/names.h"

/* Read a kfi_start or a kfi_cost record. */
struct costs costs_of_event(const struct event *event)
{
	return (struct costs){
		event_number(event, "cost_kept"), event_number(event, "cost_level"),
		event_number(event, "cost_inside"), event_number(event, "cost_dropped"),
	};
}

void runs_prescan(struct names *names, const struct event *event)
{
	struct runs *runs = &names->runs;

	if (!strcmp(event->kind, "kfi_pruned")) {
		const char *name = names_text(names, event_text(event, "func"));

		map_put(&runs->pruned, (uintptr_t)name, 0, (void *)name);
	} else if (!strcmp(event->kind, "kfi_cost") && event_field(event, "cost_dropped")) {
		struct costs *costs =
			map_get_or_make(&runs->costs, (uintptr_t)event->origin.task->instance,
					event_number(event, "run"), sizeof(*costs));

		/* In a log of several boots, the others use these until their own record. */
		if (!costs->kept)
			*costs = costs_of_event(event);
	}
}

void runs_free(struct runs *runs)
{
	map_free(&runs->costs, free);
	map_free(&runs->pruned, NULL);
}
