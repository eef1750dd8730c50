// SPDX-License-Identifier: GPL-2.0
/*
 * Sums over the calls of each function.
 *
 * A call is added, whole, on the CPU where it returns. Each CPU has one table
 * for NMIs and one for the rest, so a table has one writer at a time and needs
 * no lock. Rows are keyed by address, and are never moved or removed.
 *
 * A machine can have hundreds of possible CPUs, so a table gets its memory only
 * when its CPU is online. Until then it has room for nothing.
 */
#include <kunit/visibility.h>
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/kallsyms.h>
#include <linux/log2.h>
#include <linux/moduleparam.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "../../core/core.h"
#include "stats.h"

#define FUNCTIONS_MAX SZ_1M
#define NMI_FUNCTIONS 512

static int set_stats_functions(const char *text, const struct kernel_param *param)
{
	return param_set_uint_minmax(text, param, 1, FUNCTIONS_MAX);
}

static const struct kernel_param_ops stats_functions_ops = {
	.set = set_stats_functions,
	.get = param_get_uint,
};

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX "kfi."
unsigned int kfi_stats_functions = 16384;
module_param_cb(stats_functions, &stats_functions_ops, &kfi_stats_functions, 0644);

static enum cpuhp_state hotplug_state __ro_after_init;

/* The index of a table that has no memory. Nothing writes to it. */
static u32 empty_index[2];

static struct kfi_table *table_at(const struct kfi_stats *stats, int cpu, bool nmi)
{
	return &per_cpu_ptr(stats->cpu, cpu)->of[nmi];
}

static __always_inline struct kfi_stats_row *find_row(struct kfi_table *table, unsigned long func)
{
	unsigned long slot;
	struct kfi_stats_row *row = kfi_look_up_row(table, func, &slot);

	if (row || table->used == table->room)
		return row;

	row = &table->rows[table->used];
	*row = (struct kfi_stats_row){ .func = func, .min = U64_MAX };
	/* Pairs with rows_used(). */
	smp_store_release(&table->used, table->used + 1);
	table->index[slot] = table->used;
	return row;
}

static unsigned int rows_used(const struct kfi_table *table)
{
	/* Pairs with find_row(). */
	return smp_load_acquire(&table->used);
}

void kfi_stats_add(struct kfi_stats *stats, unsigned long func, u64 duration, u64 self,
		   const struct kfi_parts *parts)
{
	struct kfi_table *table = table_at(stats, raw_smp_processor_id(), in_nmi());
	struct kfi_stats_row *row;

	raw_write_seqcount_begin(&table->seq);
	row = find_row(table, func);
	if (row) {
		kfi_add_call(row, duration, self);
		row->sleeping += parts->sleeping;
		row->runnable += parts->runnable;
		row->interrupted += parts->interrupted;
	} else {
		table->no_room++;
	}
	raw_write_seqcount_end(&table->seq);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_stats_add);

static void init_table(struct kfi_table *table)
{
	seqcount_init(&table->seq);
	table->index = empty_index;
	table->shift = BITS_PER_LONG - ilog2(ARRAY_SIZE(empty_index));
}

/* The table's CPU must not be using it. Returns false, with no change, if out of memory. */
static bool give_room(struct kfi_table *table, unsigned int room, int node)
{
	u32 *index __free(kvfree) = NULL;
	const unsigned int bits = order_base_2(room) + 1;

	if (table->room)
		return true;

	index = kvcalloc_node(BIT(bits), sizeof(*index), GFP_KERNEL, node);
	table->rows = index ? kvcalloc_node(room, sizeof(*table->rows), GFP_KERNEL, node) : NULL;
	if (!table->rows)
		return false;

	table->index = no_free_ptr(index);
	table->room = room;
	table->shift = BITS_PER_LONG - bits;
	return true;
}

static bool equip_cpu(struct kfi_stats *stats, int cpu)
{
	return give_room(table_at(stats, cpu, false), stats->functions, cpu_to_node(cpu)) &&
	       give_room(table_at(stats, cpu, true), NMI_FUNCTIONS, cpu_to_node(cpu));
}

/* With no memory the CPU comes up all the same, and its calls are counted in no_room. */
static int cpu_coming(unsigned int cpu, struct hlist_node *node)
{
	equip_cpu(hlist_entry(node, struct kfi_stats, hotplug), cpu);
	return 0;
}

