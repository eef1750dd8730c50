/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this directory share */
#ifndef KFI_HITS_INTERNAL_H
#define KFI_HITS_INTERNAL_H

#include "analysis/hits/hits.h"

/* pairing.c */
void pairing_take_event(struct pairing *pairing, const struct event *event);
void pairing_take_gap(struct pairing *pairing, const struct gap *gap);
void pairing_end(struct pairing *pairing);

/* culprit.c */
char *own_stack(const struct watch_record *record, const char *stack);
struct culprit culprit_of(struct names *names, const char *stack);

/* spelling.c */
bool is_later_piece(const char *piece, const char *first, uint64_t *distance);

#endif
