// SPDX-License-Identifier: GPL-2.0
/*
 * Hears from the allocators when the memory of a watched object is freed, and when it is
 * given out again. A watch asks whether the memory holds its bytes, not whether it begins
 * at its pointer, since a struct socket or an inode is a part of a larger allocation.
 *
 * The hooks run in any context, at each allocation and free, while some watch moves.
 */
#include <linux/kasan.h>
#include <linux/ksym_tracer.h>
#include <linux/rculist.h>
#include <trace/events/kmem.h>

#include "objects.h"

DEFINE_STATIC_KEY_FALSE(ksym_objects_key);

/* The armed watches that move. Changed under ksym_lock, and read with preemption off. */
static LIST_HEAD(watches);

static bool holds(const void *object, size_t size, unsigned long address)
{
	return in_range(address, (unsigned long)kasan_reset_tag(object), size);
}

/* A stale pointer to a link must not lead a watch into the allocator's lists. */
static void end_links(struct ksym_watch *watch, const void *object, size_t size)
{
	for (unsigned int i = 0; i + 1 < watch->request.path.nr_pointers; i++) {
		struct ksym_link *link = &watch->object.links[i];

		if (holds(object, size, READ_ONCE(link->pointer)))
			WRITE_ONCE(link->is_freed, true);
	}
}

void __ksym_slab_free(const void *object, size_t size)
{
	struct ksym_watch *watch;
	struct ksym_view view;

	guard(preempt_notrace)();

	list_for_each_entry_lockless(watch, &watches, object.node) {
		end_links(watch, object, size);
		if (!ksym_object_get(&watch->object, &view) || ksym_phase_of(&view) != KSYM_LIVE)
			continue;
		if (holds(object, size, view.place.address))
			ksym_object_end(watch, &view, KSYM_FREED, NULL);
		else if (holds(object, size, view.place.root))
			ksym_object_drop(watch, &view, KSYM_FATE_LEFT);
	}
}

/* An object that still counts as live had been freed already when the watch took it. */
void __ksym_slab_alloc(const void *object, size_t size)
{
	struct ksym_watch *watch;
	struct ksym_view view;

	guard(preempt_notrace)();

	list_for_each_entry_lockless(watch, &watches, object.node) {
		if (ksym_object_get(&watch->object, &view) &&
		    holds(object, size, view.place.address))
			ksym_object_drop(watch, &view, KSYM_FATE_REUSED);
	}
}

static bool has_page(const struct page *page, unsigned int order, const struct ksym_view *view)
{
	return page && in_range(view->place.pfn, page_to_pfn(page), BIT(order));
}

static void ksym_page_freed(void *data, struct page *page, unsigned int order)
{
	struct ksym_watch *watch;
	struct ksym_view view;

	guard(preempt_notrace)();

	list_for_each_entry_lockless(watch, &watches, object.node) {
		end_links(watch, page_address(page), PAGE_SIZE << order);
		if (!ksym_object_get(&watch->object, &view))
			continue;
		if (has_page(page, order, &view))
			ksym_object_end(watch, &view, KSYM_PAGE_FREED, NULL);
		else if (ksym_phase_of(&view) == KSYM_LIVE &&
			 holds(page_address(page), PAGE_SIZE << order, view.place.root))
			ksym_object_drop(watch, &view, KSYM_FATE_LEFT);
	}
}

static void page_allocated(void *data, struct page *page, unsigned int order, gfp_t flags,
			   int migratetype)
{
	struct ksym_watch *watch;
	struct ksym_view view;

	guard(preempt_notrace)();

	list_for_each_entry_lockless(watch, &watches, object.node) {
		if (ksym_object_get(&watch->object, &view) && has_page(page, order, &view))
			ksym_object_drop(watch, &view, KSYM_FATE_REUSED);
	}
}

enum kfi_error ksym_frees_attach(struct ksym_watch *watch)
{
	if (list_empty(&watches)) {
		if (register_trace_mm_page_free(ksym_page_freed, NULL))
			return KFI_ERR_NO_MEMORY;
		if (register_trace_mm_page_alloc(page_allocated, NULL)) {
			unregister_trace_mm_page_free(ksym_page_freed, NULL);
			return KFI_ERR_NO_MEMORY;
		}
		static_branch_enable(&ksym_objects_key);
	}
	list_add_tail_rcu(&watch->object.node, &watches);
	return KFI_OK;
}

/* When this returns, no hook is using @watch. */
void ksym_frees_detach(struct ksym_watch *watch)
{
	list_del_rcu(&watch->object.node);
	if (list_empty(&watches)) {
		static_branch_disable(&ksym_objects_key);
		unregister_trace_mm_page_alloc(page_allocated, NULL);
		unregister_trace_mm_page_free(ksym_page_freed, NULL);
	}
	synchronize_rcu();
}
