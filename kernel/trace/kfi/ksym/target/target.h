/* SPDX-License-Identifier: GPL-2.0 */
/* The memory that a request names: finding it, and checking that it may be watched */
#ifndef _KFI_KSYM_TARGET_H
#define _KFI_KSYM_TARGET_H

#include <linux/percpu.h>

#include "../config/request.h"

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

/* The address of the copy of @range that @cpu uses */
static inline unsigned long ksym_range_on(const struct ksym_range *range, unsigned int cpu)
{
	if (!range->percpu)
		return range->start;
	return (unsigned long)per_cpu_ptr((void __percpu __force *)range->start, cpu);
}

/* target.c */
enum kfi_error ksym_target_find(struct ksym_request *request, struct ksym_range *range,
				struct module **owner);
bool ksym_is_percpu(unsigned long address);
bool ksym_ranges_overlap(const struct ksym_range *a, const struct ksym_range *b);
bool ksym_range_in_module(const struct ksym_range *range, const struct module *mod);

/* forbidden.c. This takes trace_types_lock. */
enum kfi_error ksym_target_check(const struct ksym_range *range,
				 const struct ksym_request *request);

#endif /* _KFI_KSYM_TARGET_H */
