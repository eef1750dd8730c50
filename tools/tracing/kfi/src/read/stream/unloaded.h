/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a trace.dat holds the names of code that had been freed when it was saved.
 *
 * The format has no place for symbols that are valid only for a time. So the
 * recorder adds them to the file's kallsyms, at addresses that no machine has.
 * Other tools ignore them there, and "trace-cmd split" and "trace-cmd convert" keep
 * them.
 *
 * The name of the symbol at slot 0 holds the time at which kallsyms was read. Slots
 * 1 and up are the ranges of tracefs's kfi_unloaded, in the same order. The name of
 * the symbol at such a slot describes the range, and the range's functions follow
 * at UNLOADED_CODE() plus their offset.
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

/* The MODULE of a range whose names the kernel has not kept */
#define UNLOADED_NO_MODULE	"-"

/*
 * Marks the end of the slots or of a range, since other tools attribute any address
 * to the nearest symbol below it.
 */
#define UNLOADED_END		"unknown_address"

/* The prototypes of functions are symbols too: this, and what prototype_encode() gives. */
#define PROTOTYPE_SLOT(index)	(UNLOADED_SLOT(1 << 30) + (index))
#define PROTOTYPE_HEAD		"kfi_prototype:"

/* So are the labels of watches: this, and what label_encode() gives. */
#define LABEL_SLOT(index)	(UNLOADED_SLOT((1 << 30) + 1) + (index))
#define LABEL_HEAD		"kfi_label:"

/* In the text that "kfi resolve" makes of a trace.dat, each label is a line that begins so. */
#define LABEL_LINE		"# " LABEL_HEAD

#endif
