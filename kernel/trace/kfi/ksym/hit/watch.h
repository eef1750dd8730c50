/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The data of the watches. A watch is cut into pieces that fit a debug register,
 * and each piece has a slot on every CPU:
 *
 *	group ---- watch --+-- piece ---- slot of CPU 0 ---- perf event
 *			   |	     `--- slot of CPU 1 ---- perf event
 *			   `-- piece ---- ...
 *
 * The top level has a group, which serves perf and every instance that has none
 * of its own. An instance gets its own group with the first watch that is written
 * to its ksym_trace_filter, and keeps it. Groups share only the debug registers.
 */
#ifndef _KFI_KSYM_WATCH_H
#define _KFI_KSYM_WATCH_H

#include <linux/atomic.h>
#ifdef CONFIG_STEPPED_WATCHPOINTS
#include <linux/stepped_watchpoint.h>
#endif

#include "../../core/core.h"
#include "../target/target.h"
#include "counts.h"
#include "storm.h"

#define KSYM_RECORD_NAME_SIZE	sizeof_field(struct ksym_access_entry, name)

/* In a record, the name of memory that has no symbol */
#define KSYM_NO_NAME		"-"

/* The remark on a watch that is shorter than its variable */
#define KSYM_LONGER_FORMAT	"only the first %lu of its %lu bytes"

/* x86 cannot trap reads alone, and does not say whether an access was a read. */
#define KSYM_TELLS_READS	(!IS_ENABLED(CONFIG_X86))

struct ksym_group;

/* The reasons of a ksym_note record. With KSYM_END_*, the watch has ended for good. */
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
 * @watch: the watch that the piece belongs to
 * @piece: the piece
 * @address: the address of the copy of the piece that this CPU watches
 * @event: holds the debug register; NULL while the watch is not armed here
 * @write_event: x86: a second register, to tell writes from reads
 * @load: the storm guard's state for the watch on this CPU
 * @value: x86: the last value of a per-CPU variable. arm64: the value before the step.
 * @ip: x86: where @write_event last fired. arm64: the instruction being stepped.
 * @mode: arm64: the kind of access that the stepped instruction makes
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
 * @name: the name for records, padded with zeros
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
 * @armed: the watch holds debug registers, and is in ksym_armed_watches
 * @group: the group that it is in; NULL for a calibration watch, which nobody records
 * @range: the watched memory, whose start identifies the watch in its group
 * @counts: the counts of its hits
 * @end: why the watch has ended, as an enum ksym_note; it is set only once
 * @left: the hits that "limit" still allows
 * @guard: the storm guard's state
 * @request: the parsed line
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

/**
 * struct ksym_set - watches, oldest first
 * @nr: how many there are
 * @watch: the watches. Each takes at least one register, so they fit.
 */
struct ksym_set {
	unsigned int		nr;
	struct ksym_watch	*watch[KSYM_REGISTERS_MAX];
};

/**
 * struct ksym_group - the watches of one ksym_trace_filter
 * @node: in the list of all groups
 * @tr: the instance; NULL for the top level
 * @in_use: some consumer records the group, so its watches are armed
 * @set: the watches; unused entries are NULL. While @in_use, the entries may be
 *	read with preemption off instead of ksym_lock.
 */
struct ksym_group {
	struct list_head	node;
	struct trace_array	*tr;
	bool			in_use;
	struct ksym_set		set;
};

/* The group of the top level */
extern struct ksym_group ksym_watches;

/* Changed with ksym_lock and the hotplug lock held. A handler may read it with neither. */
extern struct list_head ksym_armed_watches;

/* On x86, "count" tells writes from reads with a second register for each piece. */
static inline bool ksym_needs_write_event(const struct ksym_request *request)
{
	return !KSYM_TELLS_READS && request->options.count && request->mode == KSYM_EITHER;
}

static inline enum ksym_note ksym_watch_end(const struct ksym_watch *watch)
{
	return atomic_read(&watch->end);
}

/* In the handler: should the event that has just fired be disabled? */
static __always_inline bool ksym_slot_is_off(const struct ksym_slot *slot)
{
	return ksym_watch_end(slot->watch) || READ_ONCE(slot->load->paused);
}

enum kfi_error ksym_watch_new(const struct ksym_request *request, const struct ksym_range *range,
			      struct ksym_watch **result);
void ksym_watch_free(struct ksym_watch *watch);
void ksym_watch_restart(struct ksym_watch *watch);
unsigned int ksym_watch_registers(const struct ksym_watch *watch);
const char *ksym_note_reason(enum ksym_note note);
const char *ksym_note_text(enum ksym_note note);

#endif /* _KFI_KSYM_WATCH_H */
