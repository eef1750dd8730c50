// SPDX-License-Identifier: GPL-2.0
/*
 * The set memory_events: allocations, frees and page faults. The record of a free has
 * the same pointer as the record of its allocation.
 */
#include <linux/mm.h>
#include <linux/slab.h>
#include <trace/events/kmem.h>
#include <trace/kptrace_frees.h>

#include "sets.h"

DEFINE_TRACE(kptrace_free_bulk,
	     TP_PROTO(unsigned long call_site, void * const *objects, size_t nr),
	     TP_ARGS(call_site, objects, nr));
DEFINE_TRACE(kptrace_free_rcu,
	     TP_PROTO(unsigned long call_site, const void *object),
	     TP_ARGS(call_site, object));

static __always_inline void report(void *point, const void *ptr, unsigned long bytes, gfp_t gfp,
				   unsigned long call_site)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_memory(&hit, ptr, bytes, gfp, call_site);
}

static void allocated(void *point, unsigned long call_site, const void *ptr, size_t wanted,
		      size_t got, gfp_t gfp, int node)
{
	report(point, ptr, wanted, gfp, call_site);
}

/* kfree(NULL) is common, and does nothing. */
static void freed(void *point, unsigned long call_site, const void *ptr)
{
	if (!ZERO_OR_NULL_PTR(ptr))
		report(point, ptr, 0, 0, call_site);
}

/* Log this at once: the real free may come seconds later, in a task that is not traced. */
static void freed_by_rcu(void *point, unsigned long call_site, const void *ptr)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		kptrace_log_free(&hit, "kfree_rcu", ptr, call_site);
}

static void object_allocated(void *point, unsigned long call_site, const void *ptr,
			     struct kmem_cache *cache, gfp_t gfp, int node)
{
	report(point, ptr, kmem_cache_size(cache), gfp, call_site);
}

static void object_freed(void *point, unsigned long call_site, const void *ptr,
			 const struct kmem_cache *cache)
{
	report(point, ptr, kmem_cache_size((struct kmem_cache *)cache), 0, call_site);
}

/* Each object counts as one hit. */
static void objects_freed(void *point, unsigned long call_site, void * const *objects, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		struct kptrace_hit hit = kptrace_hit(point);

		if (kptrace_enter(&hit))
			kptrace_log_free(&hit, "kmem_cache_free_bulk", objects[i], call_site);
	}
}

static void pages_allocated(void *point, struct page *page, unsigned int order, gfp_t gfp,
			    int migrate_type)
{
	report(point, page, PAGE_SIZE << order, gfp, 0);
}

static void pages_freed(void *point, struct page *page, unsigned int order)
{
	report(point, page, PAGE_SIZE << order, 0, 0);
}

/* __vmalloc_node_range(size, align, start, end, gfp, ...) is behind every kind of vmalloc. */
static void log_vmalloc(struct kptrace_hit *hit, const struct kptrace_call *call, long ret)
{
	kptrace_log_memory(hit, (void *)ret, call->args[0], (__force gfp_t)call->args[4],
			   call->call_site);
}

static void log_vfree(struct kptrace_hit *hit, const unsigned long *args)
{
	kptrace_log_memory(hit, (void *)args[0], 0, 0, hit->ip);
}

static const struct kptrace_def defs[] = {
	{ "kmalloc", KPTRACE_MEMORY, KPTRACE_HOOKS(KPTRACE_HOOK(kmalloc, allocated)),
	  .freed_by = { "kfree", "kmem_cache_free" } },
	{ "kfree", KPTRACE_MEMORY,
	  KPTRACE_HOOKS(KPTRACE_HOOK(kfree, freed),
			KPTRACE_HOOK(kptrace_free_rcu, freed_by_rcu)) },
	{ "kmem_cache_alloc", KPTRACE_MEMORY,
	  KPTRACE_HOOKS(KPTRACE_HOOK(kmem_cache_alloc, object_allocated)),
	  .freed_by = { "kfree", "kmem_cache_free" } },
	{ "kmem_cache_free", KPTRACE_MEMORY,
	  KPTRACE_HOOKS(KPTRACE_HOOK(kmem_cache_free, object_freed),
			KPTRACE_HOOK(kptrace_free_bulk, objects_freed)) },
	{ "alloc_pages", KPTRACE_MEMORY,
	  KPTRACE_HOOKS(KPTRACE_HOOK(mm_page_alloc, pages_allocated)),
	  .freed_by = { "free_pages" } },
	{ "free_pages", KPTRACE_MEMORY, KPTRACE_HOOKS(KPTRACE_HOOK(mm_page_free, pages_freed)) },
	{ "vmalloc", KPTRACE_MEMORY, .symbols = { "__vmalloc_node_range_noprof" }, .nr_args = 1,
	  .log_return = log_vmalloc, .freed_by = { "vfree" } },
	{ "vfree", KPTRACE_MEMORY, .symbols = { "vfree" }, .log_entry = log_vfree },
	/* The arguments are the mapping, the address and the FAULT_FLAG_* bits. */
	{ "page_fault", KPTRACE_MEMORY, .symbols = { "handle_mm_fault" }, .nr_args = 3 },
};

const struct kptrace_table kptrace_memory_table = { defs, ARRAY_SIZE(defs) };
