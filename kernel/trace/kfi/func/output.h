/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_OUTPUT_H
#define _KFI_FUNC_OUTPUT_H

#include <linux/init.h>
#include <linux/trace_events.h>

struct seq_file;

/* output.c */
int __init kfi_register_printers(void);
void kfi_print_header(struct seq_file *m);

/* reader.c */
void kfi_reader_open(struct trace_iterator *iter);
enum print_line_t kfi_reader_line(struct trace_iterator *iter);
void kfi_reader_close(struct trace_iterator *iter);

#endif /* _KFI_FUNC_OUTPUT_H */
