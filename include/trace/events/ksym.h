/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM ksym

#if !defined(_TRACE_KSYM_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_KSYM_H

#include <linux/tracepoint.h>
#include <trace/misc/kfi.h>

struct ksym_access_entry;

/*
 * An access to a watched variable. The layout and the text are those of the ksym_access
 * record in kernel/trace/kfi/ksym/entries.h.
 */
TRACE_EVENT(access,
	    TP_PROTO(const struct ksym_access_entry *access),

	    TP_ARGS(access),

	    TP_STRUCT__entry(__field(unsigned long, addr)
			     __field(unsigned long, ip)
			     __field(u64, old)
			     __field(u64, new)
			     __field(u32, len)
			     __array(char, mode, 4)
			     __array(char, name, 64)
			     __array(char, comm, TASK_COMM_LEN)
			     __field(u64, object)
			     __field(unsigned long, origin)
			     __field(u8, bits)
			     __field(u8, is_signed)
			     __field(u8, percpu)
			     __field(u8, freed)),

	    TP_fast_assign(__entry->addr = access->addr;
			   __entry->ip = access->ip;
			   __entry->old = access->old;
			   __entry->new = access->new;
			   __entry->len = access->len;
			   memcpy(__entry->mode, access->mode, sizeof(__entry->mode));
			   memcpy(__entry->name, access->name, sizeof(__entry->name));
			   memcpy(__entry->comm, access->comm, sizeof(__entry->comm));
			   __entry->object = access->object;
			   __entry->origin = access->origin;
			   __entry->bits = access->bits;
			   __entry->is_signed = access->is_signed;
			   __entry->percpu = access->percpu;
			   __entry->freed = access->freed;),

	    TP_printk("name=%s mode=%s ip=" KFI_SITE_FORMAT " " KSYM_CHANGE_FORMAT
		      " addr=%p len=%u object=%llu freed=%u",
		      __entry->name, __entry->mode, kfi_site(__entry->ip), KSYM_CHANGE_VALUES,
		      (void *)__entry->addr, __entry->len, __entry->object, __entry->freed));

#endif /* _TRACE_KSYM_H */

#include <trace/define_trace.h>
