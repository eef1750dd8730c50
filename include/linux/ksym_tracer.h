/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the slab allocator tells ksym_tracer. The kmem events would not do: they leave out
 * the objects that come and go in bulk, and an allocation's event follows its zeroing.
 */
#ifndef _LINUX_KSYM_TRACER_H
#define _LINUX_KSYM_TRACER_H

#include <linux/jump_label.h>
#include <linux/types.h>

#ifdef CONFIG_KFI_KSYM
DECLARE_STATIC_KEY_FALSE(ksym_objects_key);

void __ksym_slab_alloc(const void *object, size_t size);
void __ksym_slab_free(const void *object, size_t size);

/* @object, which may be NULL, is being given out. */
static __always_inline void ksym_slab_alloc(const void *object, size_t size)
{
	if (static_branch_unlikely(&ksym_objects_key))
		__ksym_slab_alloc(object, size);
}

/* @object is being freed, and the allocator has not written to it. A second call does nothing. */
static __always_inline void ksym_slab_free(const void *object, size_t size)
{
	if (static_branch_unlikely(&ksym_objects_key))
		__ksym_slab_free(object, size);
}
#else
static inline void ksym_slab_alloc(const void *object, size_t size) { }
static inline void ksym_slab_free(const void *object, size_t size) { }
#endif

#endif /* _LINUX_KSYM_TRACER_H */
