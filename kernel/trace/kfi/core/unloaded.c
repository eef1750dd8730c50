// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps the names of module code that has been freed, and shows them in kfi_unloaded.
 *
 * A record holds bare addresses and outlives the module that it is about, and the
 * next module to be loaded usually gets the same addresses. So when a module's text
 * or init text is freed while any trace buffer has had records, its range and its
 * functions are saved with the time. An address in a record then belongs to the oldest
 * saved range that was still in use at the record's time, and to the code that is there
 * now only if there is no such range.
 *
 * The memory for this is bounded. First the oldest ranges lose their symbols, which
 * leaves MODULE:OFFSET. Then they are merged into one that has no name at all.
 * A range is freed at the first change of a module that finds no record as old as it.
 */
#include <linux/filter.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/module_symbol.h>
#include <linux/seq_file.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/trace_clock.h>

#include "../../trace.h"
#include "unloaded.h"

#define SYMBOL_BYTES_MAX	SZ_4M
#define RANGES_MAX		4096

/* More than any architecture has in trace_clock */
#define NR_CLOCKS		12

struct kfi_symbol {
	u32		offset;
	const char	*name;
};

/**
 * struct kfi_symbols - the functions of a range
 * @rcu: frees the structure after its readers
 * @bytes: the size of the allocation, which has the names after @list
 * @count: the length of @list
 * @list: the functions, by rising offset
 */
struct kfi_symbols {
	struct rcu_head		rcu;
	size_t			bytes;
	unsigned int		count;
	struct kfi_symbol	list[];
};

/**
 * struct kfi_range - the text, or the init text, of one load of a module
 * @node: in the list of all ranges
 * @rcu: frees the structure after its readers
 * @symbols: its functions, or NULL if there was no room for them
 * @start: the address of the text
 * @size: the length of the text
 * @until: on each trace clock, when the text was freed or, if @taken, when its addresses
 *	were reused. It is 0 for a clock that no buffer had then: changing a buffer's clock
 *	clears the buffer, so no record on that clock is older.
 * @taken: another module has been loaded there
 * @init: it is the init text
 * @module: the module's name; empty in the range "forgotten"
 */
struct kfi_range {
	struct list_head		node;
	struct rcu_head			rcu;
	struct kfi_symbols __rcu	*symbols;
	unsigned long			start;
	unsigned long			size;
	u64				until[NR_CLOCKS];
	bool				taken;
	bool				init;
	char				module[MODULE_NAME_LEN];
};

/* Covers every range that there was no memory for. It is always the first in ranges. */
static struct kfi_range forgotten = { .taken = true };

/* The oldest first. ranges_lock guards changes, and RCU guards the readers. */
static LIST_HEAD(ranges);
static DEFINE_MUTEX(ranges_lock);
static unsigned int nr_ranges;
static size_t symbol_bytes;

static const struct kfi_range *find_range(unsigned long address, int clock, u64 time)
{
	const struct kfi_range *range, *vacant = NULL;

	list_for_each_entry_rcu(range, &ranges, node) {
		if (address - READ_ONCE(range->start) >= READ_ONCE(range->size))
			continue;
		if (time < READ_ONCE(range->until[clock]))
			return range;
		vacant = READ_ONCE(range->taken) ? NULL : range;
	}

	/*
	 * Init code can still run after its range was saved, and a record can be written
	 * late. So a range also covers later times, until other code gets its addresses.
	 */
	return vacant && !is_bpf_text_address(address) && !is_ftrace_trampoline(address) ?
	       vacant : NULL;
}

