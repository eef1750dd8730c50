// SPDX-License-Identifier: GPL-2.0
/* Printing an address of code in a record, under the name that it had at the time */
#include <linux/kallsyms.h>
#include <trace/misc/kfi.h>

#include "../../trace.h"
#include "../../trace_output.h"
#include "unloaded.h"

/* A buffer with a text_delta is from an earlier boot, so no saved range applies to it. */
static bool name_in_record(char *name, const struct trace_iterator *iter, unsigned long address,
			   bool offset)
{
	return iter->tr && !iter->tr->text_delta &&
	       kfi_name_unloaded(name, address, iter->tr->clock_id, iter->ts, offset);
}

/* As seq_print_ip_sym() does, leave the module out unless there is an offset. */
static void print_name(struct trace_seq *s, char *name, unsigned long address, int flags)
{
	if (!(flags & TRACE_ITER_SYM_OFFSET))
		*strchrnul(name, ' ') = '\0';
	trace_seq_puts(s, name);
	if (flags & TRACE_ITER_SYM_ADDR)
		trace_seq_printf(s, " <%0*lx>", BITS_PER_LONG / 4, address);
}

/* Print @address if its code has been freed since the current record. Returns whether it has. */
noinline_for_stack bool kfi_print_unloaded(struct trace_iterator *iter, unsigned long address,
					   int flags)
{
	char name[KSYM_SYMBOL_LEN];

	if (!name_in_record(name, iter, address, flags & TRACE_ITER_SYM_OFFSET))
		return false;
	print_name(&iter->seq, name, address, flags);
	return true;
}

/* seq_print_ip_sym() for an address in the current record */
void kfi_print_code(struct trace_iterator *iter, unsigned long address, int flags)
{
	if (!kfi_print_unloaded(iter, address, flags))
		seq_print_ip_sym(&iter->seq, address + iter->tr->text_delta, flags);
}

/* The same for a record that tells of an earlier @time, which is on the local clock */
void kfi_print_code_at(struct trace_iterator *iter, unsigned long address, u64 time, int flags)
{
	char name[KSYM_SYMBOL_LEN];

	if (!iter->tr->text_delta &&
	    kfi_name_unloaded(name, address, KFI_LOCAL_CLOCK, time, flags & TRACE_ITER_SYM_OFFSET))
		print_name(&iter->seq, name, address, flags);
	else
		kfi_print_code(iter, address, flags);
}

/* For TP_printk(): returns the text of %pS or, with no @offset, of %ps. */
const char *kfi_print_code_seq(struct trace_iterator *iter, unsigned long address, bool offset)
{
	struct trace_seq *p = &iter->tmp_seq;
	const char *text = trace_seq_buffer_ptr(p);
	char name[KSYM_SYMBOL_LEN];

	if (name_in_record(name, iter, address, offset))
		trace_seq_puts(p, name);
	else if (offset)
		trace_seq_printf(p, "%pS", (void *)address);
	else
		trace_seq_printf(p, "%ps", (void *)address);
	trace_seq_putc(p, '\0');
	return text;
}
