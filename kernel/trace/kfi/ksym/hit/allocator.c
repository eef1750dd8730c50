// SPDX-License-Identifier: GPL-2.0
/*
 * Tells an allocator's code from its callers, by the names on the stack.
 *
 * An allocator keeps its lists in freed memory, poisons it, and zeroes it, all at times
 * that no hook brackets. Only an access to an object that has been freed comes here, so
 * the lookups cost nothing before. They take no lock.
 */
#include <linux/glob.h>
#include <linux/kallsyms.h>
#include <linux/stacktrace.h>

#include "hit.h"

/* Their entry points, and the functions that those reach by a tail call or from a worker */
static const char * const allocators[] = {
	"kfree", "kfree_nolock", "kfree_sensitive", "kvfree", "kvfree_atomic", "kvfree_rcu*",
	"kvfree_sensitive", "kmem_cache_*", "__kmem_cache_*", "*kmalloc*_noprof", "__kvmalloc*",
	"___cache_free", "___slab_alloc", "__slab_free*", "slab_free*", "free_large_kmalloc",
	"free_slab", "__free_slab", "rcu_free_slab", "deactivate_slab", "flush_cpu_slab",
	"free_to_partial_list*", "__put_partials", "slub_cpu_dead", "validate_slab_cache",
	"*sheaf*", "*sheaves*", "deferred_percpu_work_fn", "qlist_free_all",
	"*alloc*_pages*_noprof", "get_page_from_freelist", "free_pages", "*_free_pages",
	"*_free_pages_ok", "*free_frozen_pages", "free_unref_*", "vfree",
};

/* The last of the tracer's own frames in a free */
static const char * const hooks[] = { "__ksym_slab_free", "ksym_page_freed" };

/* For each context that can look names up: a task or an interrupt, and an NMI or a hit */
static DEFINE_PER_CPU(char [2][KSYM_NAME_LEN], ksym_names);

static bool is_named(unsigned long ip, const char * const *globs, size_t nr)
{
	char *name = (*this_cpu_ptr(&ksym_names))[!!in_nmi()];

	if (!core_kernel_text(ip) || lookup_symbol_name(ip, name))
		return false;

	while (nr--) {
		if (glob_match(globs[nr], name))
			return true;
	}
	return false;
}

static bool is_within(unsigned long ip, unsigned long function)
{
	unsigned long size, offset;

	return function && kallsyms_lookup_size_offset(ip, &size, &offset) &&
	       ip - offset == function;
}

/* An object that ends at "until" may be from a pool, whose allocator is those two functions. */
static bool is_in_pool(unsigned long ip, const struct ksym_hit *hit)
{
	const struct ksym_request *request = &hit->slot->watch->request;

	return ksym_phase_of(&hit->view) == KSYM_GIVEN_BACK &&
	       (is_within(ip, request->options.until.address) ||
		(request->path.source == KSYM_FROM_RESULT && is_within(ip, request->name.address)));
}

/* In the debug exception: has an allocator made this access to a freed object? */
bool ksym_is_allocator(struct ksym_hit *hit)
{
	unsigned long *frames = ksym_stack_of(hit);
	bool found = false;
	unsigned int nr;

	pause_graph_tracing();
	/* An interrupt is not the allocator's, even if it has interrupted that. */
	nr = filter_irq_stacks(frames, hit->nr_frames);
	while (nr-- && !found)
		found = is_named(frames[nr], allocators, ARRAY_SIZE(allocators)) ||
			is_in_pool(frames[nr], hit);
	unpause_graph_tracing();
	return found;
}

/* In a hook on a free, with interrupts off: fill in the caller of the allocator. */
void ksym_find_freer(struct ksym_cause *cause)
{
	unsigned int nr, first = 0;

	pause_graph_tracing();
	nr = stack_trace_save(cause->frames, ARRAY_SIZE(cause->frames), 0);
	for (unsigned int i = 0; i < filter_irq_stacks(cause->frames, nr); i++) {
		if (is_named(cause->frames[i], hooks, ARRAY_SIZE(hooks)) ||
		    is_named(cause->frames[i], allocators, ARRAY_SIZE(allocators)))
			first = i + 1;
	}
	unpause_graph_tracing();

	cause->nr_frames = nr - first;
	memmove(cause->frames, cause->frames + first, cause->nr_frames * sizeof(*cause->frames));
	cause->ip = cause->nr_frames ? cause->frames[0] : 0;
}
