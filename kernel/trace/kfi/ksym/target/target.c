// SPDX-License-Identifier: GPL-2.0
/* From the name of a variable or a function to its address and length */
#include <linux/cleanup.h>
#include <linux/kallsyms.h>
#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/preempt.h>
#include <linux/string.h>

#include "target.h"

/* As a module's name, this stands for the kernel itself. */
#define KERNEL_NAME	"vmlinux"

/**
 * struct search - a search for the symbols of one name
 * @name: the name to look for
 * @found: how many different addresses have the name
 * @symbol: the first match. Its length is the symbol's size, or an upper bound.
 * @has_size: the length is the exact size
 * @owner: the module of the first match, on which a reference is held
 */
struct search {
	const char		*name;
	unsigned int		found;
	struct ksym_range	symbol;
	bool			has_size;
	struct module		*owner;
};

/* Returns true for the first match. */
static bool add_match(struct search *search, unsigned long address)
{
	if (search->found && address == search->symbol.start)
		return false;
	if (search->found++)
		return false;
	search->symbol.start = address;
	return true;
}

static int match_in_kernel(void *search, unsigned long address)
{
	add_match(search, address);
	return 0;
}

/* ThinLTO gives a static variable a suffix if code that uses it is inlined elsewhere. */
static bool is_named(const char *symbol, const char *name)
{
	const size_t len = str_has_prefix(symbol, name);

	return len && (!symbol[len] || strstarts(symbol + len, ".llvm."));
}

static int match_renamed(void *data, const char *symbol, unsigned long address)
{
	struct search *search = data;

	if (is_named(symbol, search->name))
		add_match(search, address);
	return 0;
}

bool ksym_is_percpu(unsigned long address)
{
	return IS_ENABLED(CONFIG_SMP) &&
	       in_range(address, (unsigned long)__per_cpu_start, __per_cpu_end - __per_cpu_start);
}

static int end_at_next(void *data, const char *name, unsigned long address)
{
	struct ksym_range *symbol = data;

	if (address > symbol->start)
		symbol->len = address - symbol->start;
	return address > symbol->start;
}

static void search_kernel(struct search *search)
{
	struct ksym_range *symbol = &search->symbol;

	kallsyms_on_each_match_symbol(match_in_kernel, search->name, search);
	if (IS_ENABLED(CONFIG_LTO_CLANG_THIN) && !search->found)
		kallsyms_on_each_symbol(match_renamed, search);
	if (!search->found)
		return;

	symbol->percpu = ksym_is_percpu(symbol->start);

	/* Lookup by address misses x86's per-CPU symbols. They sort first; the walk is short. */
	if (!kallsyms_lookup_size_offset(symbol->start, &symbol->len, NULL))
		kallsyms_on_each_symbol(end_at_next, symbol);
}

static bool overlap(unsigned long a, unsigned long a_len, unsigned long b, unsigned long b_len)
{
	return a - b < b_len || b - a < a_len;
}

/* Does any CPU's copy of @a overlap that CPU's copy of @b? */
bool ksym_ranges_overlap(const struct ksym_range *a, const struct ksym_range *b)
{
	unsigned int cpu;

	if (!a->len || !b->len)
		return false;
	if (a->percpu == b->percpu)
		return overlap(a->start, a->len, b->start, b->len);

	for_each_possible_cpu(cpu) {
		if (overlap(ksym_range_on(a, cpu), a->len, ksym_range_on(b, cpu), b->len))
			return true;
	}
	return false;
}

#ifdef CONFIG_MODULES
static struct ksym_range percpu_area_of(const struct module *mod)
{
#ifdef CONFIG_SMP
	return (struct ksym_range){ (__force unsigned long)mod->percpu, mod->percpu_size, true };
#else
	return (struct ksym_range){ };
#endif
}

bool ksym_range_in_module(const struct ksym_range *range, const struct module *mod)
{
	const struct ksym_range percpu = percpu_area_of(mod);

	return (!range->percpu && within_module(range->start, mod)) ||
	       ksym_ranges_overlap(range, &percpu);
}

