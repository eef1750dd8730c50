/* SPDX-License-Identifier: GPL-2.0 */
/* Storing calls and linking them into trees. Other directories include only this header. */
#ifndef KFI_NODES_H
#define KFI_NODES_H

#include "analysis/nodes/store.h"

/* nest.c */
void nest(struct store *store, struct pile *pile, struct node *node);

/* reorder.c */
uint32_t overtake_begin(struct store *store, struct pile *pile, const struct call *call);
void overtake_end(struct store *store, struct pile *pile, const struct node *node,
		  uint32_t hidden);

#endif
