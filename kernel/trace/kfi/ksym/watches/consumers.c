// SPDX-License-Identifier: GPL-2.0
/* Gives each consumer its group of watches, and keeps a group armed while it has a consumer */
#include "watches.h"

static struct ksym_group *group_for(const struct trace_array *tr)
{
	return ksym_own_group(tr) ?: &ksym_watches;
}

/* If @tr is a consumer, let it record @group. */
static void assign_group(const struct trace_array *tr, struct ksym_group *group)
{
	struct kfi_consumer *consumer = kfi_consumer_of(&ksym_consumers, tr);

	if (!consumer)
		return;

	/* ksym_buffer_freezing() follows the pointer without a lock. */
	smp_store_release(&container_of(consumer, struct ksym_consumer, base)->group, group);
}

static void stop_if_unused(struct ksym_group *group)
{
	const struct kfi_consumer *consumer;

	kfi_for_each_consumer(consumer, &ksym_consumers) {
		if (ksym_group_of(consumer) == group)
			return;
	}
	if (!ksym_perf_records(group))
		ksym_stop_watches(group);
}

/* The ->added() of the tracer's struct kfi_producer */
enum kfi_error ksym_consumer_added(struct trace_array *tr, enum kfi_use use)
{
	struct ksym_group *group = group_for(tr);

	assign_group(tr, group);
	return group->in_use ? KFI_OK : ksym_start_watches(group, tr, use == KFI_USE_TRIGGER);
}

/* The ->removed(). When it returns, no hit is still writing for the use that has ended. */
void ksym_consumer_removed(struct trace_array *tr, enum kfi_use use)
{
	stop_if_unused(group_for(tr));
	if (use != KFI_USE_PERF)
		synchronize_rcu();
}

/* The instance of @group has got its first own watch, and leaves those of the top level. */
void ksym_move_consumer(struct ksym_group *group)
{
	assign_group(group->tr, group);
	stop_if_unused(&ksym_watches);
}
