/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_UNDO_H
#define KFI_UNDO_H

#include "util/base.h"

/* Returns false, having said why, if it could not. It must not exit. */
typedef bool (*undo_fn)(void *data);

void undo_push(undo_fn undo, void *data);
unsigned int undo_depth(void);
void undo_guard(void);
bool undo_in_child(undo_fn step, void *data);
bool undo_to(unsigned int earlier_depth);

#endif
