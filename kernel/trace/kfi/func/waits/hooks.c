// SPDX-License-Identifier: GPL-2.0
/* Putting the hooks in for the first engine, and taking them out after the last */
#include <linux/kfi.h>

#include "internal.h"

/* Switches on the hooks around interrupts and spins, for which there are no tracepoints. */
DEFINE_STATIC_KEY_FALSE(kfi_waits_key);

/* The engines that are hooked. The hooks walk this list with interrupts off. */
LIST_HEAD(kfi_waits_engines);

/* These change each time that the hooks go in, since the tasks were not followed before. */
unsigned int kfi_waits_epoch __read_mostly;
u64 kfi_waits_since __read_mostly;

static void unhook(void)
{
	static_branch_disable(&kfi_waits_key);
	kfi_handlers_unhook();
	kfi_scheduler_unhook();
}

static int hook(void)
{
	int ret;

	kfi_waits_epoch++;
	kfi_waits_since = fgraph_clock() ?: 1;
	kfi_history_reset();
	kfi_spins_reset();

	ret = kfi_scheduler_hook() ?: kfi_handlers_hook();
	if (ret) {
		unhook();
		kfi_engine_sync();
		return ret;
	}
	static_branch_enable(&kfi_waits_key);
	return 0;
}

/* Measure waits, and log them in the runs of @engine. Returns 0 or an errno. */
int kfi_waits_attach(struct kfi_engine *engine)
{
	int ret = list_empty(&kfi_waits_engines) ? hook() : 0;

	if (!ret)
		list_add_rcu(&engine->waits_node, &kfi_waits_engines);
	return ret;
}

void kfi_waits_detach(struct kfi_engine *engine)
{
	list_del_rcu(&engine->waits_node);
	if (list_empty(&kfi_waits_engines))
		unhook();
	kfi_engine_sync();
}
