// SPDX-License-Identifier: GPL-2.0
/* What the records of a trace say about the modules that came and went in it */
#include <string.h>

#include "read/stream/names.h"

bool is_module_record(const char *kind)
{
	return !strcmp(kind, "kfi_module") || !strcmp(kind, "kptrace_module");
}

static void add_change(struct names *names, const struct event *event, const char *suffix,
		       const char *start, const char *size)
{
	char *name __free(free) = format("%s%s", event_text(event, "name"), suffix);
	struct modules *modules = &names->modules;

	if (!event_number(event, size))
		return;
	modules->changes = grow_array(modules->changes, modules->count, sizeof(*modules->changes));
	modules->changes[modules->count++] = (struct module_change){
		event->origin.task->instance, names_text(names, name), event_number(event, start),
		event_number(event, size), event->origin.time, event_number(event, "gone")
	};
}

/* @event is the record of a module. */
void modules_prescan(struct names *names, const struct event *event)
{
	add_change(names, event, "", "text", "text_size");
	add_change(names, event, ".init", "init_text", "init_text_size");
}

static bool covers(const struct module_change *change, const char *instance, uint64_t address)
{
	return address - change->start < change->size &&
	       (!instance || change->instance == instance);
}

/* Returns a change of the module that had @address at @time, or NULL if no record says. */
const struct module_change *modules_owner(const struct modules *modules, const char *instance,
					  uint64_t address, uint64_t time)
{
	const struct module_change *owner = NULL;

	for (size_t i = 0; i < modules->count; i++) {
		const struct module_change *change = &modules->changes[i];

		if (!covers(change, instance, address))
			continue;
		/* One that goes later was there, though the record of its load may be lost. */
		if (change->time > time)
			return change->is_gone ? change : owner;
		owner = change->is_gone ? NULL : change;
	}
	return owner;
}

/* Has a module come to @address, or gone from it, between these two times? */
bool modules_differ(const struct modules *modules, const char *instance, uint64_t address,
		    uint64_t time, uint64_t other_time)
{
	for (size_t i = 0; i < modules->count; i++) {
		const struct module_change *change = &modules->changes[i];

		if (covers(change, instance, address) && change->time > min_u64(time, other_time) &&
		    change->time <= max_u64(time, other_time))
			return true;
	}
	return false;
}

/* The time of the first change after @time, or UINT64_MAX */
uint64_t modules_next_change(const struct modules *modules, uint64_t time)
{
	uint64_t next = UINT64_MAX;

	for (size_t i = 0; i < modules->count; i++) {
		if (modules->changes[i].time > time)
			next = min_u64(next, modules->changes[i].time);
	}
	return next;
}
