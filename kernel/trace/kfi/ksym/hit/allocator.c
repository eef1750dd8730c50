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
	"build_detached_freelist*", "___cache_free", "___slab_alloc", "__slab_free*", "slab_free*",
	"free_large_kmalloc", "free_slab", "__free_slab", "rcu_free_slab", "deactivate_slab",
	"flush_cpu_slab", "free_to_partial_list*", "__put_partials", "slub_cpu_dead",
	"validate_slab_cache", "*sheaf*", "*sheaves*", "deferred_percpu_work_fn", "qlist_free_all",
	"*alloc*_pages*_noprof", "get_page_from_freelist", "free_pages", "*_free_pages",
	"*_free_pages_ok", "*free_frozen_pages", "free_unref_*", "vfree",
};

/* The last of the tracer's own frames in a free */
static const char * const hooks[] = { "__ksym_slab_free", "ksym_page_freed" };

/* An allocator that is short of memory calls other code, which is not the allocator's. */
static const char * const reclaim[] = { "*shrink_slab*", "shrink_node*", "try_to_*pages" };

/* Those who look names up, each of whom can interrupt the one before */
enum asker { FREE, FREE_IN_NMI, HIT, NR_ASKERS };

static DEFINE_PER_CPU(char [NR_ASKERS][KSYM_NAME_LEN], ksym_names);

/* Returns "" for the code of a module. */
static const char *name_of(unsigned long ip, enum asker asker)
{
	char *name = (*this_cpu_ptr(&ksym_names))[asker];

	return core_kernel_text(ip) && !lookup_symbol_name(ip, name) ? name : "";
}

static bool matches(const char *name, const char * const *globs, size_t nr)
{
	while (nr--) {
		if (glob_match(globs[nr], name))
			return true;
	}
	return false;
}

/* The number of @frames up to and with the allocator's outermost, or 0 if it has none there */
static unsigned int allocator_depth(unsigned long *frames, unsigned int nr, enum asker asker)
{
	unsigned int depth = 0;

	/* An interrupt is not the allocator's, even if it has interrupted that. */
	nr = filter_irq_stacks(frames, nr);
	for (unsigned int i = 0; i < nr; i++) {
		const char *name = name_of(frames[i], asker);

		if (matches(name, reclaim, ARRAY_SIZE(reclaim)))
			break;
		if (matches(name, allocators, ARRAY_SIZE(allocators)) ||
		    matches(name, hooks, ARRAY_SIZE(hooks)))
			depth = i + 1;
	}
	return depth;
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
	bool found;

	pause_graph_tracing();
	found = allocator_depth(frames, hit->nr_frames, HIT);
	for (unsigned int i = filter_irq_stacks(frames, hit->nr_frames); !found && i--;)
		found = is_in_pool(frames[i], hit);
	unpause_graph_tracing();
	return found;
}

/* In a hook on a free, with interrupts off: fill in the caller of the allocator. */
void ksym_find_freer(struct ksym_cause *cause)
{
	const unsigned int nr = stack_trace_save(cause->frames, ARRAY_SIZE(cause->frames), 0);
	const enum asker asker = in_nmi() ? FREE_IN_NMI : FREE;
	const unsigned int first = allocator_depth(cause->frames, nr, asker);

	cause->nr_frames = nr - first;
	memmove(cause->frames, cause->frames + first, cause->nr_frames * sizeof(*cause->frames));
	cause->ip = cause->nr_frames ? cause->frames[0] : 0;
}
