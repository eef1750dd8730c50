/* SPDX-License-Identifier: GPL-2.0 */
/* The records of ksym_tracer. The rules at the top of ../entries.h apply. */
#ifdef CONFIG_KFI_KSYM

#ifndef KSYM_ACCESS_FORMAT
/*
 * The format files may hold only operators, and the tools evaluate those without a sign.
 * So a negative value is printed as a minus sign and its magnitude.
 */
#define KSYM_IS_NEGATIVE(value)	(__entry->is_signed && ((value) >> (__entry->bits - 1)))
#define KSYM_NEGATED(value)	((2ULL << (__entry->bits - 1)) - (value))
#define KSYM_CHANGE_FORMAT	"old=%s%llu new=%s%llu (0x%llx -> 0x%llx)"
#define KSYM_CHANGE_VALUES								\
	PARAMS(KSYM_IS_NEGATIVE(__entry->old) ? "-" : "",				\
	       KSYM_IS_NEGATIVE(__entry->old) ? KSYM_NEGATED(__entry->old) : __entry->old, \
	       KSYM_IS_NEGATIVE(__entry->new) ? "-" : "",				\
	       KSYM_IS_NEGATIVE(__entry->new) ? KSYM_NEGATED(__entry->new) : __entry->new, \
	       __entry->old, __entry->new)

#define KSYM_ACCESS_FORMAT \
	"name=%s mode=%s ip=%pS " KSYM_CHANGE_FORMAT " addr=%p len=%u object=%llu freed=%u"
#define KSYM_OBJECT_FORMAT \
	"name=%s state=%s object=%llu ip=%pS addr=%p busy=%llu skipped=%llu refused=%llu missed=%llu"
#endif

FTRACE_ENTRY(ksym_access, ksym_access_entry, TRACE_KSYM_ACCESS,
	     F_STRUCT(__field(unsigned long, addr)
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
	     F_printk(KSYM_ACCESS_FORMAT,
		      __entry->name, __entry->mode, (void *)__entry->ip, KSYM_CHANGE_VALUES,
		      (void *)__entry->addr, __entry->len, __entry->object, __entry->freed));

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

FTRACE_ENTRY(ksym_object, ksym_object_entry, TRACE_KSYM_OBJECT,
	     F_STRUCT(__field(unsigned long, addr)
		      __field(unsigned long, ip)
		      __field(u64, object)
		      __field(u64, busy)
		      __field(u64, skipped)
		      __field(u64, refused)
		      __field(u64, missed)
		      __array(char, name, 64)
		      __array(char, state, 8)
		      __array(char, comm, TASK_COMM_LEN)),
	     F_printk(KSYM_OBJECT_FORMAT,
		      __entry->name, __entry->state, __entry->object, (void *)__entry->ip,
		      (void *)__entry->addr, __entry->busy, __entry->skipped, __entry->refused,
		      __entry->missed));

FTRACE_ENTRY(ksym_unseen, ksym_unseen_entry, TRACE_KSYM_UNSEEN,
	     F_STRUCT(__field(unsigned long, addr)
		      __field(u64, object)
		      __field(u64, old)
		      __field(u64, new)
		      __field(u32, len)
		      __field(s32, copy)
		      __array(char, name, 64)
		      __field(u8, bits)
		      __field(u8, is_signed)),
	     F_printk("name=%s " KSYM_CHANGE_FORMAT " addr=%p len=%u object=%llu copy=%d",
		      __entry->name, KSYM_CHANGE_VALUES, (void *)__entry->addr, __entry->len,
		      __entry->object, __entry->copy));

#endif /* CONFIG_KFI_KSYM */
