// SPDX-License-Identifier: GPL-2.0
/* Making, arming and disarming the points on the kernel's functions. See function.h. */
#include <linux/ftrace.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "function.h"
#include "missed.h"
#include "probes.h"

/* errors.c names it. */
#define FUNCTIONS_MAX	2048

/* Unregistering waits for RCU, once for this many. */
#define BATCH		64

bool kptrace_is_freed_code(const struct kptrace_symbol *symbol)
{
	if (!symbol->mod)
		return is_kernel_inittext(symbol->address);
	return within_module_init(symbol->address, symbol->mod) && !module_is_coming(symbol->mod);
}

/* register_kprobe() leaves this check to its callers. */
static bool is_notrace(unsigned long address)
{
#if defined(CONFIG_DYNAMIC_FTRACE) && !defined(CONFIG_KPROBE_EVENTS_ON_NOTRACE)
	unsigned long size, offset;

	return kallsyms_lookup_size_offset(address, &size, &offset) &&
	       !ftrace_location_range(address, address + size - 1);
#else
	return false;
#endif
}

static bool can_return(const char *symbol)
{
	/* __switch_to does return, but to another task. */
	static const char * const never[] = {
		"__switch_to", "cpu_startup_entry", "do_exit", "do_group_exit", "do_task_dead",
		"kthread_complete_and_exit", "kthread_exit", "make_task_dead", "panic",
	};

	return match_string(never, ARRAY_SIZE(never), symbol) < 0;
}

static void place(struct kptrace_function *function, const struct kptrace_symbol *symbol)
{
	function->address = symbol->address;
	function->mod = symbol->mod;
	if (within_kprobe_blacklist(symbol->address))
		function->point.trouble = KFI_ERR_NOKPROBE;
	else if (is_notrace(symbol->address))
		function->point.trouble = KFI_ERR_PROBE_NOTRACE;
	else
		function->point.trouble = KFI_OK;
}

/* The records go by the name that was asked for, if that was one. */
static const char *record_name(const struct kptrace_item *item, const struct kptrace_symbol *symbol)
{
	const char *typed = item->line->symbol;

	if (kfi_is_glob(typed) || strstarts(typed, "0x"))
		return symbol->name;
	return strchr(typed, ':') ? strchr(typed, ':') + 1 : typed;
}

static struct kptrace_function *new_function(const struct kptrace_item *item,
					     const struct kptrace_symbol *symbol,
					     const char *target)
{
	const char *name = record_name(item, symbol);
	size_t name_size = strlen(name) + 1, target_size = strlen(target) + 1;
	struct kptrace_function *function;

	function = kzalloc(struct_size(function, text, name_size + target_size), GFP_KERNEL);
	if (!function)
		return NULL;

	function->point = (struct kptrace_point){
		.name = memcpy(function->text, name, name_size),
		.name_size = name_size,
		.target = memcpy(function->text + name_size, target, target_size),
		.source = KPTRACE_FUNCTION,
		.has_return = can_return(symbol->name),
	};
	place(function, symbol);
	return function;
}

/* The point at this address or, if its module has come back, the one that it had */
static struct kptrace_function *find_function(struct kptrace_plan *plan,
					      const struct kptrace_symbol *symbol,
					      const char *target)
{
	struct kptrace_function *function, *gone = NULL;

	list_for_each_entry(function, &plan->functions, node) {
		if (function->address == symbol->address)
			return function;
		if (!gone && !function->address && !strcmp(function->point.target, target))
			gone = function;
	}

	if (gone)
		place(gone, symbol);
	return gone;
}

/* Give @item a row for the function @symbol. */
enum kfi_error kptrace_function_add(struct kptrace_plan *plan, struct kptrace_item *item,
				    const struct kptrace_symbol *symbol)
{
	char *target __free(kfree) = kasprintf(GFP_KERNEL, "%s%s%s",
					       symbol->mod ? module_name(symbol->mod) : "",
					       symbol->mod ? ":" : "", symbol->name);
	struct kptrace_function *function;

	if (!target)
		return KFI_ERR_NO_MEMORY;

	function = find_function(plan, symbol, target);
	if (!function) {
		function = new_function(item, symbol, target);
		if (!function)
			return KFI_ERR_NO_MEMORY;
		if (!function->point.trouble && plan->nr_functions == FUNCTIONS_MAX) {
			kfree(function);
			return KFI_ERR_MANY_PROBES;
		}
		plan->nr_functions += !function->point.trouble;
		/* missed.c walks the running plan with no lock. */
		list_add_tail_rcu(&function->point.node, &plan->points);
		list_add_tail_rcu(&function->node, &plan->functions);
	}

	/* A predefined point keeps its records, whoever else names its function. */
	if (item->def && !function->point.armed) {
		function->point.def = item->def;
		function->point.name = item->def->name;
		function->point.name_size = strlen(item->def->name) + 1;
		function->point.has_return &= !item->def->log_entry;
	}
	return kptrace_add_row(item, &function->point);
}

void kptrace_function_free(struct kptrace_point *point)
{
	kfree(function_of(point, point));
}

