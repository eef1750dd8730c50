/* SPDX-License-Identifier: GPL-2.0 */
/* Parsing and printing numbers and times */
#ifndef _KFI_OPERANDS_H
#define _KFI_OPERANDS_H

#include <linux/types.h>

#include "errors.h"

struct seq_buf;

enum kfi_error kfi_parse_number(const char *text, u64 max, u64 *value);
enum kfi_error kfi_parse_time(const char *text, u64 *ns);
bool kfi_is_time_unit(const char *text);
void kfi_print_time(struct seq_buf *out, u64 ns);

#endif /* _KFI_OPERANDS_H */
