// SPDX-License-Identifier: GPL-2.0
/* Arguments and results as text */
#include <linux/errname.h>
#include <linux/limits.h>
#include <linux/trace_seq.h>

#include "value.h"

/* Signed numbers and small ones are in decimal. The rest are mostly addresses or flags. */
void kfi_print_value(struct trace_seq *s, unsigned long word, u8 type)
{
	const long value = kfi_value_of(word, type);

	if (type == KFI_TYPE_VOID)
		trace_seq_puts(s, "void");
	else if ((type & KFI_TYPE_KIND) == KFI_TYPE_SIGNED || (unsigned long)value <= U16_MAX)
		trace_seq_printf(s, "%ld", value);
	else
		trace_seq_printf(s, "0x%lx", value);
}

/*
 * An error that no type has confirmed gets a question mark, and the word itself if that
 * is not the number shown. So a tool that has the types can still check it.
 */
void kfi_print_result(struct trace_seq *s, unsigned long word, u8 type)
{
	const int error = kfi_error_of(word, type);

	if (!error) {
		kfi_print_value(s, word, type);
		return;
	}

	trace_seq_printf(s, "-%d (%s", error, errname(error) ?: "error");
	if (!type)
		trace_seq_putc(s, '?');
	if (!type && !IS_ERR_VALUE(word))
		trace_seq_printf(s, " 0x%lx", word);
	trace_seq_putc(s, ')');
}
