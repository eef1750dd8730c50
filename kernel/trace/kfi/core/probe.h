/* SPDX-License-Identifier: GPL-2.0 */
/* For tables of probes on the kernel's tracepoints */
#ifndef _KFI_CORE_PROBE_H
#define _KFI_CORE_PROBE_H

#include <linux/tracepoint.h>

/*
 * @function as a constant for tracepoint_probe_register(). Its prototype is checked
 * against that of @event, as register_trace_*() would check it.
 */
#define KFI_CHECKED_PROBE(event, function)	\
	((char *)(function) +			\
	 0 * sizeof(check_trace_callback_type_##event((typeof(function) *)NULL), 0))

#endif /* _KFI_CORE_PROBE_H */
