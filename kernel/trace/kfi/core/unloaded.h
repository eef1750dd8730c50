/* SPDX-License-Identifier: GPL-2.0 */
/* Naming an address as it was when a record was written, though its module may have gone */
#ifndef _KFI_UNLOADED_H
#define _KFI_UNLOADED_H

#include <linux/types.h>

struct trace_iterator;

/* The id of the trace clock "local", which the times inside records are on */
#define KFI_LOCAL_CLOCK	0

/* These take no lock, and may be called in any context. @flags are TRACE_ITER_SYM_*. */
#if defined(CONFIG_KFI) && defined(CONFIG_MODULES)
bool kfi_name_unloaded(char *name, unsigned long address, int clock, u64 time, bool offset);
#else
static inline bool kfi_name_unloaded(char *name, unsigned long address, int clock, u64 time,
				     bool offset)
{
	return false;
}
#endif

#ifdef CONFIG_KFI
bool kfi_print_unloaded(struct trace_iterator *iter, unsigned long address, int flags);
void kfi_print_code(struct trace_iterator *iter, unsigned long address, int flags);
void kfi_print_code_at(struct trace_iterator *iter, unsigned long address, u64 time, int flags);
#else
static inline bool kfi_print_unloaded(struct trace_iterator *iter, unsigned long address, int flags)
{
	return false;
}
#endif

#endif /* _KFI_UNLOADED_H */
