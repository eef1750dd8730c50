/* SPDX-License-Identifier: GPL-2.0 */
/* Parsing and printing numbers, tests, errnos and times */
#ifndef _KFI_OPERANDS_H
#define _KFI_OPERANDS_H

#include <linux/types.h>

#include "errors.h"

struct seq_buf;

/* How a value is compared with an operand */
enum kfi_test {
	KFI_IF_ALWAYS,
	KFI_IF_EQUAL,
	KFI_IF_UNEQUAL,
	KFI_IF_BELOW,
	KFI_IF_ABOVE,
	KFI_IF_BITS,
	KFI_NR_TESTS
};

extern const char * const kfi_test_names[KFI_NR_TESTS];

static __always_inline bool kfi_passes(enum kfi_test test, u64 value, u64 operand, bool is_signed)
{
	switch (test) {
	case KFI_IF_EQUAL:
		return value == operand;
	case KFI_IF_UNEQUAL:
		return value != operand;
	case KFI_IF_BELOW:
		return is_signed ? (s64)value < (s64)operand : value < operand;
	case KFI_IF_ABOVE:
		return is_signed ? (s64)value > (s64)operand : value > operand;
	case KFI_IF_BITS:
		return value & operand;
	default:
		return true;
	}
}

enum kfi_error kfi_parse_number(const char *text, u64 max, u64 *value);
enum kfi_error kfi_parse_integer(const char *text, u64 max, u64 *value);
enum kfi_error kfi_parse_test(const char **text, enum kfi_test *test);
enum kfi_error kfi_parse_errno(const char *text, u16 *error);
enum kfi_error kfi_parse_time(const char *text, u64 *ns);
bool kfi_is_time_unit(const char *text);
void kfi_print_time(struct seq_buf *out, u64 ns);

#endif /* _KFI_OPERANDS_H */
