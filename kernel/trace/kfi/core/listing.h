/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers for printing "trace" and trace_stat files */
#ifndef _KFI_LISTING_H
#define _KFI_LISTING_H

#include <linux/trace_events.h>

struct seq_file;

int kfi_register_events(struct trace_event *events, size_t nr);
unsigned long kfi_records_to_read(const struct trace_iterator *iter);
enum print_line_t kfi_end_listing_at(struct trace_iterator *iter, unsigned long records);
void kfi_bounded_open(struct trace_iterator *iter);
enum print_line_t kfi_bounded_line(struct trace_iterator *iter);
void kfi_bounded_close(struct trace_iterator *iter);
bool kfi_print_common_header(struct seq_file *m, const char *remark);
void kfi_show_us(struct seq_file *m, int width, u64 ns);

#endif /* _KFI_LISTING_H */
