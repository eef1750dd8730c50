// SPDX-License-Identifier: GPL-2.0
/* The strings and functions of a trace. Each exists once, so they can be compared as pointers. */
#include <inttypes.h>
#include <json-c/linkhash.h>
#include <string.h>

#include "read/stream/names.h"

static void free_text(struct lh_entry *entry)
{
	free(lh_entry_k(entry));
}

/* Returns the shared copy of @text, which lives as long as @names. */
const char *names_text(struct names *names, const char *text)
{
	void *kept;

	if (!names->texts)
		names->texts = must_have(lh_kchar_table_new(1024, free_text));
	if (lh_table_lookup_ex(names->texts, text, &kept))
		return kept;

	kept = must_have(strdup(text));
	if (lh_table_insert(names->texts, kept, kept))
		must_have(NULL);
	return kept;
}

/*
 * Returns @name without a suffix such as ".isra.0". Use it to compare traces, since
 * the compiler numbers the clones of a function differently in each build.
 */
const char *names_stable(struct names *names, const char *name)
{
	char *bare __free(free) = source_name(name);

	return names_text(names, strchr(name, ':') ? name : bare);
}

const struct func *names_func(struct names *names, const char *name, uint64_t address)
{
	const char *kept = names_text(names, name);
	struct func *func = map_get_or_make(&names->funcs, (uintptr_t)kept, address, sizeof(*func));
	struct func *twin;

	if (func->name)
		return func;
	*func = (struct func){ kept, address, names->funcs.count - 1, role_of(name), false };
	if (!address)
		return func;

	twin = map_get(&names->by_name, (uintptr_t)kept, 0);
	if (twin) {
		twin->has_twin = true;
		func->has_twin = true;
	} else {
		map_put(&names->by_name, (uintptr_t)kept, 0, func);
	}
	return func;
}

/*
 * Returns a function that has no symbol. It is named MODULE:0xOFFSET, where the
 * module begins at @start, or 0xADDRESS if @module is NULL.
 */
const struct func *names_func_in(struct names *names, const char *module, uint64_t start,
				 uint64_t address)
{
	char *name __free(free) = module ? format("%s:0x%" PRIx64, module, address - start) :
					   format("0x%" PRIx64, address);

	return names_func(names, name, address);
}

/* Like names_func_in(), with the module that has @address at this point of the reading. */
const struct func *names_unnamed_func(struct names *names, uint64_t address)
{
	const struct module_change *owner =
		modules_owner(&names->modules, NULL, address, names->modules.now);

	return names_func_in(names, owner ? owner->name : NULL, owner ? owner->start : 0, address);
}

/* Update the tasks and the modules. This is called for each event, before the sink gets it. */
void names_follow_event(struct names *names, const struct event *event)
{
	if (names->is_prescanning)
		runs_prescan(names, event);
	if (!is_module_record(event->kind))
		(names->is_prescanning ? tasks_prescan : tasks_follow)(names, event);
	else if (names->is_prescanning)
		modules_prescan(names, event);
	else
		names->modules.now = event->origin.time;
}

void names_free(struct names *names)
{
	labels_free(&names->labels);
	if (names->texts)
		lh_table_free(names->texts);
	map_free(&names->funcs, free);
	map_free(&names->by_name, NULL);
	tasks_free(&names->tasks);
	runs_free(&names->runs);
	free(names->modules.changes);
}
