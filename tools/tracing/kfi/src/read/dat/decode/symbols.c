// SPDX-License-Identifier: GPL-2.0
/*
 * The names of the addresses in a trace.dat, as they were at each record's time.
 *
 * The file's kallsyms is a snapshot. By then a module may have been unloaded, and
 * another may have its addresses. Our recorder adds what the kernel knew about
 * freed code; see stream/unloaded.h. For other files only the records of modules
 * are available, which give MODULE:OFFSET.
 */
#include <string.h>

#include "read/dat/decode/decode.h"
#include "read/lines/lines.h"

/* libtraceevent attributes any address to the symbol below it. Beyond these offsets we do not. */
#define ENTRY_OFFSET_MAX	64
#define FUNCTION_SIZE_MAX	(256 * 1024UL)

/**
 * struct dat_range - code that had been freed when the file was saved
 * @module: "MODULE" or "MODULE.init"
 * @start: its address
 * @size: its size in bytes
 * @until: the code was present at least until this time
 * @is_taken: another module took the addresses at that time
 */
struct dat_range {
	const char	*module;
	uint64_t	start;
	uint64_t	size;
	uint64_t	until;
	uint64_t	is_taken;
};

/* Returns what follows @prefix in the name of the symbol at @slot, or NULL. */
static const char *read_slot(const struct dat *dat, uint64_t slot, const char *prefix)
{
	if (tep_find_function_address(dat->tep, slot) != slot)
		return NULL;
	return skip_prefix(tep_find_function(dat->tep, slot), prefix);
}

static bool scan_part(const char **at, uint64_t *value)
{
	return scan_hex(at, value) && scan_literal(at, ":");
}

void dat_load_symbols(struct dat *dat)
{
	const char *at = read_slot(dat, UNLOADED_SLOT(0), UNLOADED_HEAD);
	struct dat_range range;

	if (!at || !scan_hex(&at, &dat->symbols_time))
		dat->symbols_time = UINT64_MAX;

	while ((at = read_slot(dat, UNLOADED_SLOT(dat->range_count + 1), UNLOADED_RANGE)) &&
	       scan_part(&at, &range.start) && scan_part(&at, &range.size) &&
	       scan_part(&at, &range.until) && scan_part(&at, &range.is_taken)) {
		range.module = names_text(&dat->trace->names, at);
		dat->ranges = grow_array(dat->ranges, dat->range_count, sizeof(range));
		dat->ranges[dat->range_count++] = range;
	}

	for (size_t i = 0; (at = read_slot(dat, PROTOTYPE_SLOT(i), PROTOTYPE_HEAD)); i++)
		types_add_encoded(dat->trace->types, at);
	for (size_t i = 0; (at = read_slot(dat, LABEL_SLOT(i), LABEL_HEAD)); i++)
		labels_add_encoded(&dat->trace->names.labels, at);
}

/* The cache of addresses is stale at @time. Empty it, and find when it will next be stale. */
void dat_advance(struct dat *dat, uint64_t time)
{
	map_free(&dat->sites, NULL);
	dat->time = time;
	dat->sites_until = modules_next_change(&dat->trace->names.modules, time);
	for (size_t i = 0; i < dat->range_count; i++) {
		if (dat->ranges[i].until > time)
			dat->sites_until = min_u64(dat->sites_until, dat->ranges[i].until);
	}
}

/*
 * Returns the range that has @address at the current time, or else one that had it
 * and was not reused.
 */
static const struct dat_range *find_range(const struct dat *dat, uint64_t address)
{
	const struct dat_range *vacant = NULL;

	for (size_t i = 0; i < dat->range_count; i++) {
		const struct dat_range *range = &dat->ranges[i];

		if (address - range->start >= range->size)
			continue;
		if (dat->time < range->until)
			return range;
		vacant = range->is_taken ? NULL : range;
	}
	return vacant;
}

static const struct func *name_in_range(struct dat *dat, const struct dat_range *range,
					uint64_t address)
{
	const uint64_t code = UNLOADED_CODE(range - dat->ranges + 1);
	const uint64_t start = tep_find_function_address(dat->tep, code + address - range->start);
	struct names *names = &dat->trace->names;

	if (!strcmp(range->module, UNLOADED_NO_MODULE))
		return names_func_in(names, NULL, 0, address);
	if (start < code)
		return names_func_in(names, range->module, range->start, address);
	return names_func(names, tep_find_function(dat->tep, start), range->start + start - code);
}

/* Returns the start of the symbol that @address seems to be in, or 0. */
static uint64_t find_start(const struct dat *dat, uint64_t address, bool is_entry)
{
	uint64_t start = tep_find_function_address(dat->tep, address);

	/* libtraceevent finds the highest symbol only by its exact address. */
	for (uint64_t back = 1; !start && is_entry && back <= ENTRY_OFFSET_MAX; back++)
		start = tep_find_function_address(dat->tep, address - back);

	if (!start || address - start > (is_entry ? ENTRY_OFFSET_MAX : FUNCTION_SIZE_MAX) ||
	    !strcmp(tep_find_function(dat->tep, start), UNLOADED_END))
		return 0;
	return start;
}

static const struct func *look_up(struct dat *dat, uint64_t address, bool is_entry)
{
	struct names *names = &dat->trace->names;
	const struct modules *modules = &names->modules;
	const struct dat_range *range = find_range(dat, address);
	const struct module_change *owner =
		modules_owner(modules, dat->instance, address, dat->time);
	const uint64_t start = find_start(dat, address, is_entry);
	const uint64_t lowest = max_u64(range ? range->start : 1, owner ? owner->start : 1);

	if (range && dat->time < range->until)
		return name_in_range(dat, range, address);

	if (!modules_differ(modules, dat->instance, address, dat->time, dat->symbols_time)) {
		if (start >= lowest &&
		    owner == modules_owner(modules, dat->instance, start, dat->time))
			return names_func(names, tep_find_function(dat->tep, start), start);
		if (range)
			return name_in_range(dat, range, address);
	}
	return names_func_in(names, owner ? owner->name : NULL, owner ? owner->start : 0, address);
}

/* Returns the function at @address. @is_entry says that ftrace hooks a function at this address. */
const struct func *dat_func(struct dat *dat, uint64_t address, bool is_entry)
{
	const struct func *func = map_get(&dat->sites, address, is_entry);

	if (!func) {
		func = look_up(dat, address, is_entry);
		map_put(&dat->sites, address, is_entry, (void *)func);
	}
	return func;
}
