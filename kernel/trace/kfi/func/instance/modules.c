// SPDX-License-Identifier: GPL-2.0
/* Keeping the hooks, the log and the statistics in step with the modules that come and go */
#include <linux/module.h>

#include "internal.h"

/* Some instance had a user when a module last came or went. */
static bool had_users;

/*
 * ftrace saves the names of a module's init code if anything is hooked when that
 * is freed. But a run that stopped during the init has taken its hooks out by then,
 * so ftrace asks this too.
 */
bool kfi_wants_init_names(void)
{
	return READ_ONCE(had_users);
}

#ifdef CONFIG_MODULES
static void retire_text(struct kfi_instance *kfi, const struct module_memory *text)
{
	struct kfi_stats *stats = rcu_dereference_protected(kfi->engine.stats, true);

	if (stats && text->size)
		kfi_stats_retire(stats, (unsigned long)text->base, text->size);
}

/*
 * When a module is coming, ftrace knows its functions and none of them has run.
 * The hooks need no change when it goes: its sites match no code until another
 * module comes.
 */
static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *mod = data;
	struct kfi_instance *kfi;
	bool used = false;

	guard(mutex)(&kfi_lock);

	kfi_for_each_instance(kfi) {
		used = used || kfi->users;
		if (state == MODULE_STATE_COMING) {
			kfi_update_hooks(kfi, mod->name, mod->name);
			if (kfi_engine_is_armed(&kfi->engine))
				kfi_log_module(&kfi->engine, mod);
			continue;
		}

		retire_text(kfi, &mod->mem[MOD_INIT_TEXT]);
		if (state != MODULE_STATE_GOING)
			continue;
		retire_text(kfi, &mod->mem[MOD_TEXT]);
		if (kfi_engine_is_armed(&kfi->engine))
			kfi_log_module(&kfi->engine, mod);
	}
	WRITE_ONCE(had_users, used);
	return NOTIFY_DONE;
}
#else
#define module_changed NULL
#endif

struct notifier_block kfi_module_notifier = {
	.notifier_call	= module_changed,
	/* After the notifier that loads the BTF of the module */
	.priority	= -1,
};
