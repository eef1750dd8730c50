// SPDX-License-Identifier: GPL-2.0
/*
 * Points on the kernel's functions. One kretprobe sees both the entry and the
 * return. When it has no slot left it sees neither, and counts a miss, so no
 * entry is logged whose return is lost.
 */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/sched/stat.h>
#include <linux/slab.h>

#include "catalog.h"
#include "probes.h"
#include "registers.h"

/* errors.c names it. */
#define FUNCTIONS_MAX	2048

/* How many calls of one function can be open at a time */
#define SLOTS_MIN	512
#define SLOTS_MAX	4096

/* Unregistering waits for RCU, once for this many. */
#define BATCH		64

/**
 * struct kptrace_function - a point at an address
 * @point: the point
 * @address: the function's; 0 while its module is gone
 * @mod: that module, or NULL
 * @probe: its kp alone is used if the return is not wanted
 * @old_misses: those of earlier registrations
 * @text: the point's name, and its target
 */
struct kptrace_function {
	struct kptrace_point	point;
	unsigned long		address;
	const struct module	*mod;
	struct kretprobe	probe;
	unsigned long		old_misses;
	char			text[];
};

#define function_of(pointer, member) container_of_const(pointer, struct kptrace_function, member)

static __always_inline void enter(struct kptrace_function *function, struct kptrace_hit *hit,
				  struct pt_regs *regs)
{
	const struct kptrace_def *def = function->point.def;
	unsigned long args[KPTRACE_NR_ARGS];

	if (!kptrace_enter(hit))
		return;

	hit->regs = regs;
	hit->ip = kptrace_call_site(regs);
	kptrace_get_args(regs, args);
	if (def && def->log_entry)
		def->log_entry(hit, args);
	else
		kptrace_log_call(hit, function->address, args,
				 def ? def->nr_args : KPTRACE_NR_ARGS);
}

static int entered_for_good(struct kprobe *kp, struct pt_regs *regs)
{
	struct kptrace_function *function = function_of(kp, probe.kp);
	struct kptrace_hit hit = kptrace_hit(&function->point);

	enter(function, &hit, regs);
	return 0;
}

static bool keeps_args(const struct kptrace_point *point)
{
	return point->def && point->def->log_return;
}

/* Returns non-zero to leave the return alone. */
static int entered(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	struct kretprobe *probe = get_kretprobe(instance);
	struct kptrace_call *call = (void *)instance->data;
	struct kptrace_function *function;
	struct kptrace_hit hit;

	if (unlikely(!probe))
		return 1;

	function = function_of(probe, probe);
	hit = kptrace_hit(&function->point);
	if (!hit.duties)
		return 1;

	enter(function, &hit, regs);
	if (keeps_args(&function->point)) {
		call->call_site = kptrace_call_site(regs);
		kptrace_get_args(regs, call->args);
	}
	call->entered = kptrace_clock();
	return 0;
}

static int returned(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	const struct kptrace_call *call = (void *)instance->data;
	struct kretprobe *probe = get_kretprobe(instance);
	struct kptrace_function *function;
	struct kptrace_hit hit;

	if (unlikely(!probe))
		return 0;

	function = function_of(probe, probe);
	hit = kptrace_hit(&function->point);
	if (!kptrace_leave(&hit, call->entered))
		return 0;

	if (keeps_args(&function->point))
		function->point.def->log_return(&hit, call, regs_return_value(regs));
	else
		kptrace_log_return(&hit, function->address, regs_return_value(regs));
	return 0;
}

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
	struct kptrace_function *gone = NULL;
	struct kptrace_point *point;

	list_for_each_entry(point, &plan->points, node) {
		struct kptrace_function *function = function_of(point, point);

		if (point->source != KPTRACE_FUNCTION)
			continue;
		if (function->address == symbol->address)
			return function;
		if (!gone && !function->address && !strcmp(point->target, target))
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
		if (plan->nr_functions == FUNCTIONS_MAX)
			return KFI_ERR_MANY_PROBES;
		function = new_function(item, symbol, target);
		if (!function)
			return KFI_ERR_NO_MEMORY;
		list_add_tail(&function->point.node, &plan->points);
		plan->nr_functions++;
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

	return function->old_misses + READ_ONCE(function->probe.nmissed) +
	       READ_ONCE(function->probe.kp.nmissed);
}

