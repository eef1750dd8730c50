// SPDX-License-Identifier: GPL-2.0
/* The addresses of a trace, and the name of each */
#include <inttypes.h>

#include "cmd/resolve/resolver.h"

struct site *resolver_note(struct resolver *resolver, uint64_t address, bool is_entry)
{
	struct site *site = map_get_or_make(&resolver->sites, address, is_entry, sizeof(*site));

	site->address = address;
	site->is_entry = is_entry;
	return site;
}

/* Returns the symbol of @site, or NULL. @address receives the site's address in the map's terms. */
static const struct ksym *look_up(const struct resolver *resolver, const struct site *site,
				  uint64_t *address)
{
	const struct ksym *ksym = NULL;

	*address = site->address - resolver->offset;
	if (resolver->use_kernel && !site->module)
		ksym = ksyms_find(&resolver->symtab.kernel, *address);
	if (ksym || !resolver->use_modules)
		return ksym;

	/* Another module may have taken the place of the one that was traced. */
	*address = site->address;
	ksym = ksyms_find(&resolver->symtab.modules, *address);
	return ksym && (!site->module || site->module == ksym->module) ? ksym : NULL;
}

/*
 * Returns the name to print, or NULL. A name that several functions share gets its
 * address appended with no blank, so that a row of a KFT log keeps its five fields.
 */
static char *text_of(const struct resolver *resolver, const struct site *site)
{
	uint64_t address, inside;
	const struct ksym *ksym = look_up(resolver, site, &address);

	if (!ksym || site->is_ambiguous)
		return NULL;
	inside = address - ksym->address;
	if (site->is_entry ? !ksym_is_entry(ksym, address) : inside)
		return format("%s+0x%" PRIx64, ksym->name, inside);
	if (site->is_entry && ksym->has_twin)
		return format("%s<%" PRIx64 ">", ksym->name, site->address - inside);
	return format("%s", ksym->name);
}

/* Name every site. Call this after resolver_place(). */
void resolver_name_sites(struct resolver *resolver)
{
	void **sites __free(free) = map_values(&resolver->sites);

	for (size_t i = 0; sites[i]; i++)
		((struct site *)sites[i])->text = text_of(resolver, sites[i]);
}

/* Returns NULL for an address that has no name. */
const char *resolver_text(const struct resolver *resolver, uint64_t address, bool is_entry)
{
	const struct site *site = map_get(&resolver->sites, address, is_entry);

	return site ? site->text : NULL;
}

void resolver_warn(const struct resolver *resolver)
{
	void **sites __free(free) = map_values(&resolver->sites);
	uint64_t all = 0, left = 0, lowest = UINT64_MAX;

	for (size_t i = 0; sites[i]; i++) {
		const struct site *site = sites[i];

		if (!site->is_entry && map_get(&resolver->sites, site->address, true))
			continue;
		all++;
		if (!site->text) {
			left++;
			lowest = min_u64(lowest, site->address);
		}
	}
	if (!all)
		warning("the trace has no addresses to resolve");
	if (left)
		warning("%" PRIu64 " of %" PRIu64 " addresses stay unresolved, such as 0x%" PRIx64
			"%s", left, all, lowest, resolver->use_modules ? "" :
			"; for modules, use the /proc/kallsyms of the traced boot");
}

static void free_site(void *site)
{
	free(((struct site *)site)->text);
	free(site);
}

void resolver_free(struct resolver *resolver)
{
	map_free(&resolver->sites, free_site);
	map_free(&resolver->owners, free);
	symtab_free(&resolver->symtab);
}
