/* SPDX-License-Identifier: GPL-2.0 */
/* Files that only their owner may read, such as traces */
#ifndef KFI_PRIVATE_H
#define KFI_PRIVATE_H

#include "util/base.h"

void make_private(int fd, unsigned int mode);
void redirect_private(const char *path);
bool keep_as_old(const char *path);

#endif
