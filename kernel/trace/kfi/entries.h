/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The records of the KFI tracers. A part of trace_entries.h, and like it
 * included many times.
 *
 * Tools read fields by name: add them, never rename them. The offsets in the
 * format files are computed, so leave no padding between fields.
 */
#ifdef CONFIG_KFI_FUNCTION

#define KFI_CALL_FORMAT \
	"func=%ps call_site=%ps calltime=%llu duration=%llu self=%llu depth=%u flags=0x%x"

FTRACE_ENTRY(kfi_call, kfi_call_entry, TRACE_KFI_CALL,
	     F_STRUCT(__field(u64, calltime)
		      __field(u64, duration)
		      __field(u64, self)
		      __field(unsigned long, func)
		      __field(unsigned long, call_site)
		      __field(u16, depth)
		      __field(u16, flags)),
	     F_printk(KFI_CALL_FORMAT,
		      (void *)__entry->func, (void *)__entry->call_site, __entry->calltime,
		      __entry->duration, __entry->self, __entry->depth, __entry->flags));

FTRACE_ENTRY(kfi_module, kfi_module_entry, TRACE_KFI_MODULE,
	     F_STRUCT(__field(unsigned long, text)
		      __field(unsigned long, init_text)
		      __field(u32, text_size)
		      __field(u32, init_text_size)
		      __array(char, name, 64)),
	     F_printk("name=%s text=0x%lx text_size=%u init_text=0x%lx init_text_size=%u",
		      __entry->name, __entry->text, __entry->text_size,
		      __entry->init_text, __entry->init_text_size));

#endif /* CONFIG_KFI_FUNCTION */
