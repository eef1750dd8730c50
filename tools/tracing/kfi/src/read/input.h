/* SPDX-License-Identifier: GPL-2.0 */
/* Opening the file of a trace; private to this directory */
#ifndef KFI_INPUT_H
#define KFI_INPUT_H

#include "read/emit/emit.h"
#include "read/read.h"

void open_input(struct trace *trace, const struct io_options *io);

#endif
