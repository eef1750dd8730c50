/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_TRACER_H
#define _KFI_FUNC_TRACER_H

#include <linux/bits.h>
#include <linux/init.h>

/* trace_options */
#define KFI_OPT_LOG		BIT(0)
#define KFI_OPT_CALLER		BIT(1)
#define KFI_OPT_INDENT		BIT(2)
#define KFI_OPT_STATS		BIT(3)

extern struct tracer_flags kfi_options;

int __init kfi_register_tracer(void);

#endif /* _KFI_FUNC_TRACER_H */
