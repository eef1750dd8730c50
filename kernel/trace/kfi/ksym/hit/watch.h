/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The data of the watches. A watch is cut into pieces that fit a debug register,
 * and each piece has a slot on every CPU:
 *
 *	group ---- watch --+-- piece ---- slot of CPU 0 ---- perf event
 *			   |	     `--- slot of CPU 1 ---- perf event
 *			   `-- piece ---- ...
 *
 * A watch through a pointer has one more piece, the last, on the pointer itself.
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
#include "object.h"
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
	KSYM_END_PROBE,
	KSYM_END_MODULE,
	KSYM_NOTE_PAUSE,
	KSYM_NOTE_RESUME,
	KSYM_NOTE_BLIND,
	KSYM_NR_NOTES
};

/**
 * struct ksym_value - what the hits have seen of some watched bytes
 * @last: the value that the last hit left
 * @hits: counts the hits in its upper half. On arm64, the lower half counts the
 *	instructions that have trapped and have not been stepped yet.
 * @polled_hits: @hits at the last poll
 * @is_doubtful: CPUs have raced to set @last, which may be stale
 */
struct ksym_value {
	u64		last;
	atomic64_t	hits;
	s64		polled_hits;
	bool		is_doubtful;
};

/**
 * struct ksym_slot - a piece on one CPU
 * @watch: the watch that the piece belongs to
 * @piece: the piece
 * @cpu: the CPU
 * @address: the address that this CPU's register is on
 * @event: holds the debug register; NULL while the watch is not armed here
 * @write_event: x86: a second register, to tell writes from reads
 * @load: the storm guard's state for the watch on this CPU
 * @value: that of the piece, or @own_value
 * @own_value: for this CPU's copy of a per-CPU variable
 * @ip: x86: where @write_event last fired. arm64: the instruction being stepped.
 * @step: arm64: what was known before the step
 * @step.address: @address
 * @step.hits: &ksym_value.hits, with this hit
 * @step.found: the value in memory
 * @step.expected: the value that the last hit left, if that is certain; else @step.found
 * @step.mode: the kind of access that the instruction makes
 * @stepped: arm64: the callbacks around the step
 */
struct ksym_slot {
	struct ksym_watch		*watch;
	struct ksym_piece		*piece;
	unsigned int			cpu;
	unsigned long			address;
	struct perf_event		*event;
	struct perf_event		*write_event;
	struct ksym_load		*load;
	struct ksym_value		*value;
	struct ksym_value		own_value;
	unsigned long			ip;
#ifdef CONFIG_STEPPED_WATCHPOINTS
	struct {
		unsigned long		address;
		s64			hits;
		u64			found;
		u64			expected;
		enum ksym_mode		mode;
	} step;
	struct stepped_watchpoint	stepped;
#endif
};

/**
 * struct ksym_piece - 1, 2, 4 or 8 aligned bytes of a watch
 * @range: the address and length of these bytes. In an object, where the register
 *	is parked while there is none.
 * @offset: their distance from the first watched byte
 * @mode: the accesses to trap
 * @moves: the bytes are in an object
 * @is_pointer: the bytes are the pointer that the watch follows
 * @has_write_event: it takes a second register; see ksym_needs_write_event()
 * @bits: the width of its values
 * @slots: one for each CPU
 * @value: its value, unless each CPU has a copy
 * @name: the name for records, padded with zeros
 */
struct ksym_piece {
	struct ksym_range		range;
	unsigned long			offset;
	enum ksym_mode			mode;
	bool				moves;
	bool				is_pointer;
	bool				has_write_event;
	u8				bits;
	struct ksym_slot __percpu	*slots;
	struct ksym_value		value;
	char				name[KSYM_RECORD_NAME_SIZE];
};

/**
 * struct ksym_watch - a line of ksym_trace_filter
 * @node: in ksym_armed_watches
 * @armed: the watch holds debug registers, and is in ksym_armed_watches
 * @group: the group that it is in; NULL for a calibration watch, which nobody records
 * @range: the watched memory, the first pointer or the function. Its start and the
 *	request's path identify the watch in its group.
 * @len: the number of watched bytes
 * @has_condition: it has a mask, a test or "changed"
 * @counts: the counts of its hits
 * @unseen: how often its value has changed with no hit
 * @end: why the watch has ended, as an enum ksym_note; it is set only once
 * @left: the hits that "limit" still allows
 * @guard: the storm guard's state
 * @object: the object that it is on, if it moves
 * @request: the parsed line
 * @nr_pieces: how many @pieces there are
 * @pieces: in the order of their addresses
 */
struct ksym_watch {
	struct list_head		node;
	bool				armed;
	struct ksym_group		*group;
	struct ksym_range		range;
	unsigned long			len;
	bool				has_condition;
	struct ksym_counts __percpu	*counts;
	atomic64_t			unseen;
	atomic_t			end;
	atomic64_t			left;
	struct ksym_guard		guard;
	struct ksym_object		object;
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

/* Changed with ksym_lock and the hotplug lock held. With interrupts off it needs neither. */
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

/* Are the registers to be on the object of @view, which ksym_object_get() has found? */
static __always_inline bool ksym_watches_object(const struct ksym_watch *watch,
						const struct ksym_view *view)
{
	return ksym_phase_of(view) == KSYM_LIVE || watch->request.options.freed;
}

/* The address of the bytes of @slot. If they are in an object, that is the one of @view. */
static __always_inline unsigned long ksym_address_in(const struct ksym_slot *slot,
						     const struct ksym_view *view)
{
	return slot->piece->moves ? view->place.address + slot->piece->offset : slot->address;
}

/* The value that records show, given the watched bytes. A bit-field is shifted down. */
static __always_inline u64 ksym_field_of(const struct ksym_watch *watch, u64 bytes)
{
	const u64 mask = watch->request.path.mask;

	return unlikely(mask) ? (bytes & mask) >> __ffs64(mask) : bytes;
}

enum kfi_error ksym_watch_new(const struct ksym_request *request, const struct ksym_range *range,
			      struct ksym_watch **result);
void ksym_watch_free(struct ksym_watch *watch);
void ksym_watch_restart(struct ksym_watch *watch);
unsigned int ksym_watch_registers(const struct ksym_watch *watch);
const char *ksym_note_reason(enum ksym_note note);
const char *ksym_note_text(enum ksym_note note);

#endif /* _KFI_KSYM_WATCH_H */
