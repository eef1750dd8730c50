// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps each CPU's debug registers on the present object of each watch.
 *
 * A CPU can set only its own registers. The one that takes an object moves them at
 * once, and sends the others an IPI that carries no address: they read the latest
 * one. Leaving an object sends nothing. A register that is still there is harmless, since
 * its hit fails ksym_hit_is_current(), and ../arch/ has it moved then.
 */
#include <linux/hw_breakpoint.h>
#include <linux/rculist.h>
#include <linux/smp.h>

#include "hit.h"

/**
 * struct ksym_move_works - the interrupts that one CPU sends to itself or is sent
 * @move: from itself; moves the registers of all watches on this CPU
 * @tell: from itself; tells the other CPUs, which cannot be done from an NMI
 * @calls: from others; as @move. One may be queued while the other still runs.
 * @is_told: one of @calls is queued, and has not begun
 */
struct ksym_move_works {
	struct irq_work		move;
	struct irq_work		tell;
	call_single_data_t	calls[2];
	int			is_told;
};

static DEFINE_PER_CPU_SHARED_ALIGNED(struct ksym_move_works, ksym_move_works);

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
		ksym_move_soon();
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

/* Any context. Have this CPU move its registers when it next takes an interrupt. */
void ksym_move_soon(void)
{
	guard(preempt_notrace)();
	irq_work_queue(this_cpu_ptr(&ksym_move_works.move));
}

static void told(void *data)
{
	struct ksym_move_works *works = data;

	/* Pairs with tell(): either this finds the new object, or the CPU is told again. */
	xchg(&works->is_told, false);
	move_all(NULL);
}

/*
 * A CPU runs its synchronous calls first, in the order of their coming, and only then the
 * asynchronous ones and irq_work. So queue this as synchronous, though nobody waits for it.
 * Otherwise a later IPI could overtake it, and write the object unseen.
 */
static void tell(unsigned int cpu)
{
	struct ksym_move_works *works = &per_cpu(ksym_move_works, cpu);
	call_single_data_t *call = works->calls;

	if (xchg(&works->is_told, true))
		return;

	/* Pairs with csd_unlock(), after which the CPU no longer touches the call. */
	if (smp_load_acquire(&call->node.u_flags) & CSD_FLAG_LOCK)
		call++;
	call->node.u_flags = CSD_FLAG_LOCK | CSD_TYPE_SYNC;
	__smp_call_single_queue(cpu, &call->node.llist);
}

static void tell_others(struct irq_work *work)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (IS_ENABLED(CONFIG_SMP) && cpu != smp_processor_id())
			tell(cpu);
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
		struct ksym_move_works *works = &per_cpu(ksym_move_works, cpu);

		works->move = IRQ_WORK_INIT_HARD(move_all);
		works->tell = IRQ_WORK_INIT_HARD(tell_others);
		INIT_CSD(&works->calls[0], told, works);
		INIT_CSD(&works->calls[1], told, works);
	}
}
