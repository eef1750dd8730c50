/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One watch. It is cut into pieces that fit a debug register, and each piece
 * has a slot on every CPU:
 *
 *	watch --+-- piece ---- slot of CPU 0 ---- perf event
 *		|	  `--- slot of CPU 1 ---- perf event
 *		`-- piece ---- ...
 */
#ifndef _KFI_KSYM_WATCH_H
#define _KFI_KSYM_WATCH_H

#include <linux/atomic.h>
#ifdef CONFIG_STEPPED_WATCHPOINTS
#include <linux/stepped_watchpoint.h>
#endif

#include "../../trace.h"
#include "counts.h"
#include "storm.h"
#include "target.h"

#define KSYM_RECORD_NAME_SIZE	sizeof_field(struct ksym_access_entry, name)

/* In a record, the name of memory that has no symbol */
#define KSYM_NO_NAME		"-"

/* What is said of a variable that is longer than its watch */
#define KSYM_LONGER_FORMAT	"only the first %lu of its %lu bytes"

struct ksym_group;

/* What a note in the log can say. The first ones are why a watch has stopped watching. */
enum ksym_note {
	KSYM_NOT_ENDED,
	KSYM_END_LIMIT,
	KSYM_END_STORM,
	KSYM_END_STALL,
	KSYM_END_EXCLUSIVE,
	KSYM_END_REGISTER,
	KSYM_END_MODULE,
	KSYM_NOTE_PAUSE,
	KSYM_NOTE_RESUME,
	KSYM_NOTE_BLIND,
	KSYM_NR_NOTES
};

/**
 * struct ksym_slot - a piece on one CPU; only that CPU's handler changes it
 * @watch: its watch
 * @piece: its piece
 * @address: of the copy that this CPU watches
 * @event: holds the debug register; NULL while the watch is not armed here
 * @write_event: x86: a second register, to tell writes from reads
 * @load: that of its watch on this CPU
 * @value: x86: the last value of a per-CPU variable. arm64: that before the step.
 * @ip: x86: where @write_event last fired. arm64: the instruction being stepped.
 * @mode: arm64: what that instruction does
 * @stepped: arm64: the callbacks around the step
 */
struct ksym_slot {
	struct ksym_watch		*watch;
	struct ksym_piece		*piece;
	unsigned long			address;
	struct perf_event		*event;
	struct perf_event		*write_event;
	struct ksym_load		*load;
	u64				value;
	unsigned long			ip;
#ifdef CONFIG_STEPPED_WATCHPOINTS
	enum ksym_mode			mode;
	struct stepped_watchpoint	stepped;
#endif
};

/**
 * struct ksym_piece - 1, 2, 4 or 8 aligned bytes of a watch
 * @range: the address and length of these bytes
 * @slots: one for each CPU
 * @value: x86: the last value that any CPU saw
 * @name: as records have it, padded with zeros
 */
struct ksym_piece {
	struct ksym_range		range;
	struct ksym_slot __percpu	*slots;
	u64				value;
	char				name[KSYM_RECORD_NAME_SIZE];
};

/**
 * struct ksym_watch - a line of ksym_trace_filter
 * @node: in ksym_armed_watches
 * @armed: the watch holds registers, and is in that list
 * @group: the watches that it is one of; NULL for a bait, which nobody records
 * @range: the memory; its start is what the watch is known by
 * @counts: the hits
 * @end: an enum ksym_note. Whoever sets it has ended the watch.
 * @left: the hits that "limit" still allows
 * @guard: against storms
 * @request: the line
 * @nr_pieces: how many @pieces there are
 * @pieces: in the order of their addresses
 */
struct ksym_watch {
	struct list_head		node;
	bool				armed;
	struct ksym_group		*group;
	struct ksym_range		range;
	struct ksym_counts __percpu	*counts;
	atomic_t			end;
	atomic64_t			left;
	struct ksym_guard		guard;
	struct ksym_request		request;
	unsigned int			nr_pieces;
	struct ksym_piece		pieces[] __counted_by(nr_pieces);
};

static inline enum ksym_note ksym_watch_end(const struct ksym_watch *watch)
{
	return atomic_read(&watch->end);
}

static inline bool ksym_watch_is_armed(const struct ksym_watch *watch)
{
	return watch->armed;
}

/* In the handler: should the event that has just fired be disabled? */
static __always_inline bool ksym_slot_is_off(const struct ksym_slot *slot)
{
	return ksym_watch_end(slot->watch) || READ_ONCE(slot->load->paused);
}

/* watch.c */
enum kfi_error ksym_watch_new(const struct ksym_request *request, const struct ksym_range *range,
			      struct ksym_watch **result);
void ksym_watch_free(struct ksym_watch *watch);
void ksym_watch_restart(struct ksym_watch *watch);
unsigned int ksym_watch_registers(const struct ksym_watch *watch);
const char *ksym_note_reason(enum ksym_note note);
const char *ksym_note_text(enum ksym_note note);

/* Changed with ksym_lock and the hotplug lock held. A handler may read it with neither. */
extern struct list_head ksym_armed_watches;

/* registers.c. These need ksym_lock. */
enum kfi_error ksym_watch_try(struct ksym_watch *watch);
enum kfi_error ksym_watch_arm(struct ksym_watch *watch);
void ksym_watch_disarm(struct ksym_watch *watch);
void ksym_watch_disable_on(struct ksym_watch *watch, unsigned int cpu);
void ksym_watch_enable_on(struct ksym_watch *watch, unsigned int cpu);
struct ksym_watch *ksym_bait_arm(u32 *bait, enum ksym_mode mode);
void ksym_bait_free(struct ksym_watch *watch);
int ksym_registers_init(void);

#endif /* _KFI_KSYM_WATCH_H */
