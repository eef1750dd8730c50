/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_LISTING_H
#define _KFI_LISTING_H

#include <linux/types.h>

struct seq_file;
struct trace_event;
struct trace_iterator;

int kfi_register_events(struct trace_event *events, size_t nr);
unsigned long kfi_records_to_read(const struct trace_iterator *iter);
bool kfi_print_common_header(struct seq_file *m, const char *remark);

#endif /* _KFI_LISTING_H */
