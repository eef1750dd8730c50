// SPDX-License-Identifier: GPL-2.0
/*
 * Takes debug registers for the watches, on every CPU that is online.
 *
 * perf hands the registers out, so that its users and ptrace keep theirs. It
 * drops a CPU's events when that goes offline, hence the hotplug state.
 */
#include <linux/cpu.h>
#include <linux/hw_breakpoint.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "../arch/arch.h"
#include "registers.h"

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
		/* The rest has been checked, so the architecture forbids this address. */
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
	/* Pairs with move_slot(), which may interrupt this. */
	smp_store_release(result, event);
	return KFI_OK;
}

static enum kfi_error take_on_cpu(struct ksym_watch *watch, unsigned int cpu, bool enable)
{
	enum kfi_error err = KFI_OK;

	*per_cpu_ptr(watch->guard.loads, cpu) = (struct ksym_load){ };

	for (unsigned int i = 0; !err && i < watch->nr_pieces; i++) {
		const struct ksym_piece *piece = &watch->pieces[i];
		struct ksym_slot *slot = per_cpu_ptr(piece->slots, cpu);

		if (piece->range.percpu)
			ksym_save_value(slot);
		slot->address = ksym_range_on(&piece->range, cpu);
		slot->ip = 0;

		/* The write register must come first; see mode_of() in arch/x86.c. */
		if (piece->has_write_event)
			err = take_register(slot, cpu, KSYM_WRITE, enable, &slot->write_event);
		if (!err)
			err = take_register(slot, cpu, piece->mode, enable, &slot->event);

		/* What the CPU wrote before it had the register has not changed unseen. */
		if (piece->range.percpu)
			ksym_save_value(slot);
	}
	return err;
}

/* perf removes an event by an IPI, so no handler is using or moving it afterwards. */
static void release_on_cpu(struct ksym_watch *watch, unsigned int cpu)
{
	for (unsigned int i = 0; i < watch->nr_pieces; i++) {
		struct ksym_slot *slot = per_cpu_ptr(watch->pieces[i].slots, cpu);

		unregister_hw_breakpoint(xchg(&slot->event, NULL));
		unregister_hw_breakpoint(slot->write_event);
		slot->write_event = NULL;
	}
}

static void release_all(struct ksym_watch *watch)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		release_on_cpu(watch, cpu);
}

static void save_shared_values(const struct ksym_watch *watch)
{
	for (unsigned int i = 0; !watch->range.percpu && i < watch->nr_pieces; i++)
		ksym_save_value(raw_cpu_ptr(watch->pieces[i].slots));
}

static enum kfi_error take_all(struct ksym_watch *watch, bool enable)
{
	unsigned int cpu;

	save_shared_values(watch);
	for_each_online_cpu(cpu) {
		enum kfi_error err = take_on_cpu(watch, cpu, enable);

		if (err) {
			release_all(watch);
			return err;
		}
	}
	return KFI_OK;
}

/* Check that @watch could be armed now, by taking its registers and giving them back. */
enum kfi_error ksym_watch_try(struct ksym_watch *watch)
{
	enum kfi_error err;

	guard(cpus_read_lock)();

	err = take_all(watch, false);
	if (!err)
		release_all(watch);
	return err;
}

/* Arm @watch on every online CPU, or on none. */
enum kfi_error ksym_watch_arm(struct ksym_watch *watch)
{
	enum kfi_error err;

	guard(cpus_read_lock)();

	err = take_all(watch, true);
	if (err)
		return err;

	/* Again, for the writes of the CPUs that did not have their registers yet. */
	save_shared_values(watch);
	list_add_tail_rcu(&watch->node, &ksym_armed_watches);
	WRITE_ONCE(watch->armed, true);
	return KFI_OK;
}

void ksym_watch_disarm(struct ksym_watch *watch)
{
	guard(cpus_read_lock)();

	list_del_rcu(&watch->node);
	WRITE_ONCE(watch->armed, false);
	release_all(watch);
	/* Wait for those who walk the list, also on a CPU that had got no register. */
	kick_all_cpus_sync();
}

/* Enable or disable the events of @cpu, which keep their registers. Needs the hotplug lock. */
void ksym_watch_set_enabled(struct ksym_watch *watch, unsigned int cpu, bool on)
{
	for (unsigned int i = 0; i < watch->nr_pieces; i++) {
		struct ksym_slot *slot = per_cpu_ptr(watch->pieces[i].slots, cpu);

		if (on) {
			ksym_save_value(slot);
			slot->ip = 0;
			if (slot->write_event)
				perf_event_enable(slot->write_event);
			if (slot->event)
				perf_event_enable(slot->event);
		} else {
			if (slot->event)
				perf_event_disable(slot->event);
			if (slot->write_event)
				perf_event_disable(slot->write_event);
		}
	}
}

/**
 * ksym_calibrate - measure how this machine traps, with a temporary watch
 * @mode: the accesses that the watch counts
 * @measure: accesses the watched word, and returns whether it has got a result
 *
 * Return: false if there is no result, for example because no register is free.
 */
bool ksym_calibrate(enum ksym_mode mode, bool (*measure)(struct ksym_watch *watch, u32 *word))
{
	static u32 word;
	const struct ksym_range range = { (unsigned long)&word, sizeof(word) };
	struct ksym_request *request __free(kfree) = kzalloc(sizeof(*request), GFP_KERNEL);
	struct ksym_watch *watch;
	bool done = false;

	if (!request)
		return false;

	request->mode = mode;
	request->options.count = true;
	if (ksym_watch_new(request, &range, &watch))
		return false;

	if (!ksym_watch_arm(watch)) {
		done = measure(watch, &word);
		ksym_watch_disarm(watch);
	}
	ksym_watch_free(watch);
	return done;
}

/* End a watch that cannot cover the new CPU, since it would mislead. The CPU still comes up. */
static int cpu_online_callback(unsigned int cpu)
{
	struct ksym_watch *watch;

	list_for_each_entry(watch, &ksym_armed_watches, node) {
		/* A CPU that was held halfway down counted as online, and may be armed. */
		release_on_cpu(watch, cpu);
		if (!ksym_watch_end(watch) && take_on_cpu(watch, cpu, true))
			ksym_end_watch(watch, KSYM_END_REGISTER, NULL);
	}
	ksym_move_soon();
	return 0;
}

static int cpu_offline_callback(unsigned int cpu)
{
	struct ksym_watch *watch;

	list_for_each_entry(watch, &ksym_armed_watches, node)
		release_on_cpu(watch, cpu);
	return 0;
}

int __init ksym_registers_init(void)
{
	int ret = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "trace/ksym:online",
					    cpu_online_callback, cpu_offline_callback);

	return min(ret, 0);
}
