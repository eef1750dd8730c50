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

/* Remove the probes of a table, up to @end or to the end of the table. */
static void remove_probes(const struct kfi_probe *table, const struct kfi_probe *end)
{
	const struct kfi_probe *probe = table;

	while (probe != end && probe->func)
		probe++;
	while (probe != table) {
		probe--;
		tracepoint_probe_unregister(probe->tracepoint, probe->func, NULL);
	}
}

/* Returns 0, or an errno with none of the probes added. */
static int add_probes(const struct kfi_probe *table)
{
	for (const struct kfi_probe *probe = table; probe->func; probe++) {
		const int ret = tracepoint_probe_register_prio(probe->tracepoint, probe->func, NULL,
							       probe->priority);

		if (ret) {
			remove_probes(table, probe);
			return ret;
		}
	}
	return 0;
}

static void unhook(void)
{
	static_branch_disable(&kfi_waits_key);
	remove_probes(kfi_handler_probes, NULL);
	remove_probes(kfi_scheduler_probes, NULL);
}

static int hook(void)
{
	int ret;

	kfi_waits_epoch++;
	kfi_waits_since = fgraph_clock() ?: 1;
	kfi_history_reset();
	kfi_spins_reset();
	kfi_handlers_reset();

	ret = add_probes(kfi_scheduler_probes);
	if (!ret) {
		ret = add_probes(kfi_handler_probes);
		if (ret)
			remove_probes(kfi_scheduler_probes, NULL);
	}

	if (ret)
		kfi_engine_sync();
	else
		static_branch_enable(&kfi_waits_key);
	return ret;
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
