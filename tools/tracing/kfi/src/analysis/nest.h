/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_NEST_H
#define KFI_NEST_H

#include "analysis/store.h"

void nest(struct store *store, struct pile *pile, struct node *node);

#endif
