// SPDX-License-Identifier: GPL-2.0
/* Creates, arms and disarms the points on kernel functions, which function.h describes. */
#include <linux/module.h>
#include <linux/slab.h>

#include "function.h"

/* A message in text/errors.c quotes this limit. */
#define FUNCTIONS_MAX	2048

/* Probes are unregistered this many at a time, since each call waits for a grace period. */
#define BATCH		64

/* Is @symbol in init code, which has been freed or is about to be? */
bool kptrace_is_freed_code(const struct kptrace_symbol *symbol)
{
	if (!symbol->mod)
		return is_kernel_inittext(symbol->address);
	return within_module_init(symbol->address, symbol->mod) && !module_is_coming(symbol->mod);
}

static bool can_return(const char *symbol)
{
	/* __switch_to() does return, but in another task. */
	static const char * const never[] = {
		"__switch_to", "cpu_startup_entry", "do_exit", "do_group_exit", "do_task_dead",
		"kthread_complete_and_exit", "kthread_exit", "make_task_dead", "panic",
	};

	return match_string(never, ARRAY_SIZE(never), symbol) < 0;
}

static int count_symbol(void *count, unsigned long address)
{
	++*(unsigned int *)count;
	return 0;
}

/* The caller keeps the module loaded, and may hold module_mutex. */
static bool has_twin(const struct kptrace_symbol *symbol)
{
	unsigned int count = 0;

#ifdef CONFIG_MODULES
	if (symbol->mod) {
		const struct mod_kallsyms *table;

		guard(preempt)();
		table = rcu_dereference_sched(symbol->mod->kallsyms);
		for (unsigned int i = 0; i < table->num_symtab; i++)
			count += !strcmp(table->strtab + table->symtab[i].st_name, symbol->name);
		return count > 1;
	}
#endif
	kallsyms_on_each_match_symbol(count_symbol, symbol->name, &count);
	return count > 1;
}

static struct kfi_signature signature_of(const struct kptrace_symbol *symbol)
{
	struct kfi_prototype prototype;
	struct kfi_types types;

	kfi_types_open(&types, symbol->mod ? module_name(symbol->mod) : "", false);
	kfi_prototype_of(&types, symbol->name, &prototype);
	kfi_types_close(&types);
	return prototype.signature.result && has_twin(symbol) ? KFI_NO_SIGNATURE :
								prototype.signature;
}

static void place(struct kptrace_function *function, const struct kptrace_symbol *symbol)
{
	function->address = symbol->address;
	function->mod = symbol->mod;
	function->signature = signature_of(symbol);
	function->point.error = kfi_kprobe_check(symbol->address);
}

static struct kptrace_function *new_function(const struct kptrace_symbol *symbol, const char *name,
					     const char *target)
{
	size_t name_size = strlen(name) + 1, target_size = strlen(target) + 1;
	struct kptrace_function *function;

	function = kzalloc(struct_size(function, text, name_size + target_size), GFP_KERNEL);
	if (!function)
		return NULL;

	function->point = (struct kptrace_point){
		.name = memcpy(function->text, name, name_size),
		.name_size = name_size,
		.target = memcpy(function->text + name_size, target, target_size),
		.source = KPTRACE_SOURCE_KPROBE,
		.kprobe = &function->probe,
		.has_return = can_return(symbol->name),
	};
	place(function, symbol);
	return function;
}

/*
 * Find the point at the address of @symbol. If its module has been loaded again, find
 * the point that the function had before, and move that to the new address.
 */
static struct kptrace_function *find_function(struct kptrace_probes *probes,
					      const struct kptrace_symbol *symbol,
					      const char *target)
{
	struct kptrace_function *function, *gone = NULL;

	list_for_each_entry(function, &probes->functions, node) {
		if (function->address == symbol->address)
			return function;
		if (!gone && !function->address && !strcmp(function->point.target, target))
			gone = function;
	}

	if (gone)
		place(gone, symbol);
	return gone;
}

/*
 * Find or create the point on the function @symbol. A new point's records go by @name.
 * @def is the catalog's row if the function is wanted as a predefined point.
 */
enum kfi_error kptrace_function_get(struct kptrace_probes *probes,
				    const struct kptrace_symbol *symbol, const char *name,
				    const struct kptrace_def *def, struct kptrace_point **point)
{
	char *target __free(kfree) = kasprintf(GFP_KERNEL, "%s%s%s",
					       symbol->mod ? module_name(symbol->mod) : "",
					       symbol->mod ? ":" : "", symbol->name);
	struct kptrace_function *function;

	if (!target)
		return KFI_ERR_NO_MEMORY;

	function = find_function(probes, symbol, target);
	if (!function) {
		function = new_function(symbol, name, target);
		if (!function)
			return KFI_ERR_NO_MEMORY;
		if (!function->point.error && probes->nr_functions == FUNCTIONS_MAX) {
			kfree(function);
			return KFI_ERR_MANY_PROBES;
		}
		probes->nr_functions += !function->point.error;
		/* log/missed.c walks the points of the running plan with no lock. */
		list_add_tail_rcu(&function->point.node, &probes->points);
		list_add_tail_rcu(&function->node, &probes->functions);
	}

	/* A predefined point keeps its name and its records, whatever else names its function. */
	if (def && !function->point.armed) {
		function->point.def = def;
		function->point.name = def->name;
		function->point.name_size = strlen(def->name) + 1;
		function->point.has_return &= !def->log_entry;
	}
	*point = &function->point;
	return KFI_OK;
}

