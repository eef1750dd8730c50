// SPDX-License-Identifier: GPL-2.0
/*
 * What has had each CPU lately: its last tasks, and its last long interrupts. That
 * names the holder of a CPU when a wait ends, so nothing has to be logged before
 * the wait is known to be long. It also tells how much of a sleep the waker has run for.
 *
 * Only a CPU itself writes its history. Another CPU reads it for a task that has
 * migrated, with no lock. A turn holds no pointer, so at worst one name is torn.
 */
#include "internal.h"

/* The lengths of the rings are powers of two. */
#define TASK_TURNS	16
#define IRQ_TURNS	16
#define GAPS		4
#define ALL_TURNS	(TASK_TURNS + IRQ_TURNS + KFI_NR_LEVELS)

#define STILL_OPEN	U64_MAX

/**
 * struct kfi_turn - a time in which a task or an interrupt had the CPU
 * @start: its beginning
 * @end: its end, or STILL_OPEN; 0 if the turn is not in use
 * @nested: the time of the hard interrupts inside a softirq
 * @actor: who had the CPU
 */
struct kfi_turn {
	u64			start;
	u64			end;
	u64			nested;
	struct kfi_actor	actor;
};

/**
 * struct kfi_gap - a long time between two hard interrupts
 * @start: the end of the first
 * @end: the start of the second
 */
struct kfi_gap {
	u64	start;
	u64	end;
};

/**
 * struct kfi_prelude - the absence of a task that its turn has ended
 * @left: when the task left a CPU
 * @runnable_at: when it began to wait for one
 */
struct kfi_prelude {
	u64	left;
	u64	runnable_at;
};

/**
 * struct kfi_history - the history of one CPU
 * @turns: a ring of tasks, a ring of interrupts, and the open interrupt of each level
 * @preludes: one for each turn in the ring of tasks
 * @switches: the number of tasks so far
 * @interrupts: the number of interrupts that have entered their ring
 * @longest: for each level, the time of the longest handler in the open interrupt
 * @longest_func: that handler
 * @hardirq_end: when the last hard interrupt ended
 * @gaps: a ring of the last gaps
 * @nr_gaps: the number of gaps so far
 */
struct kfi_history {
	struct kfi_turn		turns[ALL_TURNS];
	struct kfi_prelude	preludes[TASK_TURNS];
	unsigned int		switches;
	unsigned int		interrupts;
	u64			longest[KFI_NR_LEVELS];
	unsigned long		longest_func[KFI_NR_LEVELS];
	u64			hardirq_end;
	struct kfi_gap		gaps[GAPS];
	unsigned int		nr_gaps;
};

static DEFINE_PER_CPU(struct kfi_history, histories);

static struct kfi_turn *current_turn(struct kfi_history *history)
{
	return &history->turns[history->switches % TASK_TURNS];
}

static struct kfi_turn *open_turn(struct kfi_history *history, enum kfi_level level)
{
	return &history->turns[TASK_TURNS + IRQ_TURNS + level];
}

static struct kfi_turn *new_irq_turn(struct kfi_history *history)
{
	return &history->turns[TASK_TURNS + history->interrupts++ % IRQ_TURNS];
}

void kfi_history_switch(const struct task_struct *next, u64 now)
{
	struct kfi_history *history = raw_cpu_ptr(&histories);
	struct kfi_turn *turn = current_turn(history);

	/* The first task had the CPU before the hooks went in. */
	if (unlikely(!turn->end))
		kfi_actor_set(&turn->actor, KFI_AGENT_TASK, current, 0);
	/* The task may have changed its name in its turn, as in an exec. */
	memcpy(turn->actor.comm, current->comm, sizeof(turn->actor.comm));
	turn->end = now;

	history->switches++;
	turn = current_turn(history);
	turn->start = now;
	turn->end = STILL_OPEN;
	kfi_actor_set(&turn->actor, KFI_AGENT_TASK, next, 0);
}

/* The task of the new turn is back from the last absence in @ledger. */
void kfi_history_note_absence(const struct kfi_ledger *ledger)
{
	struct kfi_history *history = raw_cpu_ptr(&histories);

	history->preludes[history->switches % TASK_TURNS] = (struct kfi_prelude){
		.left = ledger->was_left, .runnable_at = ledger->runnable_at,
	};
}

