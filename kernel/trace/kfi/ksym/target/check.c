// SPDX-License-Identifier: GPL-2.0
/*
 * Decides whether memory may be watched: when a request is written, and again for each
 * object that is found at run time. The second check runs in any context, so it can neither
 * take a lock nor walk the tasks, and finds the same dangers by what the memory is part of.
 */
#include <linux/ioport.h>
#include <linux/kfence.h>
#include <linux/magic.h>
#include <linux/mm.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>
#include <asm/sections.h>
#ifdef CONFIG_ARM64
#include <asm/stacktrace.h>
#endif

#include "../../../../../mm/slab.h"
#include "../../core/core.h"
#include "target.h"

/* The slab cache of struct task_struct */
static struct kmem_cache *task_cache __read_mostly;

static bool is_user_address(unsigned long address)
{
	/* The kernel has the upper half on both architectures. */
	return (long)address >= 0;
}

/* Reading a device's register may change it, so the tracer reads only RAM. */
static bool is_ram(unsigned long address)
{
	const void *pointer = (const void *)address;
	const struct page *page;

	if (__is_kernel(address))
		return true;
	if (!is_vmalloc_or_module_addr(pointer))
		return virt_addr_valid(pointer) && page_is_ram(PHYS_PFN(__pa(pointer)));

	page = vmalloc_to_page(pointer);
	return page && page_is_ram(page_to_pfn(page));
}

static bool is_init_memory(unsigned long address)
{
	const struct module *mod;

	guard(preempt)();
	mod = __module_address(address);
	return mod ? within_module_init(address, mod) : init_section_contains((void *)address, 1);
}

static bool is_code(unsigned long address)
{
	return is_kernel_text(address) || is_module_text_address(address);
}

static enum kfi_error check_address(unsigned long address)
{
	if (is_user_address(address))
		return KFI_ERR_USER_ADDRESS;
	if (is_init_memory(address))
		return KFI_ERR_INIT_DATA;
	if (is_code(address))
		return KFI_ERR_CODE;
	return is_ram(address) ? KFI_OK : KFI_ERR_NOT_RAM;
}

static bool is_aligned(unsigned long start, unsigned long len)
{
	return IS_ALIGNED(start, len <= KSYM_PIECE_MAX ? len : sizeof(u32));
}

static bool offsets_are_aligned(const struct ksym_request *request)
{
	const struct ksym_when *when = &request->options.when;
	const struct ksym_path *path = &request->path;

	for (unsigned int i = 0; i < path->nr_pointers; i++) {
		if (!is_aligned(path->offsets[i],
				i + 1 < path->nr_pointers ? sizeof(void *) : request->len))
			return false;
	}
	return !when->len || is_aligned(when->offset, when->len);
}

static enum kfi_error check_memory(const struct ksym_range *range, enum ksym_mode mode,
				   bool must_be_aligned)
{
	unsigned long start = ksym_range_on(range, cpumask_first(cpu_possible_mask));
	enum kfi_error err = check_address(start) ?: check_address(start + range->len - 1);

	if (err)
		return err;
	if (must_be_aligned && !is_aligned(start, range->len))
		return KFI_ERR_MISALIGNED;
	if (ksym_is_forbidden(range, mode) || ksym_is_in_task_or_instance(range))
		return KFI_ERR_FORBIDDEN;
	return KFI_OK;
}

static enum kfi_error check_function(unsigned long address)
{
	if (!IS_ENABLED(CONFIG_KRETPROBES))
		return KFI_ERR_NO_KPROBES;
	if (is_init_memory(address))
		return KFI_ERR_INIT_CODE;
	return is_code(address) ? kfi_kprobe_check(address) : KFI_ERR_NOT_FUNCTION;
}

/* Returns KFI_OK if @request, which begins with @range, may be armed, or else the reason. */
enum kfi_error ksym_target_check(const struct ksym_range *range, const struct ksym_request *request)
{
	enum kfi_error err;

	ksym_find_forbidden();
	if (!ksym_request_moves(request))
		return check_memory(range, request->mode, request->len);

	/* Only the first idle task is not from that cache, and it writes no request. */
	task_cache = virt_to_slab(current)->slab_cache;

	if (!offsets_are_aligned(request))
		return KFI_ERR_MISALIGNED;
	err = ksym_request_has_function(request) ? check_function(range->start) :
						   check_memory(range, KSYM_WRITE, true);
	if (err || !request->options.until_arg)
		return err;
	return check_function(request->options.until.address);
}

/* As is_ram(), which takes a lock. Returns NULL for what is not RAM, or may not be. */
static struct page *page_of(unsigned long address)
{
	const void *pointer = (const void *)address;
	struct page *page;

	if (__is_kernel(address))
		return virt_to_page(lm_alias(pointer));

	/* x86 maps all of the first megabyte, with the devices that are there. */
	if (!is_vmalloc_or_module_addr(pointer)) {
		if (!virt_addr_valid(pointer) || (IS_ENABLED(CONFIG_X86) && __pa(pointer) < SZ_1M))
			return NULL;
		page = virt_to_page(pointer);
		return is_zone_device_page(page) ? NULL : page;
	}

	/* A reserved page is a device's, or is an alias such as that of x86's interrupt stack. */
	page = vmalloc_to_page(pointer);
	return page && pfn_valid(page_to_pfn(page)) && !PageReserved(page) ? page : NULL;
}

/* Read a member of an object that is not known to be RAM. Any context, with interrupts off. */
bool ksym_object_peek(unsigned long address, unsigned long len, u64 *value)
{
	return !is_user_address(address) && IS_ALIGNED(address, len) && page_of(address) &&
	       ksym_peek(address, len, value);
}

/* This finds a task that is still being made too. */
static bool is_thread_info(const struct slab *slab, void *start)
{
	if (slab->slab_cache != task_cache)
		return false;
	return is_kfence_address(start) ||
	       start < nearest_obj(task_cache, slab, start) + sizeof(struct thread_info);
}

/* The stack of a task is aligned to its size, and begins with a mark. */
static bool is_stack(unsigned long address)
{
	u64 first;
#ifdef CONFIG_ARM64
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (in_range(address, (unsigned long)per_cpu(irq_stack_ptr, cpu), IRQ_STACK_SIZE))
			return true;
	}
#endif
	return ksym_object_peek(round_down(address, THREAD_SIZE), sizeof(first), &first) &&
	       first == STACK_END_MAGIC;
}

/**
 * ksym_object_is_safe - may some bytes that were found at run time be watched?
 * @range: the bytes, for a request that ksym_target_check() has accepted
 * @mode: the accesses to trap
 * @pfn: set to the page that the bytes begin in
 *
 * Context: Any, with interrupts off.
 * Return: true if they may.
 */
bool ksym_object_is_safe(const struct ksym_range *range, enum ksym_mode mode, unsigned long *pfn)
{
	const unsigned long start = range->start, last = start + range->len - 1;
	const struct slab *slab;
	struct page *page;

	if (is_user_address(start) || last < start)
		return false;
	page = page_of(start);
	if (!page || !page_of(last))
		return false;
	*pfn = page_to_pfn(page);

	slab = virt_addr_valid((void *)start) ? virt_to_slab((void *)start) : NULL;
	if (slab)
		return !is_thread_info(slab, (void *)start) && !is_thread_info(slab, (void *)last);

	return !is_init_memory(start) && !is_code(start) && !is_stack(start) && !is_stack(last) &&
	       !ksym_is_forbidden(range, mode);
}
