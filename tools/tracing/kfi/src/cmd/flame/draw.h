/* SPDX-License-Identifier: GPL-2.0 */
/* Drawing stacks as a flame graph */
#ifndef KFI_FLAME_DRAW_H
#define KFI_FLAME_DRAW_H

#include "analysis/analysis.h"

void draw_flame(const struct stacks *stacks, const char *title, const char *source);

#endif
