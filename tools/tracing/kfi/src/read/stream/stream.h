/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stream that every reader produces and every analysis consumes: its records,
 * the functions and tasks that they refer to, and the totals of the trace. Other
 * directories include only this header.
 */
#ifndef KFI_STREAM_H
#define KFI_STREAM_H

#include "read/stream/facts.h"
#include "read/stream/names.h"
#include "read/stream/unloaded.h"
#include "read/stream/watch.h"

#endif
