// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the KASLR offset of the traced kernel, and checking that the map is of
 * that kernel.
 *
 * At the right offset, the address of every traced function is the start of a
 * symbol. At a wrong offset, or with the map of another build, only about one in
 * ten is.
 */
#include "cmd/resolve/resolver.h"

/*
 * KASLR moves x86-64 and arm64 kernels in steps of 2 MiB. Elsewhere the step can be
 * a page, and so many more candidates need more matches as proof.
 */
#define USUAL_STEP	(2UL * 1024 * 1024)
#define PAGE_STEP	4096
#define PAGE_STEP_PROOF	8

/* Fewer functions than this can fit by chance. */
#define PROOF		4
#define FIT_PERCENT	95

/*
 * The candidates are the offsets that fit one of PIVOTS functions. Each is tried on
 * SAMPLES functions.
 */
#define PIVOTS		16
#define SAMPLES		256

/* x86-64 has modules and BPF from here up, and never the kernel. */
#define X86_MODULES	UINT64_C(0xffffffffc0000000)

#define ADVICE		"give --offset, or the /proc/kallsyms of the traced boot"

struct entries {
	const struct site	**list;
	size_t			count;
};

/**
 * struct fit - how well the traced functions match a map at one offset
 * @offset: the offset
 * @inside: the number of functions that fall inside the map's code
 * @hits: how many of those are at the start of a symbol
 * @score: like @hits, but a function whose record has the symbol's name counts as PROOF
 * @is_tied: another offset has the same score
 */
struct fit {
	uint64_t	offset;
	size_t		inside;
	size_t		hits;
	size_t		score;
	bool		is_tied;
};

static struct fit measure(const struct ksyms *ksyms, const struct entries *entries,
			  uint64_t offset, size_t stride)
{
	struct fit fit = { .offset = offset };

	for (size_t i = 0; i < entries->count; i += stride) {
		const struct site *site = entries->list[i];
		const struct ksym *ksym = ksyms_find(ksyms, site->address - offset);

		if (!ksym || (site->module && site->module != ksym->module))
			continue;
		fit.inside++;
		if (ksym_is_entry(ksym, site->address - offset)) {
			fit.hits++;
			fit.score += site->claimed == ksym->name ? PROOF : 1;
		}
	}
	return fit;
}

static bool is_good(const struct fit *fit)
{
	return fit->hits && 100 * fit->hits >= FIT_PERCENT * fit->inside;
}

static struct fit search(const struct ksyms *ksyms, const struct entries *entries, uint64_t step)
{
	size_t stride = entries->count / SAMPLES + 1;
	struct fit best = {}, whole;

	for (size_t i = 0; i < entries->count; i += entries->count / PIVOTS + 1) {
		uint64_t pivot = entries->list[i]->address;

		for (size_t j = 0; j < ksyms->count; j++) {
			const struct ksym *ksym = &ksyms->list[j];
			uint64_t offset = (pivot - ksym->address) & ~(step - 1);
			struct fit fit;

			if (!ksym->is_code || !ksym_is_entry(ksym, pivot - offset))
				continue;
			fit = measure(ksyms, entries, offset, stride);
			if (fit.score > best.score)
				best = fit;
			else if (fit.score == best.score && offset != best.offset)
				best.is_tied = true;
		}
	}
	whole = measure(ksyms, entries, best.offset, 1);
	whole.is_tied = best.is_tied;
	return whole;
}

static int by_address(const void *a, const void *b)
{
	return descending((*(struct site * const *)b)->address,
			  (*(struct site * const *)a)->address);
}

static struct entries list_entries(const struct resolver *resolver)
{
	struct entries entries = { (const struct site **)map_values(&resolver->sites), 0 };

	for (size_t i = 0; entries.list[i]; i++) {
		if (entries.list[i]->is_entry && !entries.list[i]->is_ambiguous)
			entries.list[entries.count++] = entries.list[i];
	}
	qsort(entries.list, entries.count, sizeof(struct site *), by_address);
	return entries;
}

/*
 * Decide whether to use the map's modules, and remove the addresses of modules from
 * @entries. Module addresses hold only for the boot that the map is from, whose
 * offset is 0.
 */
