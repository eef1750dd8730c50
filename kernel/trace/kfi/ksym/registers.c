// SPDX-License-Identifier: GPL-2.0
/*
 * Debug registers for the watches, on every CPU that is online.
 *
 * perf hands the registers out, so that its users and ptrace keep theirs. It
 * drops a CPU's events when that goes offline, hence the hotplug state.
 */
#include <linux/cpu.h>
#include <linux/hw_breakpoint.h>

#include "arch/arch.h"
#include "hit.h"

/* Changed with ksym_lock and the hotplug lock held, so either is enough to read it. */
static LIST_HEAD(armed_watches);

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

	for (unsigned int i = 0; !err && i < watch->nr_pieces; i++) {
		struct ksym_slot *slot = per_cpu_ptr(watch->pieces[i].slots, cpu);

		/* Not a copy that another CPU watches already: this read would be a hit. */
		if (watch->range.percpu)
			slot->value = ksym_read(slot);
		slot->ip = 0;
		slot->load = (struct ksym_load){ };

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
		watch->pieces[i].value = ksym_read(raw_cpu_ptr(watch->pieces[i].slots));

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
	if (!err)
		list_add_tail(&watch->armed, &armed_watches);
	return err;
}

void ksym_watch_disarm(struct ksym_watch *watch)
{
	guard(cpus_read_lock)();

	release_all(watch);
	list_del_init(&watch->armed);
}

/* A watch that is blind on one CPU would mislead, but that is no reason to keep the CPU down. */
static int cpu_came(unsigned int cpu)
{
	struct ksym_watch *watch;

	list_for_each_entry(watch, &armed_watches, armed) {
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

	list_for_each_entry(watch, &armed_watches, armed)
		release_on_cpu(watch, cpu);
	return 0;
}

int __init ksym_registers_init(void)
{
	int ret = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "trace/ksym:online", cpu_came,
					    cpu_going);

	return min(ret, 0);
}
