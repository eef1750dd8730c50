/* SPDX-License-Identifier: GPL-2.0 */
/* The probes of a callback that cannot sleep. Inline, for the sake of kptrace_hit(). */
#ifndef _KFI_KPTRACE_SETS_CALLBACK_H
#define _KFI_KPTRACE_SETS_CALLBACK_H

#include "../catalog.h"

static __always_inline void kptrace_callback_begins(struct kptrace_point *point, const void *func,
						    const void *object)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_callback(&hit, func, object);
	kptrace_push(&hit, func);
}

/* @object may have been freed. */
static __always_inline void kptrace_callback_ends(struct kptrace_point *point, const void *object)
{
	struct kptrace_hit hit = kptrace_hit(point);
	const void *func;

	if (kptrace_pop(&hit, &func))
		kptrace_log_callback_return(&hit, func, object);
}

#endif /* _KFI_KPTRACE_SETS_CALLBACK_H */
