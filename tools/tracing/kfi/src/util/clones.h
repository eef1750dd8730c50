/* SPDX-License-Identifier: GPL-2.0 */
/* The names of functions that the compiler has cloned or renamed, such as NAME.isra.0 */
#ifndef KFI_CLONES_H
#define KFI_CLONES_H

#include "util/base.h"

char *source_name(const char *name);
bool source_name_matches(const char *name, const char * const *globs, size_t count);

#endif