/*
 * Follow the current task back from turn to turn, as far as @since. The trail ends
 * sooner if the task ran on another CPU, or its turn has left the ring.
 */
struct kfi_lately kfi_history_sum_absences(u64 since, u64 now)
{
	const struct kfi_history *history = raw_cpu_ptr(&histories);
	struct kfi_lately lately = { };
	u64 reached = STILL_OPEN;

	for (unsigned int age = 0; age < TASK_TURNS && reached > since; age++) {
		const unsigned int index = (history->switches - age) % TASK_TURNS;
		const struct kfi_prelude *prelude = &history->preludes[index];
		const struct kfi_turn *turn = &history->turns[index];

		if (turn->end != reached || turn->actor.pid != current->pid)
			continue;
		lately.queued += kfi_overlap(prelude->runnable_at, turn->start, since, now);
		lately.napped += kfi_overlap(prelude->left, prelude->runnable_at, since, now);
		reached = prelude->left;
	}
	lately.seen = now - clamp(reached, since, now);
	return lately;
}

/* An interrupt begins. @func is a softirq's action. */
void kfi_history_enter(enum kfi_level level, unsigned long func, u64 now)
{
	struct kfi_history *history = raw_cpu_ptr(&histories);
	struct kfi_turn *turn = open_turn(history, level);

	turn->start = now;
	turn->end = STILL_OPEN;
	turn->nested = 0;
	kfi_actor_set(&turn->actor, level == KFI_IN_SOFTIRQ ? KFI_AGENT_SOFTIRQ : KFI_AGENT_HARDIRQ,
		      current, func);
	history->longest[level] = 0;

	if (level == KFI_IN_HARDIRQ && now - history->hardirq_end >= KFI_NOTABLE)
		history->gaps[history->nr_gaps++ % GAPS] = (struct kfi_gap){
			.start = history->hardirq_end, .end = now,
		};
}

/* An interrupt goes by the name of a handler that has taken half of its time. */
static void name_by_handler(struct kfi_history *history, enum kfi_level level,
			    struct kfi_turn *turn, u64 now)
{
	if (history->longest[level] > (now - turn->start) / 2)
		turn->actor.func = history->longest_func[level];
}

/* A handler in the open interrupt has returned. */
void kfi_history_handled(enum kfi_level level, unsigned long func, u64 began, u64 now)
{
	struct kfi_history *history = raw_cpu_ptr(&histories);

	if (history->longest[level] && history->longest_func[level] == func) {
		history->longest[level] += now - began;
	} else if (now - began > history->longest[level]) {
		history->longest[level] = now - began;
		history->longest_func[level] = func;
	}
}

/* An interrupt ends. Returns its time, less that of the interrupts inside it. */
u64 kfi_history_exit(enum kfi_level level, u64 now)
{
	struct kfi_history *history = raw_cpu_ptr(&histories);
	struct kfi_turn *turn = open_turn(history, level);
	u64 time;

	/* The interrupt may have begun before the hooks went in. */
	if (!turn->end)
		return 0;

	time = now - min(now, turn->start + turn->nested);
	turn->end = now;
	if (time >= KFI_NOTABLE) {
		name_by_handler(history, level, turn, now);
		*new_irq_turn(history) = *turn;
	}
	turn->end = 0;

	if (level == KFI_IN_HARDIRQ) {
		history->hardirq_end = now;
		open_turn(history, KFI_IN_SOFTIRQ)->nested += time;
	}
	return time;
}

/*
 * The open hard interrupt has interrupted @regs, and has been pending since @due. So the
 * current task had interrupts off in each gap since then. There can be several, if other
 * interrupts were pending too and were taken first.
 */
void kfi_history_note_irqs_off(struct pt_regs *regs, u64 due)
{
	struct kfi_history *history = raw_cpu_ptr(&histories);
	const u64 since = max(due, current_turn(history)->start);
	unsigned long func = 0;

	if (!open_turn(history, KFI_IN_HARDIRQ)->end || open_turn(history, KFI_IN_SOFTIRQ)->end)
		return;

	for (struct kfi_gap *gap = history->gaps; gap < history->gaps + GAPS; gap++) {
		const u64 start = max(since, gap->start);
		struct kfi_turn *turn;

		if (start + KFI_NOTABLE > gap->end)
			continue;

		func = func ?: kfi_find_irqs_off_function(regs);
		turn = new_irq_turn(history);
		*turn = (struct kfi_turn){ .start = start, .end = gap->end };
		kfi_actor_set(&turn->actor, KFI_AGENT_IRQS_OFF, current, func);
		/* Other late timers must not count this time again. */
		gap->end = start;
	}
}

