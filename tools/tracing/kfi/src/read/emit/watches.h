/* SPDX-License-Identifier: GPL-2.0 */
/* Reporting when a watch could not see accesses, from the ksym_note records of a trace */
#ifndef KFI_WATCH_NOTES_H
#define KFI_WATCH_NOTES_H

#include "read/emit/emit.h"

/* @watches holds the state for one instance, and begins empty. watch_notes_end() frees it. */
void watch_notes_take(struct trace *trace, struct map *watches, const struct event *note);
void watch_notes_end(struct trace *trace, struct map *watches);

#endif
