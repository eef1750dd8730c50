/* SPDX-License-Identifier: GPL-2.0 */
/* The reader of trace.dat. Other directories include only this header. */
#ifndef KFI_DAT_H
#define KFI_DAT_H

#include "read/emit/emit.h"

extern const struct reader dat_reader;

#endif
