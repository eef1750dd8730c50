/* SPDX-License-Identifier: GPL-2.0 */
/* Making one file of the parts of a trace. A failure leaves its reason in errno. */
#ifndef KFI_JOIN_H
#define KFI_JOIN_H

#include "record/parts.h"
#include "util/options.h"

bool join_reserve(const struct parts *parts);
bool join_plan(const struct parts *parts, const struct words *notes);
bool join_is_planned(const struct parts *parts);
bool join_move(const struct parts *parts);
bool join_copy(const struct parts *parts, const struct words *notes, int to);

#endif
