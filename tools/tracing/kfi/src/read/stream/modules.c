// SPDX-License-Identifier: GPL-2.0
/* The modules that were loaded and unloaded during a trace, as its records show */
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

/* Note the changes in @event, which is a kfi_module or kptrace_module record. */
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
		/* A module that is unloaded later was there, even with no record of its load. */
		if (change->time > time)
			return change->is_gone ? change : owner;
		owner = change->is_gone ? NULL : change;
	}
	return owner;
}

/* Was a module loaded at @address, or unloaded from it, between the two times? */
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

/* Returns the time of the first change after @time, or UINT64_MAX. */
uint64_t modules_next_change(const struct modules *modules, uint64_t time)
{
	uint64_t next = UINT64_MAX;

	for (size_t i = 0; i < modules->count; i++) {
		if (modules->changes[i].time > time)
			next = min_u64(next, modules->changes[i].time);
	}
	return next;
}
