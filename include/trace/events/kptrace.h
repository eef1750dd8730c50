/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The records of the kptrace tracer. Tools read the fields by name, so a field may be
 * added, but never renamed. Times are in nanoseconds.
 *
 * A record can go to several consumers. So it is built once, by
 * kernel/trace/kfi/kptrace/log/records.c, and each event is assigned as a copy of it.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kptrace

#if !defined(_TRACE_KPTRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_KPTRACE_H

#include <linux/sched.h>
#include <linux/tracepoint.h>
#include <trace/misc/kfi.h>

struct trace_entry;

#define KPTRACE_PROTO	const struct trace_entry *record, unsigned int size
#define KPTRACE_COPY \
	memcpy((void *)__entry + sizeof(*record), record + 1, size - sizeof(*record))

/*
 * The first string of an event reserves the room for all its strings. KPTRACE_COPY
 * then overwrites the __data_loc fields with the real locations.
 */
#define KPTRACE_TAIL	(size - sizeof(*__entry))

/* This avoids __print_array(), which older versions of trace-cmd print in decimal. */
#define KPTRACE_ARGS	"args={0x%lx,0x%lx,0x%lx,0x%lx,0x%lx,0x%lx}"

/* The kernel prints only the arguments that a function has. The format file cannot say that. */
#undef KPTRACE_CALL_FORMAT
#undef KPTRACE_CALL_ARGS
#ifdef __print_symbolic
#define KPTRACE_CALL_FORMAT	"args=%s"
#define KPTRACE_CALL_ARGS	__print_array(&__entry->arg0, __entry->nr_args, sizeof(long))
#else
#define KPTRACE_CALL_FORMAT	KPTRACE_ARGS
#define KPTRACE_CALL_ARGS	PARAMS(__entry->arg0, __entry->arg1, __entry->arg2, \
				       __entry->arg3, __entry->arg4, __entry->arg5)
#endif

/* The label to print before a string, or nothing if the string is empty */
#define KPTRACE_LABEL(field, label) (__get_dynamic_array_len(field) > 1 ? label : "")

/* A system call begins. The arguments past nr_args are 0. */
TRACE_EVENT(kptrace_syscall,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(unsigned long, arg0)
			     __field(unsigned long, arg1)
			     __field(unsigned long, arg2)
			     __field(unsigned long, arg3)
			     __field(unsigned long, arg4)
			     __field(unsigned long, arg5)
			     __array(char, name, 32)
			     __field(int, nr)
			     __field(u32, nr_args)
			     __dynamic_array(char, path, KPTRACE_TAIL)
			     __dynamic_array(char, path2, 0)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s " KPTRACE_ARGS " nr=%d%s%s%s%s", __entry->name,
		      __entry->arg0, __entry->arg1, __entry->arg2, __entry->arg3, __entry->arg4,
		      __entry->arg5, __entry->nr, KPTRACE_LABEL(path, " path="), __get_str(path),
		      KPTRACE_LABEL(path2, " path2="), __get_str(path2)));

TRACE_EVENT(kptrace_syscall_return,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(s64, ret)
			     __field(u64, duration)
			     __array(char, name, 32)
			     __field(int, nr)
			     __dynamic_array(char, path, KPTRACE_TAIL)
			     __dynamic_array(char, path2, 0)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s ret=%lld duration=%llu%s%s%s%s", __entry->name, __entry->ret,
		      __entry->duration, KPTRACE_LABEL(path, " path="), __get_str(path),
		      KPTRACE_LABEL(path2, " path2="), __get_str(path2)));

/* A function begins, in the kernel or in a program. */
TRACE_EVENT(kptrace_call,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(unsigned long, arg0)
			     __field(unsigned long, arg1)
			     __field(unsigned long, arg2)
			     __field(unsigned long, arg3)
			     __field(unsigned long, arg4)
			     __field(unsigned long, arg5)
			     __field(unsigned long, func)
			     __field(unsigned long, call_site)
			     __field(u32, nr_args)
			     __dynamic_array(char, name, KPTRACE_TAIL)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s " KPTRACE_CALL_FORMAT " func=" KFI_FUNC_FORMAT
		      " call_site=" KFI_SITE_FORMAT, __get_str(name), KPTRACE_CALL_ARGS,
		      kfi_func(__entry->func), kfi_site(__entry->call_site)));

/*
 * ret_type is as in kernel/trace/kfi/types/value.h. If the function has failed, error
 * is the name of the errno. It is "void" if there is no result, and else empty.
 */
