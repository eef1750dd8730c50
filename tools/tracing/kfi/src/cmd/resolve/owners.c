// SPDX-License-Identifier: GPL-2.0
/*
 * Which module each address of a trace was in. A map has one name for an address,
 * so an address that belonged to different modules during the trace is left
 * unresolved.
 */
#include <string.h>

#include "cmd/resolve/resolver.h"

/**
 * struct owner - the module of one address
 * @module: the module that the first record with this address names, or NULL
 * @is_ambiguous: another record names a different module
 */
struct owner {
	const char	*module;
	bool		is_ambiguous;
};

/* @name is what the reader calls @address: 0xADDRESS, MODULE:0xOFFSET or MODULE.init:0xOFFSET. */
void resolver_note_owner(struct resolver *resolver, const char *name, uint64_t address)
{
	struct owner *owner = map_get(&resolver->owners, address, 0);
	const char *module = NULL;

	if (strchr(name, ':')) {
		char *text __free(free) = must_have(strndup(name, strcspn(name, ".:")));

		module = names_text(&resolver->symtab.names, text);
	}
	if (!owner) {
		owner = map_get_or_make(&resolver->owners, address, 0, sizeof(*owner));
		owner->module = module;
	}
	owner->is_ambiguous |= owner->module != module;
}

/* Copy the modules to the sites. Call this once the trace is read and its sites are collected. */
void resolver_apply_owners(struct resolver *resolver, struct trace *trace)
{
	void **sites __free(free) = map_values(&resolver->sites);

	for (size_t i = 0; sites[i]; i++) {
		struct site *site = sites[i];
		const struct owner *owner = map_get(&resolver->owners, site->address, 0);

		site->module = owner ? owner->module : NULL;
		if (site->module)
			site->is_ambiguous = owner->is_ambiguous;
		else
			site->is_ambiguous = modules_differ(&trace_names(trace)->modules, NULL,
							    site->address, 0, UINT64_MAX);
	}
}
