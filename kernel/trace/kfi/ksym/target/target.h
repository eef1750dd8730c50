/* SPDX-License-Identifier: GPL-2.0 */
/* The memory that a request names: finding it, and checking that it may be watched */
#ifndef _KFI_KSYM_TARGET_H
#define _KFI_KSYM_TARGET_H

#include <linux/percpu.h>

#include "../config/request.h"
#include "memory.h"

/**
 * struct ksym_range - some bytes of the kernel's memory
 * @start: an address, or the value of a per-CPU pointer
 * @len: the number of bytes
 * @percpu: each CPU has its own copy
 */
struct ksym_range {
	unsigned long	start;
	unsigned long	len;
	bool		percpu;
};

/**
 * struct ksym_target - what a request begins with
 * @range: the watched bytes, the first pointer, or the first byte of the function
 * @owner: the module of @range or NULL, on which a reference is held
 * @until_owner: the same for the function of "until"
 */
struct ksym_target {
	struct ksym_range	range;
	struct module		*owner;
	struct module		*until_owner;
};

/* The address of the copy of @range that @cpu uses */
static inline unsigned long ksym_range_on(const struct ksym_range *range, unsigned int cpu)
{
	if (!range->percpu)
		return range->start;
	return (unsigned long)per_cpu_ptr((void __percpu __force *)range->start, cpu);
}

/* target.c */
enum kfi_error ksym_target_find(struct ksym_request *request, struct ksym_target *target);
void ksym_target_put(const struct ksym_target *target);
bool ksym_is_percpu(unsigned long address);
bool ksym_ranges_overlap(const struct ksym_range *a, const struct ksym_range *b);
bool ksym_range_in_module(const struct ksym_range *range, const struct module *mod);

/* forbidden.c. Only the last may be called in any context, and only after the first. */
void ksym_find_forbidden(void);
bool ksym_is_in_task_or_instance(const struct ksym_range *range);
bool ksym_is_forbidden(const struct ksym_range *range, enum ksym_mode mode);

/* check.c. The first takes trace_types_lock. */
enum kfi_error ksym_target_check(const struct ksym_range *range,
				 const struct ksym_request *request);
bool ksym_object_peek(unsigned long address, unsigned long len, u64 *value);
bool ksym_object_is_safe(const struct ksym_range *range, enum ksym_mode mode, unsigned long *pfn);

#endif /* _KFI_KSYM_TARGET_H */