/* Call this once, before any other. Returns 0 or an errno. */
int __init kfi_stats_init(void)
{
	int state = cpuhp_setup_state_multi(CPUHP_BP_PREPARE_DYN, "trace/kfi:prepare", cpu_coming,
					    NULL);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

static bool equip_online_cpus(struct kfi_stats *stats)
{
	int cpu;

	guard(cpus_read_lock)();

	for_each_online_cpu(cpu) {
		if (!equip_cpu(stats, cpu))
			return false;
	}
	return !cpuhp_state_add_instance_nocalls_cpuslocked(hotplug_state, &stats->hotplug);
}

/* Make room for this many @functions on each online CPU. Returns NULL if out of memory. */
struct kfi_stats *kfi_stats_new(unsigned int functions)
{
	struct kfi_stats *stats __free(kfree) = kzalloc(sizeof(*stats), GFP_KERNEL);
	int cpu;

	if (!stats)
		return NULL;

	stats->functions = functions;
	stats->cpu = alloc_percpu(struct kfi_tables);
	if (!stats->cpu)
		return NULL;

	for_each_possible_cpu(cpu) {
		init_table(table_at(stats, cpu, false));
		init_table(table_at(stats, cpu, true));
	}
	if (!equip_online_cpus(stats)) {
		kfi_stats_free(no_free_ptr(stats));
		return NULL;
	}
	return_ptr(stats);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_stats_new);

static void free_table(const struct kfi_table *table)
{
	if (!table->room)
		return;

	for (unsigned int i = 0; i < table->used; i++)
		kfree_const(table->rows[i].gone);
	kvfree(table->index);
	kvfree(table->rows);
}

void kfi_stats_free(struct kfi_stats *stats)
{
	int cpu;

	if (!stats)
		return;

	if (!hlist_unhashed(&stats->hotplug))
		cpuhp_state_remove_instance_nocalls(hotplug_state, &stats->hotplug);
	for_each_possible_cpu(cpu) {
		free_table(table_at(stats, cpu, false));
		free_table(table_at(stats, cpu, true));
	}
	free_percpu(stats->cpu);
	kfree(stats);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_stats_free);

static void retire_rows(const struct kfi_table *table, unsigned long start, unsigned long size)
{
	for (unsigned int i = 0, used = rows_used(table); i < used; i++) {
		struct kfi_stats_row *row = &table->rows[i];
		const char *name;

		if (row->gone || row->func - start >= size)
			continue;
		name = kasprintf(GFP_KERNEL, "%ps", (void *)row->func);
		WRITE_ONCE(row->gone, name ?: "?");
	}
}

/* The code in this range is being freed. Save its names, and give later code there new rows. */
void kfi_stats_retire(struct kfi_stats *stats, unsigned long start, unsigned long size)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		retire_rows(table_at(stats, cpu, false), start, size);
		retire_rows(table_at(stats, cpu, true), start, size);
		cond_resched();
	}
}
EXPORT_SYMBOL_IF_KUNIT(kfi_stats_retire);

static int by_function(const void *left, const void *right)
{
	const struct kfi_stats_row *a = left, *b = right;

	if (a->func != b->func)
		return a->func < b->func ? -1 : 1;
	return strcmp(a->gone ?: "", b->gone ?: "");
}

static int by_total(const void *left, const void *right)
{
	const struct kfi_stats_row *a = left, *b = right;

	if (a->total != b->total)
		return a->total > b->total ? -1 : 1;
	return by_function(a, b);
}

static void read_steady(const struct kfi_table *table, void *to, const void *from, size_t size)
{
	unsigned int seq;

	do {
		seq = raw_read_seqcount_begin(&table->seq);
		memcpy(to, from, size);
	} while (read_seqcount_retry(&table->seq, seq));
}

static void merge_rows(struct kfi_stats_row *row, const struct kfi_stats_row *more)
{
	kfi_add_to_row(row, more);
	row->sleeping += more->sleeping;
	row->runnable += more->runnable;
	row->interrupted += more->interrupted;
}

/* One table at a time, so that the memory needed does not grow with the CPUs. */
static int merge_table(struct kfi_stats_report *report, const struct kfi_table *table)
{
	size_t used = rows_used(table), all = report->count + used;
	struct kfi_stats_row *rows;
	u64 no_room;

	read_steady(table, &no_room, &table->no_room, sizeof(no_room));
	report->no_room += no_room;
	if (!used)
		return 0;

	rows = kvrealloc(report->rows, array_size(all, sizeof(*rows)), GFP_KERNEL);
	if (!rows)
		return -ENOMEM;
	report->rows = rows;

	for (size_t i = 0; i < used; i++)
		read_steady(table, &rows[report->count + i], &table->rows[i], sizeof(*rows));

	sort(rows, all, sizeof(*rows), by_function, NULL);
	report->count = 1;
	for (size_t i = 1; i < all; i++) {
		if (by_function(&rows[report->count - 1], &rows[i]))
			rows[report->count++] = rows[i];
		else
			merge_rows(&rows[report->count - 1], &rows[i]);
	}
	return 0;
}

/* Returns 0 or -ENOMEM. The caller frees the rows either way. */
int kfi_stats_report(const struct kfi_stats *stats, struct kfi_stats_report *report)
{
	int cpu;

	report->functions = stats->functions;
	for_each_possible_cpu(cpu) {
		if (merge_table(report, table_at(stats, cpu, false)) ||
		    merge_table(report, table_at(stats, cpu, true)))
			return -ENOMEM;
		cond_resched();
	}
	sort(report->rows, report->count, sizeof(*report->rows), by_total, NULL);
	return 0;
}
EXPORT_SYMBOL_IF_KUNIT(kfi_stats_report);
