/* SPDX-License-Identifier: GPL-2.0 */
/* What tracer.c, event.c and boot.c share */
#ifndef _KFI_KSYM_TRACER_H
#define _KFI_KSYM_TRACER_H

#include "watches/watches.h"

#define KSYM_TRACER_NAME "ksym_tracer"

extern struct kfi_producer ksym_producer;

/* event.c */
extern struct trace_event_call * const ksym_event_calls[1];

/* boot.c */
void ksym_set_boot_watches(void);

#endif /* _KFI_KSYM_TRACER_H */
