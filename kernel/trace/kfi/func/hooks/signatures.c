// SPDX-License-Identifier: GPL-2.0
/* Looking up the types of all functions beforehand, since the hot path cannot */
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "signatures.h"
#include "sites.h"

/* Without BTF only the system calls are known, and most searches should end at once. */
#define SLOTS_MIN	4096

static enum kfi_error allocate(struct kfi_signatures *table, size_t functions)
{
	const size_t size = IS_ENABLED(CONFIG_DEBUG_INFO_BTF) ?
			    roundup_pow_of_two(functions * 3 / 2 + 1) : SLOTS_MIN;

	table->slots = kvmalloc_array(size, sizeof(*table->slots), GFP_KERNEL);
	if (!table->slots)
		return KFI_ERR_NO_MEMORY;

	table->mask = size - 1;
	for (size_t i = 0; i < size; i++)
		table->slots[i] = (struct kfi_signature_slot){ .signature = KFI_NO_SIGNATURE };
	return KFI_OK;
}

enum kfi_error kfi_signatures_make(struct kfi_signatures *table, const struct kfi_sites *sites)
{
	const struct kfi_ipset *ips = kfi_sites_ips(sites);
	const enum kfi_error err = allocate(table, ips->count);
	struct kfi_types types = { };
	const char *module = NULL;

	for (size_t i = 0; i < ips->count && !err; i++) {
		const struct kfi_site_names names = kfi_sites_names(sites, i);
		struct kfi_prototype prototype = { };

		/* The sites are in the order of their addresses, so a module's are together. */
		if (!module || strcmp(module, names.module)) {
			module = names.module;
			kfi_types_close(&types);
			kfi_types_open(&types, module, true);
		}

		if (names.is_syscall)
			kfi_prototype_of_syscall(names.symbol, &prototype);
		else if (!names.has_twin)
			kfi_prototype_of(&types, names.symbol, &prototype);

		if (prototype.signature.result)
			*kfi_signature_slot(table, ips->ips[i]) =
				(struct kfi_signature_slot){ ips->ips[i], prototype.signature };
		cond_resched();
	}
	kfi_types_close(&types);
	return err;
}

void kfi_signatures_free(struct kfi_signatures *table)
{
	kvfree(table->slots);
}
