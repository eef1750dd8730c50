/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KPTRACE_EVENTS_H
#define _KFI_KPTRACE_EVENTS_H

#include <linux/trace_events.h>

int kptrace_event_reg(struct trace_event_call *call, enum trace_reg type, void *data);
int kptrace_register_entries(void);

#endif /* _KFI_KPTRACE_EVENTS_H */
