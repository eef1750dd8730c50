/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The frees that the kmem events do not show, for the memory set of kptrace. A
 * kprobe would miss those that interrupt the handler of another kprobe.
 */
#ifndef _TRACE_KPTRACE_FREES_H
#define _TRACE_KPTRACE_FREES_H

#include <linux/tracepoint.h>

#ifdef CONFIG_KFI_KPTRACE
/* kmem_cache_free_bulk() is about to free these objects. */
DECLARE_TRACE(kptrace_free_bulk,
	      TP_PROTO(unsigned long call_site, void * const *objects, size_t nr),
	      TP_ARGS(call_site, objects, nr));

/* kvfree_rcu() will free this object in a later batch. */
DECLARE_TRACE(kptrace_free_rcu,
	      TP_PROTO(unsigned long call_site, const void *object),
	      TP_ARGS(call_site, object));
#else
static inline void trace_kptrace_free_bulk(unsigned long call_site, void * const *objects,
					   size_t nr) { }
static inline void trace_kptrace_free_rcu(unsigned long call_site, const void *object) { }
#endif

#endif /* _TRACE_KPTRACE_FREES_H */
