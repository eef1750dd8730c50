/* SPDX-License-Identifier: GPL-2.0 */
/* Putting a call before the trees that were logged ahead of it, but ran after its return */
#ifndef KFI_OVERTAKE_H
#define KFI_OVERTAKE_H

#include "analysis/store.h"

uint32_t overtake_begin(struct store *store, struct pile *pile, const struct call *call);
void overtake_end(struct store *store, struct pile *pile, const struct node *node,
		  uint32_t hidden);

#endif
