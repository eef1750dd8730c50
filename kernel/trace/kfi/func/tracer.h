/* SPDX-License-Identifier: GPL-2.0 */
/* For boot/, which needs the tracer before the initcalls run */
#ifndef _KFI_FUNC_TRACER_H
#define _KFI_FUNC_TRACER_H

#include <linux/init.h>

int __init kfi_register_tracer(void);

#endif /* _KFI_FUNC_TRACER_H */