/*
 * Only a live module is certain to send MODULE_STATE_GOING later. The reference
 * holds that notification back until the watch is in its group.
 */
static bool get_live_module(struct module *mod)
{
	return mod->state == MODULE_STATE_LIVE && try_module_get(mod);
}

/* Unlike the kernel, a module keeps the true size of each symbol that was written in C. */
static void describe_module_symbol(const struct module *mod, const char *name,
				   struct search *search)
{
	const struct mod_kallsyms *table = rcu_dereference_sched(mod->kallsyms);
	const struct ksym_range percpu = percpu_area_of(mod);
	struct ksym_range *symbol = &search->symbol;

	symbol->percpu = in_range(symbol->start, percpu.start, percpu.len);
	symbol->len = ULONG_MAX - symbol->start;

	for (unsigned int i = 0; i < table->num_symtab; i++) {
		unsigned long address = table->symtab[i].st_value, size = table->symtab[i].st_size;

		if (table->strtab + table->symtab[i].st_name == name && size) {
			symbol->len = size;
			search->has_size = true;
			return;
		}
		if (address > symbol->start)
			symbol->len = min(symbol->len, address - symbol->start);
	}
}

static int match_in_module(void *data, const char *name, unsigned long address)
{
	struct search *search = data;
	struct module *mod;

	if (!is_named(name, search->name))
		return 0;

	guard(preempt)();

	/* A per-CPU variable is not in its module's memory, but its name is. */
	mod = __module_address((unsigned long)name);
	if (mod && add_match(search, address) && get_live_module(mod)) {
		search->owner = mod;
		describe_module_symbol(mod, name, search);
	}
	return 0;
}

static enum kfi_error search_modules(struct search *search, struct kfi_name *name)
{
	bool in_kernel = search->found;

	if (kfi_name_is_waiting(name))
		return KFI_ERR_NO_MODULE;

	module_kallsyms_on_each_symbol(name->module[0] ? name->module : NULL, match_in_module,
				       search);
	if (search->owner)
		strscpy(name->module, search->owner->name);
	return search->found == 1 && !in_kernel && !search->owner ? KFI_ERR_NO_MODULE : KFI_OK;
}

static enum kfi_error get_owner_of(unsigned long address, struct module **owner)
{
	struct module *mod;

	guard(preempt)();

	mod = __module_address(address);
	if (mod && !get_live_module(mod))
		return KFI_ERR_NO_MODULE;
	*owner = mod;
	return KFI_OK;
}
#else
static enum kfi_error search_modules(struct search *search, struct kfi_name *name)
{
	return name->module[0] ? KFI_ERR_NO_MODULE : KFI_OK;
}

static enum kfi_error get_owner_of(unsigned long address, struct module **owner)
{
	return KFI_OK;
}
#endif /* CONFIG_MODULES */

static enum kfi_error find_symbol_named(struct kfi_name *name, struct search *search)
{
	bool kernel_only = !strcmp(name->module, KERNEL_NAME);
	enum kfi_error err;

	if (kernel_only || !name->module[0])
		search_kernel(search);

	err = kernel_only ? KFI_OK : search_modules(search, name);
	if (err)
		return err;
	if (search->found > 1)
		return KFI_ERR_AMBIGUOUS;
	return search->found ? KFI_OK : KFI_ERR_NO_SYMBOL;
}

static unsigned long alignment_of(unsigned long address)
{
	return 1UL << __ffs(address | PAGE_SIZE);
}

/* The default length at an offset. No member is wider than its variable's alignment. */
static unsigned long member_len(const struct ksym_range *symbol, unsigned long room)
{
	return min3(rounddown_pow_of_two(room), alignment_of(symbol->start), KSYM_DEFAULT_LEN);
}

/*
 * The length of a whole variable, up to what one register covers. The gap to the
 * next symbol includes padding, which is shorter than that symbol's alignment.
 * Bytes that would take a second register are left out if all of them may be
 * padding, or a bool at an odd address would take three.
 */
