/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the storm guard, which storm.c explains */
#ifndef _KFI_KSYM_STORM_H
#define _KFI_KSYM_STORM_H

#include <linux/atomic.h>
#include <linux/timekeeping.h>

struct ksym_hit;
struct ksym_watch;

/**
 * struct ksym_load - the load that one watch puts on one CPU; starts as all zero
 * @last_hit: the time of the last hit that was charged
 * @excess: by how much the hits have exceeded their share of the time
 * @hits: counts the hits, so that every HITS_PER_CHECK-th can check for a stall
 * @checks: the checks that have found the CPU's ping unanswered
 * @ping_sent: when that ping was sent, which identifies it
 * @first_check: the time of the first of those checks
 * @paused: the watch's registers on this CPU are off, or about to be
 */
struct ksym_load {
	u64		last_hit;
	s64		excess;
	unsigned int	hits;
	unsigned int	checks;
	u64		ping_sent;
	u64		first_check;
	bool		paused;
};

/**
 * struct ksym_guard - the storm guard's part of a watch
 * @loads: one for each CPU
 * @second_began: the start of the current second, for the "rate" option
 * @second_hits: the hits in that second
 * @blind: the length of all pauses, in ns. The monotonic time is subtracted when
 *	a pause begins and added when it ends, so this is negative during one.
 * @resume_at: the monotonic time at which the present pause is to end
 */
struct ksym_guard {
	struct ksym_load __percpu	*loads;
	u64				second_began;
	atomic_t			second_hits;
	atomic64_t			blind;
	u64				resume_at;
};

/* Is the watch paused on any CPU? */
static inline bool ksym_guard_is_paused(const struct ksym_guard *guard)
{
	return atomic64_read(&guard->blind) < 0;
}

/* For how long the watch has been paused on some CPU, the present pause included */
static inline u64 ksym_guard_blind_ns(const struct ksym_guard *guard)
{
	s64 blind = atomic64_read(&guard->blind);

	return blind < 0 ? blind + ktime_get_mono_fast_ns() : blind;
}

/* Any context */
bool ksym_guard_admits(const struct ksym_hit *hit);
bool ksym_load_add(struct ksym_load *load, u64 now, u64 cost);

/* The watches must not be armed. */
void ksym_guard_reset(struct ksym_guard *guard);
void ksym_guard_exchange(struct ksym_guard *a, struct ksym_guard *b);

/* These need ksym_lock. */
bool ksym_guard_calibrate(struct ksym_watch *watch, u32 *word);
u64 ksym_guard_resume(struct ksym_watch *watch,
		      void (*set_enabled)(struct ksym_watch *watch, unsigned int cpu, bool on));
void ksym_guard_disarmed(struct ksym_watch *watch);

void ksym_guard_init(void);

#endif /* _KFI_KSYM_STORM_H */
