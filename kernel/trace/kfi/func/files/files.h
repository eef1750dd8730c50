/* SPDX-License-Identifier: GPL-2.0 */
/* What the user reads and writes in tracefs. Other directories include only this header. */
#ifndef _KFI_FUNC_FILES_H
#define _KFI_FUNC_FILES_H

#include "../instance/instance.h"

/* For the tracer: the text of the trace file */
int __init kfi_register_printers(void);
void kfi_print_header(struct seq_file *m);
void kfi_reader_open(struct trace_iterator *iter);
enum print_line_t kfi_reader_line(struct trace_iterator *iter);
void kfi_reader_close(struct trace_iterator *iter);

/* For output.c: the arguments and the result of a call, if its record has them */
void kfi_print_values(struct trace_iterator *iter, const struct kfi_call_entry *call);
void kfi_print_error_notes(struct trace_seq *s, const struct kfi_call_entry *call);
void kfi_print_raw_values(struct trace_seq *s, const struct kfi_call_entry *call);

/* For files.c: the files in an instance's kfi directory */
extern const struct kfi_config_ops kfi_config_file;
extern const struct file_operations kfi_control_fops;
extern const struct kfi_file kfi_status_file;

#endif /* _KFI_FUNC_FILES_H */
