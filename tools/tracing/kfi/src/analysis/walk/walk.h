/* SPDX-License-Identifier: GPL-2.0 */
/* Walking the selected calls of a trace as trees. Other directories include only this header. */
#ifndef KFI_WALK_H
#define KFI_WALK_H

#include "analysis/walk/selection.h"

#endif
