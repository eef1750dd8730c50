// SPDX-License-Identifier: GPL-2.0
/* kfi/status: the state of the run, and its counters, as "key: value" lines */
#include <linux/math64.h>

#include "../prune/prune.h"
#include "files.h"

static const char *state_name(const struct kfi_instance *kfi, enum kfi_state state)
{
	if (!kfi->users || !kfi->engine.run.id)
		return "idle";
	if (state == KFI_CLOSED)
		return "complete";
	return state >= KFI_RUNNING ? "running" : "primed";
}

static void show_transition(struct seq_file *m, const char *what, const struct kfi_transition *step)
{
	char name[KSYM_SYMBOL_LEN];
	u64 seconds;
	u32 ns;

	if (!step || !step->by) {
		seq_printf(m, "%s_by: none\n%s_at: none\n", what, what);
		return;
	}

	seq_printf(m, "%s_by: %s", what, kfi_cause_name(step->by));
	if (step->func) {
		if (!kfi_name_unloaded(name, step->func, KFI_LOCAL_CLOCK, step->at, false))
			sprint_symbol_no_offset(name, step->func);
		seq_printf(m, " %.*s", (int)strcspn(name, " "), name);
	}
	seconds = div_u64_rem(step->at, NSEC_PER_SEC, &ns);
	seq_printf(m, "\n%s_at: %llu.%09u\n", what, seconds, ns);
}

static bool is_waiting(const char *text, struct kfi_name *name)
{
	return text && !kfi_name_parse(text, name) && kfi_name_is_waiting(name);
}

static bool list_is_waiting(const struct kfi_list *list, struct kfi_name *name)
{
	const struct kfi_list_entry *entry;

	kfi_list_for_each(entry, list) {
		if (is_waiting(entry->text, name))
			return true;
	}
	return false;
}

static bool block_is_waiting(const struct kfi_block *block, struct kfi_name *name)
{
	for (enum kfi_trigger i = 0; i < KFI_NR_TRIGGERS; i++) {
		if (is_waiting(block->trigger[i], name))
			return true;
	}
	for (unsigned int i = 0; i < block->values.nr_tests; i++) {
		if (is_waiting(block->tested[i], name))
			return true;
	}
	return list_is_waiting(&block->funclist, name) || list_is_waiting(&block->under, name);
}

/* A misspelt module name is not an error, since the module may come. So show the name. */
static noinline_for_stack void show_waiting(struct seq_file *m, const struct kfi_config *config)
{
	struct kfi_name name;

	for (unsigned int i = 0; i < config->nr_blocks; i++) {
		if (block_is_waiting(config->blocks[i], &name)) {
			seq_printf(m, "waiting_for: %s\n", name.module);
			return;
		}
	}
	seq_puts(m, "waiting_for: none\n");
}

static bool names_stage(const struct kfi_config *config, const char *stage)
{
	for (unsigned int i = 0; i < config->nr_blocks; i++) {
		if (kfi_block_starts_at(config->blocks[i], stage) ||
		    kfi_block_stops_at(config->blocks[i], stage))
			return true;
	}
	return false;
}

static void show_note(struct seq_file *m, const struct kfi_instance *kfi)
{
	bool late = kfi_booted && !kfi->primed_at_boot;
	bool now = late && names_stage(kfi->config, KFI_START_KERNEL);
	bool never = late && names_stage(kfi->config, KFI_TO_USERSPACE);

	seq_printf(m, "note: %s%s%s%s\n", now || never ? "after boot, " : "none",
		   now ? KFI_START_KERNEL " means now" : "", now && never ? " and " : "",
		   never ? KFI_TO_USERSPACE " never comes" : "");
}

static int show_locked(struct seq_file *m, struct kfi_instance *kfi)
{
	struct kfi_engine *engine = &kfi->engine;
	enum kfi_state state = kfi_engine_state(engine);
	const struct kfi_run *run = &engine->run;
	bool closed = state == KFI_CLOSED;

	/* If the run is stopping, it stopped after it was settled, and still shows as running. */
	seq_printf(m, "state: %s\nrun: %u\n", state_name(kfi, state), run->id);
	seq_printf(m, "block: %u\n", run->id ? run->block + 1 : 0);
	show_transition(m, "started", closed || state >= KFI_RUNNING ? &run->started : NULL);
	show_transition(m, "stopped", closed ? &run->stopped : NULL);

	if (state >= KFI_RUNNING)
		kfi_counts_update(engine);
	for (enum kfi_counter i = 0; i < KFI_NR_COUNTERS; i++)
		seq_printf(m, "%s: %llu\n", kfi_counter_name(i), engine->counts.value[i]);

	seq_printf(m, "prune: %s\n",
		   kfi_prune_is_on(engine) ? kfi_prune_state_name(engine) : "off");
	show_waiting(m, kfi->config);
	show_note(m, kfi);
	seq_printf(m, "error: %s\n", kfi->error[0] ? kfi->error : "none");
	return 0;
}

static int show_status(struct seq_file *m, struct trace_array *tr)
{
	guard(mutex)(&kfi_lock);
	kfi_settle(tr->kfi);
	return show_locked(m, tr->kfi);
}

const struct kfi_file kfi_status_file = KFI_FILE(show_status, NULL);
