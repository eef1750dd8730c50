// SPDX-License-Identifier: GPL-2.0
/* Parsing a config, and refusing the names that match no function of this kernel */
#include <linux/slab.h>

#include "hooks.h"
#include "sites.h"

static enum kfi_error check_name(struct kfi_parser *parser, const struct kfi_name *name)
{
	struct kfi_draft *draft = container_of(parser, struct kfi_draft, parser);

	if (!draft->sites)
		draft->sites = kfi_sites_new();
	return draft->sites ? kfi_sites_find(draft->sites, name, false) : KFI_ERR_NO_MEMORY;
}

/* Begin with a copy of @base, or with the defaults if that is NULL. */
struct kfi_draft *kfi_draft_new(const struct kfi_config *base)
{
	struct kfi_draft *draft __free(kfree) = kzalloc(sizeof(*draft), GFP_KERNEL);

	if (!draft)
		return NULL;

	draft->parser.check = check_name;
	draft->parser.config = base ? kfi_config_copy(base) : kfi_config_new();
	return draft->parser.config ? no_free_ptr(draft) : NULL;
}

void kfi_draft_free(struct kfi_draft *draft)
{
	if (!draft)
		return;

	kfi_config_free(draft->parser.config);
	kfi_sites_free(draft->sites);
	kfree(draft);
}
