// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps each CPU's debug registers on the present object of each watch.
 *
 * A CPU can set only its own registers. The one that takes an object moves them at
 * once, and sends the others an irq_work that carries no address: they read the latest
 * one. Leaving an object sends nothing. A register that is still there is harmless, since
 * ksym_hit_is_current() drops its hit, and has it moved then.
 */
#include <linux/hw_breakpoint.h>
#include <linux/rculist.h>

#include "hit.h"

/**
 * struct ksym_move_works - the interrupts that one CPU sends to itself or is sent
 * @move: moves the registers of all watches on this CPU
 * @tell: sends @move to every CPU, which cannot be done from an NMI
 */
struct ksym_move_works {
	struct irq_work	move;
	struct irq_work	tell;
};

static DEFINE_PER_CPU(struct ksym_move_works, ksym_move_works);

/* This CPU is moving registers. An NMI or a debug exception must not do so meanwhile. */
static DEFINE_PER_CPU(bool, ksym_moving);

static void move_slot(struct ksym_slot *slot, unsigned long address)
{
	/* The second register of a pair is the last to be set, and the first to be cleared. */
	struct perf_event *event = smp_load_acquire(&slot->event);

	if (!event || slot->address == address || move_local_hw_breakpoint(event, address))
		return;
	if (slot->write_event)
		move_local_hw_breakpoint(slot->write_event, address);
	slot->address = address;
}

/* With interrupts off: put this CPU's registers on the object of @watch, or park them. */
void ksym_move_here(struct ksym_watch *watch)
{
	struct ksym_view view;
	bool has_object;

	if (this_cpu_xchg(ksym_moving, true)) {
		ksym_move_soon(smp_processor_id());
		return;
	}

	has_object = ksym_object_get(&watch->object, &view) && ksym_watches_object(watch, &view);
	for (unsigned int i = 0; i < watch->nr_pieces; i++) {
		const struct ksym_piece *piece = &watch->pieces[i];

		if (piece->moves)
			move_slot(this_cpu_ptr(piece->slots),
				  has_object ? view.place.address + piece->offset :
					       piece->range.start);
	}
	this_cpu_write(ksym_moving, false);
}

static void move_all(struct irq_work *work)
{
	struct ksym_watch *watch;

	list_for_each_entry_lockless(watch, &ksym_armed_watches, node) {
		if (ksym_request_moves(&watch->request))
			ksym_move_here(watch);
	}
}

/* Have @cpu, which is online, move its registers. In an NMI it must be this CPU. */
void ksym_move_soon(unsigned int cpu)
{
	struct irq_work *work = &per_cpu(ksym_move_works, cpu).move;

	guard(preempt_notrace)();
	if (cpu == smp_processor_id())
		irq_work_queue(work);
	else
		irq_work_queue_on(work, cpu);
}

static void tell_others(struct irq_work *work)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (cpu != smp_processor_id())
			ksym_move_soon(cpu);
	}
}

/* With interrupts off: @watch has a new object. */
void ksym_move_everywhere(struct ksym_watch *watch)
{
	ksym_move_here(watch);
	if (in_nmi())
		irq_work_queue(this_cpu_ptr(&ksym_move_works.tell));
	else
		tell_others(NULL);
}

void __init ksym_move_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		per_cpu(ksym_move_works, cpu).move = IRQ_WORK_INIT_HARD(move_all);
		per_cpu(ksym_move_works, cpu).tell = IRQ_WORK_INIT_HARD(tell_others);
	}
}
