/* SPDX-License-Identifier: GPL-2.0 */
/* The state of a watch that moves from object to object, which object.c explains */
#ifndef _KFI_KSYM_OBJECT_H
#define _KFI_KSYM_OBJECT_H

#include <linux/atomic.h>
#include <linux/kprobes.h>

#include "../config/request.h"

#define KSYM_PHASE_BITS		3
#define KSYM_CAUSE_DEPTH	24

/* From KSYM_FREED on, the object's life is over. */
enum ksym_phase {
	KSYM_IDLE,		/* there is no object */
	KSYM_CHANGING,		/* some CPU is taking one */
	KSYM_LIVE,
	KSYM_FREED,
	KSYM_PAGE_FREED,	/* its page is back with the page allocator */
	KSYM_GIVEN_BACK,	/* it was given to the function of "until" */
};

/* The "state" of a ksym_object record */
enum ksym_fate {
	KSYM_FATE_TAKEN,
	KSYM_FATE_FREED,
	KSYM_FATE_UNTIL,
	KSYM_FATE_REUSED,
	KSYM_FATE_LEFT,
	KSYM_FATE_COUNTS,
	KSYM_NR_FATES
};

/* The kinds of object that are not watched */
enum ksym_unwatched {
	KSYM_BUSY,
	KSYM_SKIPPED,
	KSYM_REFUSED,
	KSYM_MISSED,
	KSYM_NR_UNWATCHED
};

/**
 * struct ksym_place - where an object is
 * @root: the first pointer: the argument, the result, or the value of the variable
 * @address: the watched bytes
 * @pfn: the page that they begin in
 * @origin: the function's caller, the writer of the variable, or 0
 */
struct ksym_place {
	unsigned long	root;
	unsigned long	address;
	unsigned long	pfn;
	unsigned long	origin;
};

/**
 * struct ksym_view - a consistent copy of what a watch is on; all zero for a fixed address
 * @state: as in struct ksym_object
 * @place: likewise
 */
struct ksym_view {
	s64			state;
	struct ksym_place	place;
};

/**
 * struct ksym_cause - the code that begins or ends the watch on an object
 * @ip: its address
 * @fails_test: it is a call whose arguments fail "when argN"
 * @nr_frames: the depth of its stack, or 0 if that has not been unwound
 * @frames: the stack
 */
struct ksym_cause {
	unsigned long	ip;
	bool		fails_test;
	unsigned int	nr_frames;
	unsigned long	frames[KSYM_CAUSE_DEPTH];
};

/**
 * struct ksym_link - an object between the variable and the watched one
 * @pointer: its address at the last look
 * @is_freed: it has been freed since, so what it holds leads nowhere
 */
struct ksym_link {
	unsigned long	pointer;
	bool		is_freed;
};

/**
 * struct ksym_object - the part of a watch that follows objects
 * @state: the number of objects taken so far, and in the low bits an enum ksym_phase
 * @place: the present object. It changes only in KSYM_CHANGING.
 * @resolved: where the pointers led at the last look, even if that was refused
 * @links: the objects on the way there. Any CPU may write them, and the next look corrects them.
 * @passed: the objects that have passed "when", for "nth"
 * @unwatched: the counts of the objects that were not watched
 * @is_attached: the hooks are in place, so objects may be taken and their hits logged
 * @node: in the list of the watches that hear of frees
 * @probe: on the function. For an argument, only its kprobe is used.
 * @until: on the function of "until"
 */
struct ksym_object {
	atomic64_t		state;
	struct ksym_place	place;
	unsigned long		resolved;
	struct ksym_link	links[KSYM_POINTERS_MAX - 1];
	atomic64_t		passed;
	atomic64_t		unwatched[KSYM_NR_UNWATCHED];
	bool			is_attached;
	struct list_head	node;
	struct kretprobe	probe;
	struct kprobe		until;
};

static __always_inline enum ksym_phase ksym_phase_of(const struct ksym_view *view)
{
	return view->state & (BIT(KSYM_PHASE_BITS) - 1);
}

/* The number of the object, which is also how many have been watched */
static __always_inline u64 ksym_number_of(const struct ksym_view *view)
{
	return view->state >> KSYM_PHASE_BITS;
}

/* Any context. Returns false if there is no object; then only the state is valid. */
static __always_inline bool ksym_object_get(const struct ksym_object *object,
					    struct ksym_view *view)
{
	do {
		/* Pairs with the release in set_state() of object.c. */
		view->state = atomic64_read_acquire(&object->state);
		if (ksym_phase_of(view) < KSYM_LIVE)
			return false;
		/* A copy that is torn is not used. */
		view->place = data_race(object->place);
		/* Read the place before the state again, so that a change in between is seen. */
		smp_rmb();
	} while (unlikely(view->state != atomic64_read(&object->state)));
	return true;
}

/* The objects that may have come unnoticed, above all in calls that the probes have missed */
static inline u64 ksym_object_missed(const struct ksym_object *object)
{
	return READ_ONCE(object->probe.nmissed) + READ_ONCE(object->probe.kp.nmissed) +
	       READ_ONCE(object->until.nmissed) + atomic64_read(&object->unwatched[KSYM_MISSED]);
}

#endif /* _KFI_KSYM_OBJECT_H */
