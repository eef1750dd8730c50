/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bodies of the probes around a callback that cannot sleep, such as a timer's.
 * They are inline so that kptrace_hit() sees the return address of the probe.
 */
#ifndef _KFI_KPTRACE_SETS_CALLBACK_H
#define _KFI_KPTRACE_SETS_CALLBACK_H

#include "sets.h"

static __always_inline void kptrace_callback_begins(struct kptrace_point *point, const void *func,
						    const void *object)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_callback(&hit, func, object);
	kptrace_push_handler(&hit, func);
}

/* The callback may have freed @object, so only its address is used. */
static __always_inline void kptrace_callback_ends(struct kptrace_point *point, const void *object)
{
	struct kptrace_hit hit = kptrace_hit(point);
	const void *func;

	if (kptrace_pop_handler(&hit, &func))
		kptrace_log_callback_return(&hit, func, object);
}

#endif /* _KFI_KPTRACE_SETS_CALLBACK_H */