static unsigned long whole_len(const struct search *search)
{
	const struct ksym_range *symbol = &search->symbol;
	unsigned long len = min_t(unsigned long, symbol->len, KSYM_PIECE_MAX);
	unsigned long aligned = alignment_of(symbol->start);

	if (!search->has_size && len > aligned &&
	    symbol->len - aligned < alignment_of(symbol->start + symbol->len))
		return aligned;
	return len;
}

/* Give @request only a length that the parser accepts, so that its text can be written back. */
static void cover_whole(struct ksym_request *request, const struct search *search,
			struct ksym_range *range)
{
	*range = search->symbol;
	range->len = whole_len(search);

	if (is_power_of_2(range->len) && IS_ALIGNED(range->start, range->len))
		request->len = range->len;
	if (search->has_size && search->symbol.len > range->len)
		request->full_size = search->symbol.len;
}

static enum kfi_error find_within(struct ksym_request *request, const struct search *search,
				  struct ksym_range *range)
{
	const unsigned long room = search->symbol.len - request->offset;

	if (request->offset >= search->symbol.len)
		return KFI_ERR_PAST_END;
	if (!request->len && !request->has_offset) {
		cover_whole(request, search, range);
		return KFI_OK;
	}

	request->len = request->len ?: member_len(&search->symbol, room);
	*range = search->symbol;
	range->start += request->offset;
	range->len = ksym_request_moves(request) ? sizeof(void *) : request->len;
	return range->len > room ? KFI_ERR_PAST_END : KFI_OK;
}

/* One CPU's copy is ordinary memory, which every CPU watches. */
static enum kfi_error choose_copy(const struct ksym_request *request, struct ksym_range *range)
{
	if (!request->has_cpu)
		return range->percpu && ksym_request_moves(request) ? KFI_ERR_WHICH_COPY : KFI_OK;
	if (request->cpu >= nr_cpu_ids || !cpu_possible(request->cpu))
		return KFI_ERR_NO_CPU;
	if (IS_ENABLED(CONFIG_SMP) && !range->percpu)
		return KFI_ERR_NOT_PERCPU;

	*range = (struct ksym_range){ ksym_range_on(range, request->cpu), range->len };
	return KFI_OK;
}

static enum kfi_error find_variable(struct ksym_request *request, struct ksym_target *target)
{
	struct search search = { .name = request->name.symbol };
	struct ksym_range *range = &target->range;
	enum kfi_error err;

	if (request->name.kind == KFI_NAME_ADDRESS) {
		request->len = request->len ?: KSYM_DEFAULT_LEN;
		range->start = request->name.address;
		range->len = ksym_request_moves(request) ? sizeof(void *) : request->len;
		return get_owner_of(range->start, &target->owner);
	}

	err = find_symbol_named(&request->name, &search);
	target->owner = search.owner;
	return err ?: find_within(request, &search, range) ?: choose_copy(request, range);
}

/* Set the address in @name. An allocator can be named as its callers spell it. */
static enum kfi_error find_function(struct kfi_name *name, struct module **owner)
{
	struct search search = { .name = name->symbol };
	enum kfi_error err = find_symbol_named(name, &search);

	if (err == KFI_ERR_NO_SYMBOL && kfi_name_modernize(name))
		err = find_symbol_named(name, &search);

	*owner = search.owner;
	name->address = search.symbol.start;
	return err == KFI_ERR_NO_SYMBOL ? KFI_ERR_NO_FUNC : err;
}

/**
 * ksym_target_find - find the memory, or the function, that a request begins with
 * @request: its length, its full size and the modules of its names are filled in
 * @target: all zero at first. The caller must call ksym_target_put(), even after an error.
 *
 * Return: KFI_OK, or why there is no such memory or function.
 */
enum kfi_error ksym_target_find(struct ksym_request *request, struct ksym_target *target)
{
	enum kfi_error err;

	if (ksym_request_has_function(request)) {
		err = find_function(&request->name, &target->owner);
		target->range = (struct ksym_range){ request->name.address, 1 };
	} else {
		err = find_variable(request, target);
	}

	if (err || !request->options.until_arg)
		return err;
	return find_function(&request->options.until, &target->until_owner);
}

void ksym_target_put(const struct ksym_target *target)
{
	module_put(target->owner);
	module_put(target->until_owner);
}
