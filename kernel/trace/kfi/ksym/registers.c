// SPDX-License-Identifier: GPL-2.0
/*
 * Debug registers for the watches, on every CPU that is online.
 *
 * perf hands the registers out, so that its users and ptrace keep theirs. It
 * drops a CPU's events when that goes offline, hence the hotplug state.
 */
#include <linux/cpu.h>
#include <linux/hw_breakpoint.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "arch/arch.h"
#include "hit.h"

LIST_HEAD(ksym_armed_watches);

static enum kfi_error error_of(const struct perf_event *event)
{
	switch (PTR_ERR(event)) {
	case -ENOSPC:
		return KFI_ERR_NO_REGISTER;
	case -ENOMEM:
		return KFI_ERR_NO_MEMORY;
	case -EPERM:
		return KFI_ERR_CAPABILITY;
	case -EINVAL:
		/* All else has been checked, so it is the architecture's own list. */
		return KFI_ERR_FORBIDDEN;
	default:
		return KFI_ERR_NO_WATCHPOINTS;
	}
}

static enum kfi_error take_register(struct ksym_slot *slot, unsigned int cpu, enum ksym_mode mode,
				    bool enable, struct perf_event **result)
{
	struct perf_event_attr attr;
	struct perf_event *event;

	hw_breakpoint_init(&attr);
	attr.bp_addr = slot->address;
	attr.bp_len = slot->piece->range.len;
	attr.bp_type = mode;
	attr.exclude_user = true;
	attr.disabled = !enable;

	event = ksym_arch_create_event(slot, &attr, cpu);
	if (IS_ERR(event))
		return error_of(event);
	*result = event;
	return KFI_OK;
}

static enum kfi_error take_on_cpu(struct ksym_watch *watch, unsigned int cpu, bool enable)
{
	enum kfi_error err = KFI_OK;

	*per_cpu_ptr(watch->guard.loads, cpu) = (struct ksym_load){ };

	for (unsigned int i = 0; !err && i < watch->nr_pieces; i++) {
		struct ksym_slot *slot = per_cpu_ptr(watch->pieces[i].slots, cpu);

		if (watch->range.percpu)
			ksym_arch_note_value(slot);
		slot->ip = 0;

		/* In this order; arch/x86.c says why. */
		if (ksym_needs_write_event(&watch->request))
			err = take_register(slot, cpu, KSYM_WRITE, enable, &slot->write_event);
		if (!err)
			err = take_register(slot, cpu, watch->request.mode, enable, &slot->event);
	}
	return err;
}

/* perf does this by an IPI, so the handler has finished with the slots afterwards. */
static void release_on_cpu(struct ksym_watch *watch, unsigned int cpu)
{
	for (unsigned int i = 0; i < watch->nr_pieces; i++) {
		struct ksym_slot *slot = per_cpu_ptr(watch->pieces[i].slots, cpu);

		unregister_hw_breakpoint(slot->event);
		unregister_hw_breakpoint(slot->write_event);
		slot->event = NULL;
		slot->write_event = NULL;
	}
}

static void release_all(struct ksym_watch *watch)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		release_on_cpu(watch, cpu);
}

static enum kfi_error take_all(struct ksym_watch *watch, bool enable)
{
	unsigned int cpu;

	for (unsigned int i = 0; i < watch->nr_pieces; i++)
		ksym_arch_note_value(raw_cpu_ptr(watch->pieces[i].slots));

	for_each_online_cpu(cpu) {
		enum kfi_error err = take_on_cpu(watch, cpu, enable);

		if (err) {
			release_all(watch);
			return err;
		}
	}
	return KFI_OK;
}

/* Could @watch be armed now? */
enum kfi_error ksym_watch_try(struct ksym_watch *watch)
{
	enum kfi_error err;

	guard(cpus_read_lock)();

	err = take_all(watch, false);
	if (!err)
		release_all(watch);
	return err;
}

/* On every CPU, or on none */
enum kfi_error ksym_watch_arm(struct ksym_watch *watch)
{
	enum kfi_error err;

	guard(cpus_read_lock)();

	err = take_all(watch, true);
	if (err)
		return err;

	list_add_tail_rcu(&watch->node, &ksym_armed_watches);
	watch->armed = true;
	return KFI_OK;
}

void ksym_watch_disarm(struct ksym_watch *watch)
{
	guard(cpus_read_lock)();

	/* First, so that the IPIs also wait for the handlers that are reading the list. */
	list_del_rcu(&watch->node);
	watch->armed = false;
	release_all(watch);
}

/* The events keep their registers. This and the next need the hotplug lock too. */
void ksym_watch_disable_on(struct ksym_watch *watch, unsigned int cpu)
{
	for (unsigned int i = 0; i < watch->nr_pieces; i++) {
		struct ksym_slot *slot = per_cpu_ptr(watch->pieces[i].slots, cpu);

		if (slot->event)
			perf_event_disable(slot->event);
		if (slot->write_event)
			perf_event_disable(slot->write_event);
	}
}

void ksym_watch_enable_on(struct ksym_watch *watch, unsigned int cpu)
{
	for (unsigned int i = 0; i < watch->nr_pieces; i++) {
		struct ksym_slot *slot = per_cpu_ptr(watch->pieces[i].slots, cpu);

		ksym_arch_note_value(slot);
		slot->ip = 0;
		if (slot->write_event)
			perf_event_enable(slot->write_event);
		if (slot->event)
			perf_event_enable(slot->event);
	}
}

/* Returns a watch that counts the accesses to @bait, to learn how this CPU traps; or NULL. */
struct ksym_watch *ksym_bait_arm(u32 *bait, enum ksym_mode mode)
{
	const struct ksym_range range = { (unsigned long)bait, sizeof(*bait) };
	struct ksym_request *request __free(kfree) = kzalloc(sizeof(*request), GFP_KERNEL);
	struct ksym_watch *watch;

	if (!request)
		return NULL;

	request->mode = mode;
	request->options.count = true;
	if (ksym_watch_new(request, &range, &watch))
		return NULL;
	if (!ksym_watch_arm(watch))
		return watch;

	ksym_watch_free(watch);
	return NULL;
}

void ksym_bait_free(struct ksym_watch *watch)
{
	ksym_watch_disarm(watch);
	ksym_watch_free(watch);
}

/* A watch that is blind on one CPU would mislead, but that is no reason to keep the CPU down. */
static int cpu_came(unsigned int cpu)
{
	struct ksym_watch *watch;

	list_for_each_entry(watch, &ksym_armed_watches, node) {
		/* A CPU that was held halfway down counted as online, and may be armed. */
		release_on_cpu(watch, cpu);
		if (!ksym_watch_end(watch) && take_on_cpu(watch, cpu, true))
			ksym_end_watch(watch, KSYM_END_REGISTER, NULL);
	}
	return 0;
}

static int cpu_going(unsigned int cpu)
{
	struct ksym_watch *watch;

	list_for_each_entry(watch, &ksym_armed_watches, node)
		release_on_cpu(watch, cpu);
	return 0;
}

int __init ksym_registers_init(void)
{
	int ret = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "trace/ksym:online", cpu_came,
					    cpu_going);

	return min(ret, 0);
}
