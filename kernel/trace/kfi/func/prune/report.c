// SPDX-License-Identifier: GPL-2.0
/* Telling the user what is pruned: in kfi/status, in kfi/pruned and in the log */
#include <linux/seq_file.h>

#include "internal.h"

const char *kfi_prune_state_name(const struct kfi_engine *engine)
{
	return engine->prune->state == KFI_SETTLED ? "settled" : "learning";
}

void kfi_prune_show(struct seq_file *m, struct kfi_engine *engine)
{
	struct kfi_prune *prune = engine->prune;

	kfi_mark_own_work(&prune->reader, KFI_NEVER);
	for (size_t i = 0; i < prune->pruned.count; i++)
		seq_printf(m, "%ps\n", (void *)prune->pruned.ips[i]);
	kfi_mark_own_work(&prune->reader, trace_clock_local());
}

static void write_pruned(void *data)
{
	struct kfi_engine *engine = data;
	struct kfi_prune *prune = engine->prune;
	struct trace_buffer *buffer = kfi_log_buffer(engine);
	struct kfi_pruned_entry *entry;

	for (struct kfi_tally *tally = prune->tallies; tally < kfi_tallies_end(prune); tally++) {
		if (!tally->was_pruned)
			continue;
		if (!kfi_log_take_closing_room(engine, sizeof(*entry))) {
			kfi_count(engine, KFI_LOST);
			continue;
		}

		entry = kfi_log_reserve(engine, buffer, TRACE_KFI_PRUNED, sizeof(*entry));
		if (!entry)
			continue;
		entry->func = tally->func;
		kfi_commit_entry(buffer);
	}
}

/* The run has been closed. Log each function of which it may lack calls. */
void kfi_prune_log(struct kfi_engine *engine)
{
	if (kfi_log_is_wanted(engine))
		kfi_log_on_any_cpu(engine, write_pruned, engine);
}
