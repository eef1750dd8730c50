/* SPDX-License-Identifier: GPL-2.0 */
/* Surviving libtracecmd, which trusts the sizes and offsets in a file */
#ifndef KFI_GUARD_H
#define KFI_GUARD_H

#include <signal.h>

#include "util/base.h"

/* A callback clears this while it runs, since a crash of our own is not the file's fault. */
extern volatile sig_atomic_t guard_is_in_library;

bool guard_run(void (*work)(void *data), void *data);

#endif
