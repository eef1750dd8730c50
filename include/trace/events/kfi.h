/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kfi

#if !defined(_TRACE_KFI_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_KFI_H

#include <linux/tracepoint.h>
#include <trace/misc/kfi.h>

struct kfi_call_entry;
struct kfi_parts;
struct trace_array;

/* A call that has returned, with the fields of kfi_call_args and kfi_parts. @tr kept it. */
TRACE_EVENT(call,
	    TP_PROTO(const struct trace_array *tr, const struct kfi_call_entry *call,
		     const struct kfi_parts *parts),

	    TP_ARGS(tr, call, parts),

	    TP_STRUCT__entry(__field(u64, calltime)
			     __field(u64, duration)
			     __field(u64, self)
			     __field(unsigned long, func)
			     __field(unsigned long, call_site)
			     __field(u16, depth)
			     __field(u16, flags)
			     __field(u16, error)
			     __field(u8, result_type)
			     __field(u8, nr_args)
			     __field(u64, sleeping)
			     __field(u64, runnable)
			     __field(u64, preempted)
			     __field(u64, interrupted)
			     __field(long, result)
			     __field(unsigned long, arg1)
			     __field(unsigned long, arg2)
			     __field(unsigned long, arg3)
			     __field(unsigned long, arg4)
			     __field(unsigned long, arg5)
			     __field(unsigned long, arg6)),

	    TP_fast_assign(__entry->calltime = call->calltime;
			   __entry->duration = call->duration;
			   __entry->self = call->self;
			   __entry->func = call->func;
			   __entry->call_site = call->call_site;
			   __entry->depth = call->depth;
			   __entry->flags = call->flags;
			   __entry->sleeping = parts->sleeping;
			   __entry->runnable = parts->runnable;
			   __entry->preempted = parts->preempted;
			   __entry->interrupted = parts->interrupted;
			   __entry->error = call->error;
			   __entry->result_type = call->result_type;
			   __entry->nr_args = call->nr_args;
			   __entry->result = call->result;
			   __entry->arg1 = call->args.word[0];
			   __entry->arg2 = call->args.word[1];
			   __entry->arg3 = call->args.word[2];
			   __entry->arg4 = call->args.word[3];
			   __entry->arg5 = call->args.word[4];
			   __entry->arg6 = call->args.word[5];),

	    TP_printk("func=" KFI_FUNC_FORMAT " call_site=" KFI_FUNC_FORMAT
		      " calltime=%llu duration=%llu self=%llu depth=%u sleeping=%llu runnable=%llu preempted=%llu interrupted=%llu"
		      KFI_RESULT_FORMAT KFI_ARGS_FORMAT " flags=0x%x",
		      kfi_func(__entry->func), kfi_func(__entry->call_site), __entry->calltime,
		      __entry->duration, __entry->self, __entry->depth, __entry->sleeping,
		      __entry->runnable, __entry->preempted, __entry->interrupted,
		      __entry->result, __entry->error, __entry->result_type, __entry->nr_args,
		      __entry->arg1, __entry->arg2, __entry->arg3, __entry->arg4, __entry->arg5,
		      __entry->arg6, __entry->flags));

#endif /* _TRACE_KFI_H */

#include <trace/define_trace.h>
