/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a stream, such as trace_pipe, that only Ctrl-C ends */
#ifndef KFI_INTERRUPT_H
#define KFI_INTERRUPT_H

#include <sys/types.h>

#include "util/base.h"

void interrupt_catch(void);
ssize_t interrupt_read(int fd, void *data, size_t size);
bool interrupt_release(void);

#endif
