/* SPDX-License-Identifier: GPL-2.0 */
/* Names of functions in a config, and matching them against symbols */
#ifndef _KFI_SYMBOLS_H
#define _KFI_SYMBOLS_H

#include <linux/kallsyms.h>
#include <linux/module.h>

#include "errors.h"

/* Room for the canonical text of any name, with its NUL */
#define KFI_NAME_TEXT_SIZE	(MODULE_NAME_LEN + KSYM_NAME_LEN)

enum kfi_name_kind {
	KFI_NAME_PLAIN,
	KFI_NAME_GLOB,
	KFI_NAME_ADDRESS,
};

/**
 * struct kfi_name - a function, as a config names it
 * @kind: how it is named
 * @address: for KFI_NAME_ADDRESS
 * @module: the module, or "" for any place
 * @symbol: the name or the glob
 */
struct kfi_name {
	enum kfi_name_kind	kind;
	unsigned long		address;
	char			module[MODULE_NAME_LEN];
	char			symbol[KSYM_NAME_LEN];
};

bool kfi_made_of(const char *text, size_t len, const char *punctuation);
bool kfi_is_glob(const char *text);
enum kfi_error kfi_name_parse(const char *text, struct kfi_name *name);
void kfi_name_format(const struct kfi_name *name, char text[KFI_NAME_TEXT_SIZE]);
bool kfi_name_matches(const struct kfi_name *name, const char *module, const char *symbol);
bool kfi_name_modernize(struct kfi_name *name);
bool kfi_name_is_waiting(const struct kfi_name *name);

size_t kfi_symbol_stem(const char *symbol);

#endif /* _KFI_SYMBOLS_H */
