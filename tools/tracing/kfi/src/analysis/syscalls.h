/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_SYSCALLS_H
#define KFI_SYSCALLS_H

#include "util/base.h"

bool syscall_matches(const char *glob, const char *func);

#endif