static const struct kfi_symbol *find_symbol(const struct kfi_symbols *symbols, u32 offset)
{
	unsigned int low = 0, high = symbols ? symbols->count : 0;

	while (low < high) {
		unsigned int middle = low + (high - low) / 2;

		if (symbols->list[middle].offset <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? &symbols->list[low - 1] : NULL;
}

static void name_in_range(char *name, const struct kfi_range *range, u32 at, bool offset)
{
	const struct kfi_symbols *symbols = rcu_dereference(range->symbols);
	const struct kfi_symbol *symbol = find_symbol(symbols, at);
	u32 end;

	if (!symbol) {
		snprintf(name, KSYM_SYMBOL_LEN, "%s%s:0x%x", range->module,
			 range->init ? ".init" : "", at);
	} else if (!offset) {
		snprintf(name, KSYM_SYMBOL_LEN, "%s [%s]", symbol->name, range->module);
	} else {
		end = symbol + 1 < symbols->list + symbols->count ? symbol[1].offset : range->size;
		snprintf(name, KSYM_SYMBOL_LEN, "%s+%#x/%#x [%s]", symbol->name,
			 at - symbol->offset, end - symbol->offset, range->module);
	}
}

/**
 * kfi_name_unloaded - name an address whose code has been freed
 * @name: gets the text of %pS or %ps, in KSYM_SYMBOL_LEN bytes
 * @address: the address of some code
 * @clock: the id of the trace clock that @time is on
 * @time: when the address was in use
 * @offset: print as %pS does, not as %ps
 *
 * Return: false if the code that was at @address then is still there.
 */
bool kfi_name_unloaded(char *name, unsigned long address, int clock, u64 time, bool offset)
{
	const struct kfi_range *range;

	if (is_kernel_text(address) || clock >= NR_CLOCKS)
		return false;

	guard(rcu)();
	range = find_range(address, clock, time);
	if (range == &forgotten)
		snprintf(name, KSYM_SYMBOL_LEN, "0x%08lx", address);
	else if (range)
		name_in_range(name, range, address - range->start, offset);
	return range;
}

/* Returns the name of symbol @i if it is in @text, else NULL. */
static const char *name_in_text(const struct mod_kallsyms *kallsyms, unsigned int i,
				const struct module_memory *text)
{
	const typeof(*kallsyms->symtab) *sym = &kallsyms->symtab[i];
	const char *name = kallsyms->strtab + sym->st_name;

	if (sym->st_shndx == SHN_UNDEF || !*name || is_mapping_symbol(name) ||
	    ELF_ST_TYPE(sym->st_info) == STT_SECTION ||
	    kallsyms_symbol_value(sym) - (unsigned long)text->base >= text->size)
		return NULL;
	return name;
}

/* kallsyms gives an address its first name. Sort that last, where find_symbol() finds it. */
static int by_offset(const void *left, const void *right)
{
	const struct kfi_symbol *a = left, *b = right;

	if (a->offset != b->offset)
		return a->offset < b->offset ? -1 : 1;
	return a->name > b->name ? -1 : 1;
}

static struct kfi_symbols *copy_symbols(const struct module *mod, const struct module_memory *text)
{
	/* Only the task that loads the module changes this, and not during a notifier. */
	const struct mod_kallsyms *kallsyms = rcu_dereference_protected(mod->kallsyms, true);
	size_t bytes = sizeof(struct kfi_symbols);
	struct kfi_symbols *symbols;
	unsigned int count = 0;
	const char *name;
	char *names;

	for (unsigned int i = 1; i < kallsyms->num_symtab; i++) {
		name = name_in_text(kallsyms, i, text);
		if (name) {
			bytes += sizeof(struct kfi_symbol) + strlen(name) + 1;
			count++;
		}
	}

	symbols = bytes <= SYMBOL_BYTES_MAX ? kvzalloc(bytes, GFP_KERNEL | __GFP_NOWARN) : NULL;
	if (!symbols)
		return NULL;

	symbols->bytes = bytes;
	names = (char *)(symbols->list + count);
	for (unsigned int i = 1; i < kallsyms->num_symtab; i++) {
		name = name_in_text(kallsyms, i, text);
		if (!name)
			continue;
		symbols->list[symbols->count++] = (struct kfi_symbol){
			kallsyms_symbol_value(&kallsyms->symtab[i]) - (unsigned long)text->base,
			memcpy(names, name, strlen(name)),
		};
		names += strlen(name) + 1;
	}
	sort(symbols->list, count, sizeof(*symbols->list), by_offset, NULL);
	return symbols;
}

static void drop_symbols(struct kfi_range *range)
{
	struct kfi_symbols *symbols =
		rcu_replace_pointer(range->symbols, NULL, lockdep_is_held(&ranges_lock));

	if (symbols) {
		symbol_bytes -= symbols->bytes;
		kvfree_rcu(symbols, rcu);
	}
}

static void drop_range(struct kfi_range *range)
{
	drop_symbols(range);
	list_del_rcu(&range->node);
	nr_ranges--;
	kfree_rcu(range, rcu);
}

static void set_until(struct kfi_range *range, const u64 *until)
{
	for (int clock = 0; clock < NR_CLOCKS; clock++)
		WRITE_ONCE(range->until[clock], max(range->until[clock], until[clock]));
}

static void forget(unsigned long start, unsigned long size, const u64 *until)
{
	unsigned long end = max(start + size, forgotten.start + forgotten.size);

	if (forgotten.size)
		start = min(start, forgotten.start);
	WRITE_ONCE(forgotten.start, start);
	WRITE_ONCE(forgotten.size, end - start);
	set_until(&forgotten, until);
}

static void keep_within_bounds(void)
{
	struct kfi_range *range = list_next_entry(&forgotten, node);

	if (nr_ranges > RANGES_MAX) {
		forget(range->start, range->size, range->until);
		drop_range(range);
	}
	list_for_each_entry(range, &ranges, node) {
		if (symbol_bytes <= SYMBOL_BYTES_MAX)
			break;
		drop_symbols(range);
	}
}

static void save_range(const struct module *mod, enum mod_mem_type type, const u64 *now)
{
	const struct module_memory *text = &mod->mem[type];
	struct kfi_symbols *symbols;
	struct kfi_range *range;

	if (!text->size)
		return;

	range = kzalloc(sizeof(*range), GFP_KERNEL);
	if (!range) {
		forget((unsigned long)text->base, text->size, now);
		return;
	}

	symbols = copy_symbols(mod, text);
	RCU_INIT_POINTER(range->symbols, symbols);
	range->start = (unsigned long)text->base;
	range->size = text->size;
	range->init = type == MOD_INIT_TEXT;
	set_until(range, now);
	strscpy(range->module, mod->name);

	list_add_tail_rcu(&range->node, &ranges);
	nr_ranges++;
	symbol_bytes += symbols ? symbols->bytes : 0;
	keep_within_bounds();
}

static void take_over(const struct module_memory *text, const u64 *now)
{
	const unsigned long start = (unsigned long)text->base;
	struct kfi_range *range;

	list_for_each_entry(range, &ranges, node) {
		if (!range->taken && text->size && start < range->start + range->size &&
		    range->start < start + text->size) {
			set_until(range, now);
			WRITE_ONCE(range->taken, true);
		}
	}
}

static bool is_needed(const struct kfi_range *range, const u64 *since)
{
	for (int clock = 0; clock < NR_CLOCKS; clock++) {
		if (range->until[clock] > since[clock])
			return true;
	}
	return false;
}

static void drop_unneeded(const u64 *since)
{
	struct kfi_range *range = &forgotten, *next;

	list_for_each_entry_safe_continue(range, next, &ranges, node) {
		if (!is_needed(range, since))
			drop_range(range);
	}
	if (!is_needed(&forgotten, since)) {
		WRITE_ONCE(forgotten.size, 0);
		WRITE_ONCE(forgotten.start, 0);
	}
}

/* Records that have been read count too, since their reader has yet to ask for the names. */
static bool has_had_records(const struct array_buffer *buffer)
{
	int cpu;

	if (!buffer->buffer)
		return false;
	for_each_tracing_cpu(cpu) {
		if (ring_buffer_entries_cpu(buffer->buffer, cpu) ||
		    ring_buffer_read_events_cpu(buffer->buffer, cpu))
			return true;
	}
	return false;
}

/* The earliest time that a record of @tr can have, or U64_MAX if it has had none */
static u64 oldest_record(const struct trace_array *tr)
{
#ifdef CONFIG_TRACER_MAX_TRACE
	if (has_had_records(&tr->max_buffer))
		return 0;
#endif
	return has_had_records(&tr->array_buffer) ? tr->array_buffer.time_start : U64_MAX;
}

/*
 * For each clock in use, store the present time in @now and the earliest time that
 * a record can have in @since. Returns false if no buffer has had records.
 */
static bool read_clocks(u64 *now, u64 *since)
{
	struct trace_array *tr;
	bool has_records = false;

	guard(mutex)(&trace_types_lock);

	memset64(since, U64_MAX, NR_CLOCKS);
	list_for_each_entry(tr, &ftrace_trace_arrays, list) {
		const u64 oldest = oldest_record(tr);

		if (tr->clock_id >= NR_CLOCKS || oldest == U64_MAX)
			continue;
		now[tr->clock_id] = ring_buffer_time_stamp(tr->array_buffer.buffer);
		since[tr->clock_id] = min(since[tr->clock_id], oldest);
		has_records = true;
	}
	now[KFI_LOCAL_CLOCK] = trace_clock_local();
	return has_records;
}

static int module_changed(struct notifier_block *block, unsigned long state, void *data)
{
	u64 now[NR_CLOCKS] = { }, since[NR_CLOCKS];
	const struct module *mod = data;
	bool has_records;

	guard(mutex)(&ranges_lock);

	has_records = read_clocks(now, since);
	drop_unneeded(since);
	if (!has_records)
		return NOTIFY_DONE;

	if (state == MODULE_STATE_COMING) {
		take_over(&mod->mem[MOD_TEXT], now);
		take_over(&mod->mem[MOD_INIT_TEXT], now);
	} else {
		/* A module that goes still has its init text only if its load has failed. */
		save_range(mod, MOD_INIT_TEXT, now);
		if (state == MODULE_STATE_GOING)
			save_range(mod, MOD_TEXT, now);
	}
	return NOTIFY_DONE;
}

/* This runs last, so that the tracers' records about a module are older than its range's end. */
static struct notifier_block module_notifier = {
	.notifier_call	= module_changed,
	.priority	= INT_MIN,
};

static void *ranges_start(struct seq_file *m, loff_t *pos)
{
	mutex_lock(&ranges_lock);
	return seq_list_start(&ranges, *pos);
}

static void *ranges_next(struct seq_file *m, void *node, loff_t *pos)
{
	return seq_list_next(node, &ranges, pos);
}

static void ranges_stop(struct seq_file *m, void *node)
{
	mutex_unlock(&ranges_lock);
}

static int ranges_show(struct seq_file *m, void *node)
{
	const struct kfi_range *range = list_entry(node, struct kfi_range, node);
	const struct kfi_symbols *symbols =
		rcu_dereference_protected(range->symbols, lockdep_is_held(&ranges_lock));
	const bool *shows_addresses = m->private;

	if (!range->size)
		return 0;

	seq_printf(m, "%s%s start=%lx size=%lx taken=%d until=",
		   range == &forgotten ? "-" : range->module, range->init ? ".init" : "",
		   *shows_addresses ? range->start : 0, range->size, range->taken);
	for (int clock = 0; clock < NR_CLOCKS; clock++)
		seq_printf(m, "%llu%c", range->until[clock], clock + 1 < NR_CLOCKS ? ',' : '\n');

	for (unsigned int i = 0; symbols && i < symbols->count; i++) {
		const struct kfi_symbol *symbol = &symbols->list[i];

		if (i + 1 == symbols->count || symbol[1].offset != symbol->offset)
			seq_printf(m, "\t%x %s\n", symbol->offset, symbol->name);
	}
	return 0;
}

static const struct seq_operations ranges_seq_ops = {
	.start	= ranges_start,
	.next	= ranges_next,
	.stop	= ranges_stop,
	.show	= ranges_show,
};

/* As for /proc/kallsyms, kptr_restrict counts as it is when the file is opened. */
static int ranges_open(struct inode *inode, struct file *file)
{
	int ret = tracing_check_open_get_tr(NULL);
	bool *shows_addresses;

	if (ret)
		return ret;

	shows_addresses = __seq_open_private(file, &ranges_seq_ops, sizeof(*shows_addresses));
	if (!shows_addresses)
		return -ENOMEM;
	*shows_addresses = kallsyms_show_value(file->f_cred);
	return 0;
}

static const struct file_operations ranges_fops = {
	.open		= ranges_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= seq_release_private,
};

static int __init kfi_unloaded_init(void)
{
	list_add_rcu(&forgotten.node, &ranges);
	if (!tracing_init_dentry())
		trace_create_file("kfi_unloaded", TRACE_MODE_READ, NULL, NULL, &ranges_fops);
	return register_module_notifier(&module_notifier);
}
fs_initcall(kfi_unloaded_init);
