/* SPDX-License-Identifier: GPL-2.0 */
/* The records of ksym_tracer. The rules at the top of ../entries.h apply. */
#ifdef CONFIG_KFI_KSYM

FTRACE_ENTRY(ksym_access, ksym_access_entry, TRACE_KSYM_ACCESS,
	     F_STRUCT(__field(unsigned long, addr)
		      __field(unsigned long, ip)
		      __field(u64, old)
		      __field(u64, new)
		      __field(u32, len)
		      __array(char, mode, 4)
		      __array(char, name, 64)
		      __array(char, comm, TASK_COMM_LEN)),
	     F_printk("name=%s mode=%s ip=%pS old=%llu new=%llu (0x%llx -> 0x%llx) addr=%p len=%u",
		      __entry->name, __entry->mode, (void *)__entry->ip, __entry->old, __entry->new,
		      __entry->old, __entry->new, (void *)__entry->addr, __entry->len));

FTRACE_ENTRY(ksym_note, ksym_note_entry, TRACE_KSYM_NOTE,
	     F_STRUCT(__field(unsigned long, addr)
		      __field(unsigned long, ip)
		      __array(char, name, 64)
		      __array(char, reason, 16)
		      __array(char, text, 64)
		      __field(u64, blind_ns)),
	     F_printk("name=%s reason=%s ip=%pS addr=%p blind_ns=%llu (%s)",
		      __entry->name, __entry->reason, (void *)__entry->ip, (void *)__entry->addr,
		      __entry->blind_ns, __entry->text));

#endif /* CONFIG_KFI_KSYM */
