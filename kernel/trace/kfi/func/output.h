/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_OUTPUT_H
#define _KFI_FUNC_OUTPUT_H

#include <linux/init.h>

struct module;
struct seq_file;
struct trace_array;

int __init kfi_register_printers(void);
void kfi_print_header(struct seq_file *m);
void kfi_log_module(struct trace_array *tr, const struct module *mod);

#endif /* _KFI_FUNC_OUTPUT_H */