TRACE_EVENT(kptrace_return,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(s64, ret)
			     __field(u64, duration)
			     __field(unsigned long, func)
			     __field(u32, ret_type)
			     __dynamic_array(char, name, KPTRACE_TAIL)
			     __dynamic_array(char, error, 0)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s ret=%lld (%s%s) duration=%llu", __get_str(name), __entry->ret,
		      __get_str(error),
		      __get_dynamic_array_len(error) > 1 ? (__entry->ret_type & 0xf0 ? "" : "?") :
		      __print_symbolic(__entry->ret, { 0, "0x0" }), __entry->duration));

/* An interrupt handler or a softirq begins. */
DECLARE_EVENT_CLASS(kptrace_interrupt,
		    TP_PROTO(KPTRACE_PROTO),
		    TP_ARGS(record, size),
		    TP_STRUCT__entry(__field(int, irq)
				     __dynamic_array(char, name, KPTRACE_TAIL)),
		    TP_fast_assign(KPTRACE_COPY),
		    TP_printk("%s irq=%d", __get_str(name), __entry->irq));

DEFINE_EVENT(kptrace_interrupt, kptrace_irq, TP_PROTO(KPTRACE_PROTO), TP_ARGS(record, size));
DEFINE_EVENT(kptrace_interrupt, kptrace_softirq, TP_PROTO(KPTRACE_PROTO), TP_ARGS(record, size));

DECLARE_EVENT_CLASS(kptrace_interrupt_return,
		    TP_PROTO(KPTRACE_PROTO),
		    TP_ARGS(record, size),
		    TP_STRUCT__entry(__field(u64, duration)
				     __field(int, irq)
				     __field(int, ret)
				     __dynamic_array(char, name, KPTRACE_TAIL)),
		    TP_fast_assign(KPTRACE_COPY),
		    TP_printk("%s irq=%d ret=%d duration=%llu", __get_str(name), __entry->irq,
			      __entry->ret, __entry->duration));

DEFINE_EVENT(kptrace_interrupt_return, kptrace_irq_return, TP_PROTO(KPTRACE_PROTO),
	     TP_ARGS(record, size));
DEFINE_EVENT(kptrace_interrupt_return, kptrace_softirq_return, TP_PROTO(KPTRACE_PROTO),
	     TP_ARGS(record, size));

/* The function of a timer, a tasklet or a work item begins. */
TRACE_EVENT(kptrace_callback,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(unsigned long, func)
			     __field(unsigned long, object)
			     __dynamic_array(char, name, KPTRACE_TAIL)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s func=" KFI_FUNC_FORMAT " object=%p", __get_str(name),
		      kfi_func(__entry->func), (void *)__entry->object));

TRACE_EVENT(kptrace_callback_return,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(u64, duration)
			     __field(unsigned long, func)
			     __field(unsigned long, object)
			     __dynamic_array(char, name, KPTRACE_TAIL)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s func=" KFI_FUNC_FORMAT " object=%p duration=%llu", __get_str(name),
		      kfi_func(__entry->func), (void *)__entry->object, __entry->duration));

TRACE_EVENT(kptrace_switch,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__array(char, prev_comm, TASK_COMM_LEN)
			     __array(char, next_comm, TASK_COMM_LEN)
			     __field(pid_t, prev_pid)
			     __field(pid_t, next_pid)
			     __field(int, prev_prio)
			     __field(int, next_prio)
			     __dynamic_array(char, prev_state, KPTRACE_TAIL)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("prev_comm=%s prev_pid=%d prev_prio=%d prev_state=%s next_comm=%s next_pid=%d next_prio=%d",
		      __entry->prev_comm, __entry->prev_pid, __entry->prev_prio,
		      __get_str(prev_state), __entry->next_comm, __entry->next_pid,
		      __entry->next_prio));

/* Something happens to a task. The field key names the meaning of the field value. */
TRACE_EVENT(kptrace_task,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__array(char, comm, TASK_COMM_LEN)
			     __field(pid_t, pid)
			     __field(int, value)
			     __dynamic_array(char, name, KPTRACE_TAIL)
			     __dynamic_array(char, key, 0)
			     __dynamic_array(char, text, 0)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s comm=%s pid=%d %s=%d%s%s", __get_str(name), __entry->comm, __entry->pid,
		      __get_str(key), __entry->value, KPTRACE_LABEL(text, " text="),
		      __get_str(text)));

/* A timer is set. */
TRACE_EVENT(kptrace_timer,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(s64, timeout)
			     __field(u64, interval)
			     __field(unsigned long, func)
			     __field(unsigned long, timer)
			     __dynamic_array(char, name, KPTRACE_TAIL)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s func=" KFI_FUNC_FORMAT " timer=%p timeout=%lld interval=%llu",
		      __get_str(name), kfi_func(__entry->func), (void *)__entry->timer,
		      __entry->timeout, __entry->interval));

