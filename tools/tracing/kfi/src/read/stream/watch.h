/* SPDX-License-Identifier: GPL-2.0 */
/* The records of ksym_tracer, read alike from every format and from every release */
#ifndef KFI_STREAM_WATCH_H
#define KFI_STREAM_WATCH_H

#include "read/stream/names.h"

enum watch_kind {
	WATCH_NOTE,
	WATCH_HIT,
	WATCH_OBJECT,
	WATCH_UNSEEN,
};

/**
 * struct watch_value - the value before or after an access
 * @word: its bits, extended with zeros
 * @symbol: for a pointer, the symbol that it points to; or NULL
 */
struct watch_value {
	uint64_t	word;
	const char	*symbol;
};

/**
 * struct object_counts - what has become of the objects that came to a watch
 * @watched: the watch moved to them
 * @busy: the watch was on another object
 * @skipped: they failed "when" or "nth"
 * @refused: they were misaligned or forbidden, or a pointer on the way was NULL
 * @missed: the probes missed the call
 */
struct object_counts {
	uint64_t	watched;
	uint64_t	busy;
	uint64_t	skipped;
	uint64_t	refused;
	uint64_t	missed;
};

/**
 * struct watch_record - a record about a watch. Its strings live as long as the trace.
 * @kind: which record it is
 * @origin: where and when it was written. For WATCH_UNSEEN that is not where the change was made.
 * @name: the kernel's name of the watch, or its address if it has none
 * @expression: what the user called the watch, or else @name
 * @label: the label of the watch, or NULL
 * @mode: of a hit: "R", "W", or "RW" if it may have been either
 * @state: of an object: "taken", "freed", "until", "reused", "left" or "counts"
 * @func: the function that made the access, or that took or freed the object; or NULL
 * @taken_in: of a hit: the @func of the record that took its object, or NULL
 * @old: the value before
 * @new: the value after
 * @object: the serial number of the object, or 0 for a fixed address
 * @counts: of an object: the totals of the watch so far
 * @length: the number of bytes that are watched, or 0 if that is not known
 * @bits: the width of the value, or 0 if that is not known
 * @copy: of an unseen change: the CPU whose copy of a per-CPU variable changed, or -1
 * @is_signed: the value is signed, by its type or by the test of the watch
 * @is_percpu: each CPU watches only its own copy
 * @is_freed: the object had been freed
 */
struct watch_record {
	enum watch_kind		kind;
	struct origin		origin;
	const char		*name;
	const char		*expression;
	const struct label	*label;
	const char		*mode;
	const char		*state;
	const char		*func;
	const char		*taken_in;
	struct watch_value	old;
	struct watch_value	new;
	uint64_t		object;
	struct object_counts	counts;
	unsigned int		length;
	unsigned int		bits;
	int			copy;
	bool			is_signed;
	bool			is_percpu;
	bool			is_freed;
};

bool watch_record_of(struct names *names, const struct event *event, struct watch_record *record);
struct value_text show_watched(const struct watch_record *record, const struct watch_value *value);
bool is_negative(const struct watch_record *record, const struct watch_value *value);
void object_counts_update(struct object_counts *totals, const struct object_counts *counts);

#endif
