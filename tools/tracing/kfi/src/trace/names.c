// SPDX-License-Identifier: GPL-2.0
/* The functions and tasks of a trace, each made once, so that they compare as pointers */
#include <fnmatch.h>
#include <inttypes.h>
#include <json-c/linkhash.h>
#include <string.h>

#include "trace/names.h"

/* Functions that do next to nothing but wait. The first match counts. */
static const struct {
	const char	*pattern;
	enum role	role;
} roles[] = {
	{ "do_idle", ROLE_IDLE },
	{ "cpu_startup_entry", ROLE_IDLE },
	{ "cpu_idle*", ROLE_IDLE },
	{ "cpuidle_idle_call", ROLE_IDLE },
	{ "call_cpuidle", ROLE_IDLE },
	{ "cpuidle_enter*", ROLE_IDLE },
	{ "default_idle*", ROLE_IDLE },
	{ "arch_cpu_idle", ROLE_IDLE },
	{ "schedule_idle", ROLE_IDLE },
	{ "preempt_schedule*", ROLE_PREEMPT },
	{ "arm64_preempt_schedule_irq", ROLE_PREEMPT },
	{ "__cond_resched*", ROLE_PREEMPT },
	{ "schedule", ROLE_SLEEP },
	{ "schedule_timeout*", ROLE_SLEEP },
	{ "schedule_hrtimeout*", ROLE_SLEEP },
	{ "schedule_preempt_disabled", ROLE_SLEEP },
	{ "schedule_rtlock", ROLE_SLEEP },
	{ "rt_mutex_schedule", ROLE_SLEEP },
	{ "io_schedule", ROLE_SLEEP },
	{ "io_schedule_timeout", ROLE_SLEEP },
	{ "msleep*", ROLE_SLEEP },
	{ "usleep_range*", ROLE_SLEEP },
};

static enum role role_of(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(roles); i++) {
		if (!fnmatch(roles[i].pattern, name, 0))
			return roles[i].role;
	}
	return ROLE_NONE;
}

static void free_text(struct lh_entry *entry)
{
	free(lh_entry_k(entry));
}

/* Returns the one copy of @text. */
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

/* For comparing traces: the compiler numbers its copies of a function anew in each build. */
const char *names_stable(struct names *names, const char *name)
{
	char *bare __free(free) = must_have(strndup(name, strcspn(name, ".")));

	return names_text(names, strchr(name, ':') ? name : bare);
}

const struct func *names_func(struct names *names, const char *name, uint64_t address)
{
	const char *kept = names_text(names, name);
	struct func *func = map_get_or_make(&names->funcs, (uintptr_t)kept, address, sizeof(*func));
	struct func *namesake;

	if (func->name)
		return func;
	*func = (struct func){ kept, address, names->funcs.count - 1, role_of(name), false };
	if (!address)
		return func;

	namesake = map_get(&names->namesakes, (uintptr_t)kept, 0);
	if (namesake) {
		namesake->has_twin = true;
		func->has_twin = true;
	} else {
		map_put(&names->namesakes, (uintptr_t)kept, 0, func);
	}
	return func;
}

/* A function with no symbol, in a @module that begins at @start, or in none if that is NULL */
const struct func *names_func_in(struct names *names, const char *module, uint64_t start,
				 uint64_t address)
{
	char *name __free(free) = module ? format("%s:0x%" PRIx64, module, address - start) :
					   format("0x%" PRIx64, address);

	return names_func(names, name, address);
}

/* The same for a reader of text, in the module that is there at this point of the trace */
const struct func *names_unnamed_func(struct names *names, uint64_t address)
{
	const struct module_change *owner =
		modules_owner(&names->modules, NULL, address, names->modules.now);

	return names_func_in(names, owner ? owner->name : NULL, owner ? owner->start : 0, address);
}

/* Take each event of the trace, before the sink does. */
void names_follow_event(struct names *names, const struct event *event)
{
	if (!is_module_record(event->kind))
		(names->is_surveying ? tasks_survey : tasks_follow)(names, event);
	else if (names->is_surveying)
		modules_survey(names, event);
	else
		names->modules.now = event->stamp.time;
}

void names_free(struct names *names)
{
	if (names->texts)
		lh_table_free(names->texts);
	map_free(&names->funcs, free);
	map_free(&names->namesakes, NULL);
	tasks_free(&names->tasks);
	free(names->modules.changes);
}