void kptrace_function_free(struct kptrace_point *point)
{
	kfree(function_of(point, point));
}

enum kfi_error kptrace_function_arm(struct kptrace_point *point)
{
	struct kptrace_function *function = function_of(point, point);
	int ret;

	if (kfi_kprobe_lacks_ftrace(function->address)) {
		WRITE_ONCE(point->error, KFI_ERR_FTRACE_OFF);
		return KFI_OK;
	}

	point->old_misses += function->probe.nmissed;
	function->probe = (struct kprobe){
		.addr = (kprobe_opcode_t *)function->address,
		.pre_handler = kptrace_function_entered,
	};
	WRITE_ONCE(point->reported_misses, 0);

	ret = register_kprobe(&function->probe);
	if (!ret && (point->wanted & KPTRACE_RETURN_FLAGS)) {
		ret = kptrace_add_first_pool(function);
		if (ret)
			unregister_kprobe(&function->probe);
	}

	if (ret == -ENOMEM)
		return KFI_ERR_NO_MEMORY;
	point->armed = !ret;
	point->error = ret ? KFI_ERR_KPROBE_FAILED : KFI_OK;
	return KFI_OK;
}

/* Mark the probes of @function for removal by finish_leaving(). */
static void start_leaving(struct kptrace_function *function)
{
	function->leaving = function->point.armed;
	function->point.armed = false;
	/* Clear the flags, or an entry would count as a missed return once the pools are gone. */
	WRITE_ONCE(function->point.flags, 0);
}

static noinline_for_stack void remove_pools(struct kptrace_probes *probes)
{
	struct kptrace_function *function;
	struct kretprobe *batch[BATCH];
	unsigned int nr = 0;

	list_for_each_entry(function, &probes->functions, node) {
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

static noinline_for_stack void remove_kprobes(struct kptrace_probes *probes)
{
	struct kptrace_function *function;
	struct kprobe *batch[BATCH];
	unsigned int nr = 0;

	list_for_each_entry(function, &probes->functions, node) {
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

/* Remove the pools first, since their handler relies on the kprobe's to run after it. */
static void finish_leaving(struct kptrace_probes *probes)
{
	remove_pools(probes);
	remove_kprobes(probes);
}

void kptrace_functions_disarm(struct kptrace_probes *probes)
{
	struct kptrace_function *function;

	list_for_each_entry(function, &probes->functions, node)
		start_leaving(function);
	finish_leaving(probes);
}

/*
 * The code of @mod, or only its init code, is about to be freed. Disarm the points in
 * that code. They stay in the plan, and keep their counts.
 */
void kptrace_functions_forget(struct kptrace_probes *probes, const struct module *mod,
			      bool only_init)
{
	struct kptrace_function *function;

	kptrace_collect_misses();
	list_for_each_entry(function, &probes->functions, node) {
		if (function->mod != mod || !function->address ||
		    (only_init && !within_module_init(function->address, mod)))
			continue;
		start_leaving(function);
		WRITE_ONCE(function->point.error,
			   only_init ? KFI_ERR_INIT_CODE : KFI_ERR_WAITING);
	}
	finish_leaving(probes);

	/* Clear the addresses only now that no handler can still be logging them. */
	list_for_each_entry(function, &probes->functions, node) {
		if (function->point.error == KFI_ERR_INIT_CODE ||
		    function->point.error == KFI_ERR_WAITING)
			function->address = 0;
	}
}

/*
 * kernel.ftrace_enabled has been written during a run. Disarm the points that can no
 * longer fire, and say so in the trace. Clear the error of those that can be armed
 * again. Returns true if any point has changed.
 */
bool kptrace_functions_follow_ftrace(struct kptrace_probes *probes)
{
	struct kptrace_function *function;
	bool changed = false;

	kptrace_collect_misses();
	list_for_each_entry(function, &probes->functions, node) {
		struct kptrace_point *point = &function->point;

		if (point->armed && kfi_kprobe_lacks_ftrace(function->address)) {
			start_leaving(function);
			WRITE_ONCE(point->error, KFI_ERR_FTRACE_OFF);
			scoped_guard(preempt)
				kptrace_report_miss(point, KPTRACE_MISSED_POINTS, 1);
			changed = true;
		} else if (point->error == KFI_ERR_FTRACE_OFF &&
			   !kfi_kprobe_lacks_ftrace(function->address)) {
			WRITE_ONCE(point->error, KFI_OK);
			changed = true;
		}
	}
	finish_leaving(probes);
	return changed;
}
