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

static enum kfi_error check_signatures(struct kfi_draft *draft, const struct kfi_ipset *ips,
				       unsigned int arg)
{
	if (!draft->signatures.slots && kfi_signatures_make(&draft->signatures, draft->sites))
		return KFI_ERR_NO_MEMORY;

	for (size_t i = 0; i < ips->count; i++) {
		const struct kfi_signature *signature =
			&kfi_signature_slot(&draft->signatures, ips->ips[i])->signature;

		if (arg ? arg <= signature->nr_args : kfi_can_fail(signature->result))
			return KFI_OK;
	}
	return arg ? KFI_ERR_NO_SUCH_ARG : KFI_ERR_CANNOT_FAIL;
}

/* check_name() has accepted @text. If it has no site, its module is not loaded yet. */
static enum kfi_error check_value(struct kfi_parser *parser, const char *text, unsigned int arg)
{
	struct kfi_draft *draft = container_of(parser, struct kfi_draft, parser);
	struct kfi_name *name __free(kfree) = kmalloc(sizeof(*name), GFP_KERNEL);
	struct kfi_ipset ips = { };
	enum kfi_error err;

	if (!name)
		return KFI_ERR_NO_MEMORY;

	err = kfi_name_parse(text, name) ?: kfi_sites_find(draft->sites, name, true);
	if (!err && arg && !kfi_sites_unmark_clones(draft->sites, text))
		return KFI_ERR_ONLY_CLONES;

	err = err ?: kfi_sites_take_marked(draft->sites, &ips);
	if (!err && ips.count)
		err = check_signatures(draft, &ips, arg);
	kfi_ipset_free(&ips);
	return err;
}

/* Begin with a copy of @base, or with the defaults if that is NULL. */
struct kfi_draft *kfi_draft_new(const struct kfi_config *base)
{
	struct kfi_draft *draft __free(kfree) = kzalloc(sizeof(*draft), GFP_KERNEL);

	if (!draft)
		return NULL;

	draft->parser.check = check_name;
	draft->parser.check_value = check_value;
	draft->parser.config = base ? kfi_config_copy(base) : kfi_config_new();
	return draft->parser.config ? no_free_ptr(draft) : NULL;
}

void kfi_draft_free(struct kfi_draft *draft)
{
	if (!draft)
		return;

	kfi_config_free(draft->parser.config);
	kfi_sites_free(draft->sites);
	kfi_signatures_free(&draft->signatures);
	kfree(draft);
}