unsigned long kptrace_function_misses(const struct kptrace_point *point)
{
	const struct kptrace_function *function = function_of(point, point);

	return function->old_misses + READ_ONCE(function->probe.nmissed);
}

/* kprobes takes such a probe without complaint, but it never fires. */
static bool needs_absent_ftrace(const struct kptrace_function *function)
{
#ifdef CONFIG_KPROBES_ON_FTRACE
	return !READ_ONCE(ftrace_enabled) && ftrace_location(function->address);
#else
	return false;
#endif
}

enum kfi_error kptrace_function_arm(struct kptrace_point *point)
{
	struct kptrace_function *function = function_of(point, point);
	int ret;

	if (needs_absent_ftrace(function)) {
		WRITE_ONCE(point->trouble, KFI_ERR_FTRACE_OFF);
		return KFI_OK;
	}

	function->old_misses = kptrace_function_misses(point);
	function->probe = (struct kprobe){
		.addr = (kprobe_opcode_t *)function->address,
		.pre_handler = kptrace_function_entered,
	};
	WRITE_ONCE(function->logged_misses, 0);

	ret = register_kprobe(&function->probe);
	if (!ret && (point->wanted & KPTRACE_RETURN_DUTIES)) {
		ret = kptrace_add_first_pool(function);
		if (ret)
			unregister_kprobe(&function->probe);
	}

	if (ret == -ENOMEM)
		return KFI_ERR_NO_MEMORY;
	point->armed = !ret;
	point->trouble = ret ? KFI_ERR_KPROBE_FAILED : KFI_OK;
	return KFI_OK;
}

static void start_leaving(struct kptrace_function *function)
{
	function->leaving = function->point.armed;
	function->point.armed = false;
	/* Otherwise an entry would count as a missed return once the pools are gone. */
	WRITE_ONCE(function->point.duties, 0);
}

static noinline_for_stack void remove_pools(struct kptrace_plan *plan)
{
	struct kptrace_function *function;
	struct kretprobe *batch[BATCH];
	unsigned int nr = 0;

	list_for_each_entry(function, &plan->functions, node) {
		while (function->leaving && function->nr_pools) {
			batch[nr++] = &function->pools[--function->nr_pools].probe;
			if (nr == BATCH) {
				unregister_kretprobes(batch, nr);
				nr = 0;
			}
		}
	}
	unregister_kretprobes(batch, nr);
}

static noinline_for_stack void remove_kprobes(struct kptrace_plan *plan)
{
	struct kptrace_function *function;
	struct kprobe *batch[BATCH];
	unsigned int nr = 0;

	list_for_each_entry(function, &plan->functions, node) {
		if (!function->leaving)
			continue;
		function->leaving = false;
		batch[nr++] = &function->probe;
		if (nr == BATCH) {
			unregister_kprobes(batch, nr);
			nr = 0;
		}
	}
	unregister_kprobes(batch, nr);
}

/* The pools go first, since their handler counts on that of the kprobe to run after it. */
static void finish_leaving(struct kptrace_plan *plan)
{
	remove_pools(plan);
	remove_kprobes(plan);
}

void kptrace_functions_disarm(struct kptrace_plan *plan)
{
	struct kptrace_function *function;

	list_for_each_entry(function, &plan->functions, node)
		start_leaving(function);
	finish_leaving(plan);
}

/* The code of @mod is about to be freed. Its points keep their counts. */
void kptrace_functions_forget(struct kptrace_plan *plan, const struct module *mod, bool only_init)
{
	struct kptrace_function *function;

	kptrace_collect_misses();
	list_for_each_entry(function, &plan->functions, node) {
		if (function->mod != mod || !function->address ||
		    (only_init && !within_module_init(function->address, mod)))
			continue;
		start_leaving(function);
		WRITE_ONCE(function->point.trouble,
			   only_init ? KFI_ERR_INIT_CODE : KFI_ERR_WAITING);
	}
	finish_leaving(plan);

	/* Not before, since a handler that was running has logged the address. */
	list_for_each_entry(function, &plan->functions, node) {
		if (function->point.trouble == KFI_ERR_INIT_CODE ||
		    function->point.trouble == KFI_ERR_WAITING)
			function->address = 0;
	}
}

/*
 * kernel.ftrace_enabled has been written, and @plan is running. Disarm the points
 * that this has blinded, and say so in the trace, or let them be armed again.
 * Returns true if any point has changed.
 */
bool kptrace_functions_follow_ftrace(struct kptrace_plan *plan)
{
	struct kptrace_function *function;
	bool changed = false;

	kptrace_collect_misses();
	list_for_each_entry(function, &plan->functions, node) {
		struct kptrace_point *point = &function->point;

		if (point->armed && needs_absent_ftrace(function)) {
			start_leaving(function);
			WRITE_ONCE(point->trouble, KFI_ERR_FTRACE_OFF);
			scoped_guard(preempt)
				kptrace_note_missed(point, KPTRACE_MISSED_POINTS, 1);
			changed = true;
		} else if (point->trouble == KFI_ERR_FTRACE_OFF && !needs_absent_ftrace(function)) {
			WRITE_ONCE(point->trouble, KFI_OK);
			changed = true;
		}
	}
	finish_leaving(plan);
	return changed;
}
