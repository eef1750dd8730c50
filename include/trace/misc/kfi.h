/* SPDX-License-Identifier: GPL-2.0 */
/*
 * %ps and %pS for the TP_printk() of a KFI event. When the kernel prints the
 * record, the address is named as of the record's time, since its module may
 * have gone. The format file has the plain specifiers, for other tools.
 *
 * Include this inside the multi-read guard: it differs from stage to stage.
 */
#ifndef _TRACE_MISC_KFI_H
#define _TRACE_MISC_KFI_H

#include <linux/types.h>

struct trace_iterator;

const char *kfi_print_code_seq(struct trace_iterator *iter, unsigned long address, bool offset);

#endif /* _TRACE_MISC_KFI_H */

#undef KFI_FUNC_FORMAT
#undef KFI_SITE_FORMAT
#undef kfi_func
#undef kfi_site

/* The helpers of TP_printk() are undefined in the stage that makes the format file. */
#ifdef __print_symbolic
#define KFI_FUNC_FORMAT		"%s"
#define KFI_SITE_FORMAT		"%s"
#define kfi_func(address)	kfi_print_code_seq(iter, address, false)
#define kfi_site(address)	kfi_print_code_seq(iter, address, true)
#else
#define KFI_FUNC_FORMAT		"%ps"
#define KFI_SITE_FORMAT		"%pS"
#define kfi_func(address)	((void *)address)
#define kfi_site(address)	((void *)address)
#endif