static u64 irq_time(const struct kfi_turn *turn, u64 from, u64 to)
{
	const u64 length = turn->end - turn->start;
	const u64 own = length - min(length, turn->nested);

	return min(kfi_overlap(turn->start, turn->end, from, to), own);
}

/* A set of turns has a bit for the index of each. */
static_assert(ALL_TURNS <= BITS_PER_LONG_LONG);

/* Remove the lowest index from a @set that is not empty, and return it. */
static unsigned int take_turn(u64 *set)
{
	const unsigned int index = __ffs64(*set);

	*set &= *set - 1;
	return index;
}

/* Returns the set of the turns that have ended after @from. Nearly always that is one or two. */
static u64 turns_since(const struct kfi_history *history, u64 from, bool with_irqs_off)
{
	u64 set = 0;

	for (unsigned int i = 0; i < ALL_TURNS; i++) {
		const struct kfi_turn *turn = &history->turns[i];

		if (unlikely(turn->end > from) &&
		    (with_irqs_off || turn->actor.agent != KFI_AGENT_IRQS_OFF))
			set |= BIT_ULL(i);
	}
	return set;
}

/* Returns for how much of the time between @from and @to the turn at @index had the CPU. */
static u64 time_of_turn(const struct kfi_history *history, unsigned int index, u64 from, u64 to,
			u64 turns)
{
	const struct kfi_turn *turn = &history->turns[index];
	u64 time;

	if (index >= TASK_TURNS)
		return irq_time(turn, from, to);

	from = max(from, turn->start);
	to = min(to, turn->end);
	time = to - min(from, to);
	for (u64 irqs = turns & ~GENMASK_ULL(TASK_TURNS - 1, 0); irqs;)
		time -= min(time, irq_time(&history->turns[take_turn(&irqs)], from, to));
	return time;
}

static bool is_same_actor(const struct kfi_actor *a, const struct kfi_actor *b)
{
	return a->agent == b->agent && a->func == b->func &&
	       (a->pid == b->pid || a->agent == KFI_AGENT_SOFTIRQ || a->agent == KFI_AGENT_HARDIRQ);
}

/*
 * Fill in the holder of @delay: whoever had @cpu for longest between its start and @until.
 * Without @with_irqs_off, the time in which a task had interrupts off is just that task's.
 */
void kfi_history_find_holder(int cpu, u64 until, bool with_irqs_off, struct kfi_delay *delay)
{
	struct kfi_history *history = per_cpu_ptr(&histories, cpu);
	unsigned int best = ALL_TURNS;
	u64 turns;

	delay->held = 0;
	delay->holder = (struct kfi_actor){ .cpu = cpu };

	/* A CPU may not have switched at all since the hooks went in. */
	if (!current_turn(history)->end && cpu == raw_smp_processor_id()) {
		kfi_actor_set(&current_turn(history)->actor, KFI_AGENT_TASK, current, 0);
		current_turn(history)->end = STILL_OPEN;
	}

	turns = turns_since(history, delay->since, with_irqs_off);
	for (u64 left = turns; left;) {
		const unsigned int i = take_turn(&left);
		const struct kfi_actor *actor = &history->turns[i].actor;
		u64 time = time_of_turn(history, i, delay->since, until, turns);

		for (u64 others = left; others;) {
			const unsigned int j = take_turn(&others);

			if (time && is_same_actor(actor, &history->turns[j].actor)) {
				time += time_of_turn(history, j, delay->since, until, turns);
				left &= ~BIT_ULL(j);
			}
		}
		if (time > delay->held) {
			delay->held = time;
			best = i;
		}
	}

	if (best < ALL_TURNS) {
		struct kfi_turn turn = history->turns[best];

		if (best >= TASK_TURNS + IRQ_TURNS)
			name_by_handler(history, best - TASK_TURNS - IRQ_TURNS, &turn, until);
		delay->holder = turn.actor;
	}
}

/* The hooks must be out. */
void kfi_history_reset(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(&histories, cpu), 0, sizeof(struct kfi_history));
}
