/* SPDX-License-Identifier: GPL-2.0 */
/* An index of the functions that can be traced, by name */
#ifndef _KFI_FUNC_SITES_H
#define _KFI_FUNC_SITES_H

#include <linux/cleanup.h>

#include "ipset.h"

struct kfi_sites;

enum kfi_error kfi_sites_list(struct kfi_ipset *ips);

struct kfi_sites *kfi_sites_new(void);
void kfi_sites_free(struct kfi_sites *sites);
enum kfi_error kfi_sites_find(struct kfi_sites *sites, const struct kfi_name *name, bool mark);
enum kfi_error kfi_sites_take_marked(struct kfi_sites *sites, struct kfi_ipset *ips);

DEFINE_FREE(kfi_sites, struct kfi_sites *, kfi_sites_free(_T))

#endif /* _KFI_FUNC_SITES_H */
