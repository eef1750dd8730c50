/* SPDX-License-Identifier: GPL-2.0 */
/* Storing calls and linking them into trees. Other directories include only this header. */
#ifndef KFI_NODES_H
#define KFI_NODES_H

#include "analysis/nodes/store.h"

/* nest.c */
void nest(struct store *store, struct node_array *nodes, struct node *node);

/* reorder.c */
uint32_t reorder_begin(struct store *store, struct node_array *nodes, const struct call *call);
void reorder_end(struct store *store, struct node_array *nodes, const struct node *node,
		 uint32_t hidden);

#endif