/* Memory is allocated or freed. all_frees says that a free of this allocation would be logged. */
TRACE_EVENT(kptrace_memory,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(unsigned long, ptr)
			     __field(unsigned long, bytes)
			     __field(unsigned long, call_site)
			     __field(unsigned int, gfp)
			     __dynamic_array(char, name, KPTRACE_TAIL)
			     __field(u32, all_frees)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s ptr=%p bytes=%lu gfp=0x%x%s call_site=" KFI_SITE_FORMAT, __get_str(name),
		      (void *)__entry->ptr, __entry->bytes, __entry->gfp,
		      __entry->all_frees ? " all_frees=1" : "", kfi_site(__entry->call_site)));

TRACE_EVENT(kptrace_packet,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(unsigned long, skb)
			     __field(unsigned int, bytes)
			     __field(unsigned int, protocol)
			     __dynamic_array(char, name, KPTRACE_TAIL)
			     __dynamic_array(char, device, 0)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s skb=%p bytes=%u protocol=0x%04x%s%s", __get_str(name),
		      (void *)__entry->skb, __entry->bytes, __entry->protocol,
		      KPTRACE_LABEL(device, " device="), __get_str(device)));

TRACE_EVENT(kptrace_socket,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(unsigned long, sock)
			     __field(int, ret)
			     __field(int, flags)
			     __dynamic_array(char, name, KPTRACE_TAIL)
			     __dynamic_array(char, protocol, 0)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s sock=%p protocol=%s ret=%d flags=0x%x", __get_str(name),
		      (void *)__entry->sock, __get_str(protocol), __entry->ret, __entry->flags));

TRACE_EVENT(kptrace_block,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(u64, sector)
			     __field(unsigned int, bytes)
			     __field(int, error)
			     __dynamic_array(char, name, KPTRACE_TAIL)
			     __dynamic_array(char, device, 0)
			     __dynamic_array(char, rwbs, 0)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s device=%s rwbs=%s sector=%llu bytes=%u error=%d", __get_str(name),
		      __get_str(device), __get_str(rwbs), __entry->sector, __entry->bytes,
		      __entry->error));

/* A module is loaded or, if gone is 1, unloaded. */
TRACE_EVENT(kptrace_module,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(unsigned long, text)
			     __field(unsigned long, init_text)
			     __field(u32, text_size)
			     __field(u32, init_text_size)
			     __dynamic_array(char, name, KPTRACE_TAIL)
			     __field(u32, gone)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s text=0x%lx text_size=%u init_text=0x%lx init_text_size=%u gone=%u",
		      __get_str(name), __entry->text, __entry->text_size, __entry->init_text,
		      __entry->init_text_size, __entry->gone));

/* Probes have missed something. The counts are totals since the last closing record. */
TRACE_EVENT(kptrace_missed,
	    TP_PROTO(KPTRACE_PROTO),
	    TP_ARGS(record, size),
	    TP_STRUCT__entry(__field(u64, calls)
			     __field(u64, returns)
			     __field(u32, disarmed)
			     __field(u32, closing)
			     __dynamic_array(char, name, KPTRACE_TAIL)),
	    TP_fast_assign(KPTRACE_COPY),
	    TP_printk("%s calls=%llu returns=%llu disarmed=%u closing=%u", __get_str(name),
		      __entry->calls, __entry->returns, __entry->disarmed, __entry->closing));

/* A message, or a pause or a restart. ip is the caller, if that is in the kernel. */
DECLARE_EVENT_CLASS(kptrace_message,
		    TP_PROTO(KPTRACE_PROTO),
		    TP_ARGS(record, size),
		    TP_STRUCT__entry(__field(unsigned long, ip)
				     __dynamic_array(char, text, KPTRACE_TAIL)),
		    TP_fast_assign(KPTRACE_COPY),
		    TP_printk("%s%s", __get_str(text),
			      __get_dynamic_array_len(text) > 1 ? "" : "-"));

DEFINE_EVENT(kptrace_message, kptrace_print, TP_PROTO(KPTRACE_PROTO), TP_ARGS(record, size));
DEFINE_EVENT(kptrace_message, kptrace_mark, TP_PROTO(KPTRACE_PROTO), TP_ARGS(record, size));
DEFINE_EVENT(kptrace_message, kptrace_pause, TP_PROTO(KPTRACE_PROTO), TP_ARGS(record, size));
DEFINE_EVENT(kptrace_message, kptrace_restart, TP_PROTO(KPTRACE_PROTO), TP_ARGS(record, size));

#endif /* _TRACE_KPTRACE_H */

#include <trace/define_trace.h>
