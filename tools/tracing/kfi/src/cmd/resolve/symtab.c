// SPDX-License-Identifier: GPL-2.0
/* A kernel's symbols, by address */
#include <fnmatch.h>
#include <string.h>

#include "cmd/resolve/symtab.h"

/* A map has no sizes, so assume that no function is larger than this. */
#define FUNCTION_SIZE_MAX	(256 * 1024UL)

/* ftrace's hook follows a landing pad, or on a 32-bit machine the prologue. */
#define HOOK_OFFSET_MAX_64	12
#define HOOK_OFFSET_MAX_32	32

static bool matches_any(const char * const *patterns, const char *name)
{
	while (*patterns && fnmatch(*patterns, name, 0))
		patterns++;
	return *patterns;
}

/* Padding before a function, and the assembler's labels inside one */
static bool is_noise(const char *name)
{
	static const char * const patterns[] = { "__pfx_*", "__cfi_*", "$*", ".L*", "", NULL };

	return matches_any(patterns, name);
}

static bool ends_code(const char *name)
{
	static const char * const patterns[] = { "_etext", "_einittext", "__exittext_end", NULL };

	return matches_any(patterns, name);
}

/* The linker's name for the edge of a section, which a function may share */
static bool is_boundary(const char *name)
{
	static const char * const patterns[] = {
		"_text", "_stext", "_sinittext", "__*text_start", "__*text_end", "__start_*_text",
		"__*_begin", NULL
	};

	return matches_any(patterns, name);
}

/* @type is the letter that nm prints. */
void symtab_add(struct symtab *symtab, uint64_t address, char type, const char *name,
		const char *module)
{
	struct ksyms *ksyms = module ? &symtab->modules : &symtab->kernel;

	if (!address || strchr("aANU", type) || is_noise(name))
		return;
	ksyms->list = grow_array(ksyms->list, ksyms->count, sizeof(*ksyms->list));
	ksyms->list[ksyms->count++] = (struct ksym){
		.address = address,
		.name = names_text(&symtab->names, name),
		.module = module ? names_text(&symtab->names, module) : NULL,
		.is_code = strchr("tTwW", type) && !ends_code(name),
		.is_weak = strchr("wW", type),
	};
}

/* Of the names of one address, the one that the kernel would print comes first. */
static int by_address(const void *a, const void *b)
{
	const struct ksym *first = a, *second = b;

	return descending(second->address, first->address) ?:
	       second->is_code - first->is_code ?:
	       is_boundary(first->name) - is_boundary(second->name) ?:
	       first->is_weak - second->is_weak ?:
	       descending(strspn(second->name, "_"), strspn(first->name, "_")) ?:
	       strcmp(first->name, second->name);
}

static void sort_and_mark(struct ksyms *ksyms, struct map *by_name)
{
	size_t kept = 0;

	if (ksyms->count)
		qsort(ksyms->list, ksyms->count, sizeof(*ksyms->list), by_address);
	for (size_t i = 0; i < ksyms->count; i++) {
		struct ksym *ksym = &ksyms->list[kept], *twin;

		if (kept && ksym[-1].address == ksyms->list[i].address)
			continue;
		*ksym = ksyms->list[i];
		kept++;
		if (!ksym->is_code)
			continue;

		twin = map_get(by_name, (uintptr_t)ksym->name, 0);
		if (twin) {
			twin->has_twin = true;
			ksym->has_twin = true;
		}
		map_put(by_name, (uintptr_t)ksym->name, 0, ksym);
	}
	ksyms->count = kept;
}

/* Sort the symbols, and mark the names that repeat. Call this after the last symtab_add(). */
void symtab_finish(struct symtab *symtab)
{
	struct map by_name = {};

	sort_and_mark(&symtab->kernel, &by_name);
	sort_and_mark(&symtab->modules, &by_name);
	map_free(&by_name, NULL);
}

/* Returns the function that @address is in, or NULL. */
const struct ksym *ksyms_find(const struct ksyms *ksyms, uint64_t address)
{
	size_t low = 0, high = ksyms->count;
	const struct ksym *ksym;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (ksyms->list[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low)
		return NULL;
	ksym = &ksyms->list[low - 1];
	return ksym->is_code && address - ksym->address < FUNCTION_SIZE_MAX ? ksym : NULL;
}

/* Could a tracer have recorded @address for a call of this function? */
bool ksym_is_entry(const struct ksym *ksym, uint64_t address)
{
	return address - ksym->address <=
	       (ksym->address > UINT32_MAX ? HOOK_OFFSET_MAX_64 : HOOK_OFFSET_MAX_32);
}

void symtab_free(struct symtab *symtab)
{
	free(symtab->kernel.list);
	free(symtab->modules.list);
	names_free(&symtab->names);
}
