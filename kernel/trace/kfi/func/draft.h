/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_DRAFT_H
#define _KFI_FUNC_DRAFT_H

#include "config/parse.h"

struct kfi_sites;

/**
 * struct kfi_draft - a config that is being written, for this kernel's functions
 * @parser: owns the config
 * @sites: made for the first name in the text
 */
struct kfi_draft {
	struct kfi_parser	parser;
	struct kfi_sites	*sites;
};

struct kfi_draft *kfi_draft_new(const struct kfi_config *base);
void kfi_draft_free(struct kfi_draft *draft);

DEFINE_FREE(kfi_draft, struct kfi_draft *, kfi_draft_free(_T))

#endif /* _KFI_FUNC_DRAFT_H */