static void place_modules(struct resolver *resolver, struct entries *entries)
{
	const struct ksyms *modules = &resolver->symtab.modules;
	struct fit fit = measure(modules, entries, 0, 1);
	size_t kept = 0;

	resolver->use_modules = modules->count && (!fit.inside || is_good(&fit));
	for (size_t i = 0; i < entries->count; i++) {
		const struct site *site = entries->list[i];

		if (!site->module && site->address < X86_MODULES &&
		    !(resolver->use_modules && ksyms_find(modules, site->address)))
			entries->list[kept++] = site;
	}
	entries->count = kept;
}

static size_t count_sites_in(const struct resolver *resolver, const struct ksyms *ksyms)
{
	void **sites __free(free) = map_values(&resolver->sites);
	size_t count = 0;

	for (size_t i = 0; sites[i]; i++)
		count += !!ksyms_find(ksyms, ((struct site *)sites[i])->address);
	return count;
}

/* The trace has no entry address of a kernel function, so the offset cannot be measured. */
static char *assume_no_offset(struct resolver *resolver)
{
	const struct symtab *symtab = &resolver->symtab;

	if (resolver->use_modules && count_sites_in(resolver, &symtab->modules))
		return NULL;
	if (!count_sites_in(resolver, &symtab->kernel))
		return format("no address of the trace is in %s, and none shows a KASLR offset; %s",
			      symtab->path, ADVICE);
	warning("nothing in the trace can show that %s fits it; an offset of 0 is assumed",
		symtab->path);
	return NULL;
}

static char *find_offset(struct resolver *resolver, const struct entries *entries)
{
	const struct ksyms *kernel = &resolver->symtab.kernel;
	struct fit unmoved = measure(kernel, entries, 0, 1);
	struct fit fit = search(kernel, entries, USUAL_STEP);

	if (is_good(&unmoved) && unmoved.score >= fit.score) {
		fit = unmoved;
	} else if (!is_good(&fit) || fit.score < PROOF) {
		struct fit fine = search(kernel, entries, PAGE_STEP);

		if (is_good(&fine) && fine.score >= PAGE_STEP_PROOF && fine.score > fit.score)
			fit = fine;
	}

	/* If only a few functions fit while many lie outside the map, they fit by chance. */
	if (!is_good(&fit) || (fit.offset && fit.score < PROOF && fit.hits < entries->count))
		return format("%s is of another build, or incomplete: %zu of %zu functions fit; %s",
			      resolver->symtab.path, fit.hits, entries->count,
			      "--offset uses it anyway");
	if (fit.is_tied)
		return format("the trace has too few functions to show its KASLR offset; %s",
			      ADVICE);

	resolver->offset = fit.offset;
	if (fit.offset && fit.score < PROOF)
		warning("the KASLR offset rests on %zu function%s; --offset is safer", fit.hits,
			plural(fit.hits));
	return NULL;
}

static char *place_kernel(struct resolver *resolver, const struct entries *entries)
{
	const struct ksyms *kernel = &resolver->symtab.kernel;
	struct fit fit = measure(kernel, entries, resolver->offset, 1);
	char *error = NULL;

	/*
	 * Check an offset from a panic before trusting it: it is relative to
	 * System.map, and a console's log may have several boots.
	 */
	if (!resolver->is_forced && !(resolver->is_logged && (is_good(&fit) || !entries->count))) {
		resolver->offset = 0;
		error = entries->count ? find_offset(resolver, entries) :
					 assume_no_offset(resolver);
		fit = measure(kernel, entries, resolver->offset, 1);
	}
	if (!error && fit.hits < fit.inside)
		warning("%zu of %zu functions do not begin at a symbol of %s; names may be wrong",
			fit.inside - fit.hits, fit.inside, resolver->symtab.path);
	return error;
}

/* Set the offset, and which symbols to use. Returns NULL, or a message to free. */
char *resolver_place(struct resolver *resolver)
{
	struct entries entries;
	char *error;

	if (!resolver->sites.count)
		return NULL;
	entries = list_entries(resolver);
	place_modules(resolver, &entries);
	error = place_kernel(resolver, &entries);
	free(entries.list);

	resolver->use_kernel = !error;
	resolver->use_modules &= !resolver->offset;
	return error;
}
