/* SPDX-License-Identifier: GPL-2.0 */
/* Writing records, to every instance that records the watch. hit.c has the rules. */
#ifndef _KFI_KSYM_LOG_H
#define _KFI_KSYM_LOG_H

#include "../core/writing.h"
#include "hit.h"

extern const char ksym_mode_names[KSYM_EITHER + 1][sizeof_field(struct ksym_access_entry, mode)];

/* All but the header. The entry and the event have the same fields. */
static __always_inline void ksym_fill_record(struct ksym_access_entry *entry,
					     const struct ksym_hit *hit)
{
	const struct ksym_slot *slot = hit->slot;

	entry->addr = slot->address;
	entry->ip = hit->ip;
	entry->old = hit->old;
	entry->new = hit->new;
	entry->len = slot->piece->range.len;
	memcpy(entry->mode, ksym_mode_names[hit->mode], sizeof(entry->mode));
	memcpy(entry->name, slot->piece->name, sizeof(entry->name));
	memcpy(entry->comm, current->comm, sizeof(entry->comm));
}

/* log.c */
void ksym_log_hit(struct ksym_hit *hit);
void ksym_log_note(const struct ksym_watch *watch, enum ksym_note note,
		   const struct ksym_hit *cause);

/* event.c */
void ksym_tell_perf(const struct ksym_hit *hit);

#endif /* _KFI_KSYM_LOG_H */