/* Every task may go to sleep in a function, and more may be born. */
static unsigned int nr_slots(void)
{
	return clamp(2 * READ_ONCE(nr_threads), SLOTS_MIN, SLOTS_MAX);
}

/* kprobes would rather wake the OOM killer than fail, so ask before it allocates. */
bool kptrace_functions_fit(const struct kptrace_plan *plan)
{
	size_t each = nr_slots() * (sizeof(struct kretprobe_instance) + sizeof(u64)) +
		      roundup_pow_of_two(nr_slots()) * sizeof(void *) * num_possible_cpus();
	const struct kptrace_point *point;
	unsigned long pages = 0;

	list_for_each_entry(point, &plan->points, node) {
		if (point->source == KPTRACE_FUNCTION && !point->armed && !point->trouble &&
		    (point->wanted & KPTRACE_RETURN_DUTIES))
			pages += DIV_ROUND_UP(each, PAGE_SIZE);
	}
	return pages <= si_mem_available() / 2;
}

enum kfi_error kptrace_function_arm(struct kptrace_point *point)
{
	struct kptrace_function *function = function_of(point, point);
	struct kretprobe *probe = &function->probe;
	int ret;

	function->old_misses = kptrace_function_misses(point);
	*probe = (struct kretprobe){ .kp.addr = (kprobe_opcode_t *)function->address };

	if (point->wanted & KPTRACE_RETURN_DUTIES) {
		probe->entry_handler = entered;
		probe->handler = returned;
		probe->data_size = keeps_args(point) ? sizeof(struct kptrace_call) :
						       offsetofend(struct kptrace_call, entered);
		probe->maxactive = nr_slots();
		ret = register_kretprobe(probe);
	} else {
		probe->kp.pre_handler = entered_for_good;
		ret = register_kprobe(&probe->kp);
	}

	if (ret == -ENOMEM)
		return KFI_ERR_NO_MEMORY;
	point->armed = !ret;
	point->trouble = ret ? KFI_ERR_KPROBE_FAILED : KFI_OK;
	return KFI_OK;
}

static bool is_in(const struct kptrace_function *function, const struct module *mod, bool only_init)
{
	return !mod || (function->mod == mod && function->address &&
			(!only_init || within_module_init(function->address, mod)));
}

static void flush(void **batch, unsigned int nr, bool with_return)
{
	if (with_return)
		unregister_kretprobes((struct kretprobe **)batch, nr);
	else
		unregister_kprobes((struct kprobe **)batch, nr);
}

static void disarm(struct kptrace_plan *plan, const struct module *mod, bool only_init,
		   bool with_return)
{
	struct kptrace_point *point;
	unsigned int nr = 0;
	void *batch[BATCH];

	list_for_each_entry(point, &plan->points, node) {
		struct kptrace_function *function = function_of(point, point);

		if (point->source != KPTRACE_FUNCTION || !point->armed ||
		    !!function->probe.handler != with_return || !is_in(function, mod, only_init))
			continue;

		point->armed = false;
		batch[nr++] = with_return ? (void *)&function->probe : &function->probe.kp;
		if (nr == BATCH) {
			flush(batch, nr, with_return);
			nr = 0;
		}
	}
	flush(batch, nr, with_return);
}

void kptrace_functions_disarm(struct kptrace_plan *plan)
{
	disarm(plan, NULL, false, true);
	disarm(plan, NULL, false, false);
}

/* The code of @mod is about to be freed. Its points keep their counts. */
void kptrace_functions_forget(struct kptrace_plan *plan, const struct module *mod, bool only_init)
{
	struct kptrace_point *point;

	disarm(plan, mod, only_init, true);
	disarm(plan, mod, only_init, false);

	list_for_each_entry(point, &plan->points, node) {
		struct kptrace_function *function = function_of(point, point);

		if (point->source != KPTRACE_FUNCTION || !is_in(function, mod, only_init))
			continue;
		WRITE_ONCE(point->duties, 0);
		point->trouble = only_init ? KFI_ERR_INIT_CODE : KFI_ERR_WAITING;
		function->address = 0;
	}
}
