/* SPDX-License-Identifier: GPL-2.0 */
/* An index of the functions that can be traced, by name */
#ifndef _KFI_FUNC_SITES_H
#define _KFI_FUNC_SITES_H

#include <linux/cleanup.h>

#include "ipset.h"

struct kfi_sites;

/**
 * struct kfi_site_names - what a function is called
 * @module: its module, or ""
 * @symbol: its name; for a system call, that of the entry point
 * @is_syscall: it is the entry point of a system call
 * @has_twin: another function of @module has the same name
 */
struct kfi_site_names {
	const char	*module;
	const char	*symbol;
	bool		is_syscall;
	bool		has_twin;
};

enum kfi_error kfi_sites_list(struct kfi_ipset *ips);

struct kfi_sites *kfi_sites_new(void);
void kfi_sites_free(struct kfi_sites *sites);
enum kfi_error kfi_sites_find(struct kfi_sites *sites, const struct kfi_name *name, bool mark);
enum kfi_error kfi_sites_take_marked(struct kfi_sites *sites, struct kfi_ipset *ips);
const struct kfi_ipset *kfi_sites_ips(const struct kfi_sites *sites);
struct kfi_site_names kfi_sites_names(const struct kfi_sites *sites, size_t index);
bool kfi_sites_unmark_clones(struct kfi_sites *sites, const char *text);

DEFINE_FREE(kfi_sites, struct kfi_sites *, kfi_sites_free(_T))

#endif /* _KFI_FUNC_SITES_H */
