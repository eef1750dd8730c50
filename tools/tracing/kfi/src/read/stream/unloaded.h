/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a trace.dat holds the names of code that had been freed when it was saved.
 *
 * The format has no place for symbols that are valid for a time, so they are lines of
 * its kallsyms, at addresses that no machine has. Other tools ignore them there, and
 * "trace-cmd split" and "trace-cmd convert" keep them.
 *
 * The symbol at slot 0 has the time at which the kallsyms was read. Slots 1 and up
 * are the ranges of tracefs's kfi_unloaded, in its order. The symbol at such a slot
 * describes the range, and its functions follow at UNLOADED_CODE() plus their offset.
 */
#ifndef KFI_UNLOADED_H
#define KFI_UNLOADED_H

#include <stdint.h>

#define UNLOADED_SLOT(slot)	((UINT64_C(1) << 63) + ((uint64_t)(slot) << 32))
#define UNLOADED_CODE(slot)	(UNLOADED_SLOT(slot) + (UINT64_C(1) << 31))

/* Followed by the time. Numbers are hexadecimal, and times are on the trace's clock. */
#define UNLOADED_HEAD		"kfi_symbols_at:"

/* Followed by START:SIZE:UNTIL:TAKEN:MODULE */
#define UNLOADED_RANGE		"kfi_unloaded:"

/* The MODULE of a range of which the kernel has kept nothing */
#define UNLOADED_NO_MODULE	"-"

/* Ends the slots, or a range, since other tools take an address for part of the symbol below. */
#define UNLOADED_END		"unknown_address"

#endif
