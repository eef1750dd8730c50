/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_OUTPUT_H
#define _KFI_FUNC_OUTPUT_H

#include <linux/init.h>

struct seq_file;

int __init kfi_register_printers(void);
void kfi_print_header(struct seq_file *m);

#endif /* _KFI_FUNC_OUTPUT_H */
