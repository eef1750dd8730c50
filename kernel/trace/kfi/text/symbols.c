// SPDX-License-Identifier: GPL-2.0
/* How a config names functions, and which symbols a name stands for */
#include <kunit/visibility.h>
#include <linux/cleanup.h>
#include <linux/ctype.h>
#include <linux/glob.h>
#include <linux/preempt.h>
#include <linux/string.h>

#include "symbols.h"
#include "syscalls.h"

/* Allocators carry this suffix even when allocation profiling is off. */
#define NOPROF_SUFFIX "_noprof"

/* Functions that old configs and documents know by another name */
static const struct {
	const char *old;
	const char *now;
} renamed[] = {
	{ "__get_free_pages",	"get_free_pages_noprof" },
	{ "_do_fork",		"kernel_clone" },
	{ "dev_queue_xmit",	"__dev_queue_xmit" },
	{ "do_execve",		"do_execveat_common" },
	{ "do_fork",		"kernel_clone" },
	{ "hash_futex",		"futex_hash" },
	{ "printk",		"_printk" },
};

/* Is @text not empty, and all ASCII letters, digits and @punctuation? */
bool kfi_made_of(const char *text, size_t len, const char *punctuation)
{
	for (size_t i = 0; i < len; i++) {
		if (!isascii(text[i]) || !(isalnum(text[i]) || strchr(punctuation, text[i])))
			return false;
	}
	return len;
}

bool kfi_is_glob(const char *text)
{
	return strpbrk(text, "*?[");
}

/**
 * kfi_name_parse - parse NAME, MODULE:NAME, a glob or 0xADDRESS
 * @text: one word of a config
 * @name: the result
 *
 * Return: KFI_OK, or what is wrong with the spelling. No symbol is looked up.
 */
enum kfi_error kfi_name_parse(const char *text, struct kfi_name *name)
{
	const char *colon = strchr(text, ':');

	memset(name, 0, sizeof(*name));

	if (!strncasecmp(text, "0x", 2)) {
		int ret = kstrtoul(text, 16, &name->address);

		name->kind = KFI_NAME_ADDRESS;
		if (ret == -ERANGE)
			return KFI_ERR_BAD_ADDRESS;
		return ret ? KFI_ERR_BAD_NAME : KFI_OK;
	}

	if (colon) {
		size_t len = colon - text;

		if (len >= sizeof(name->module) || !kfi_made_of(text, len, "_-"))
			return KFI_ERR_BAD_NAME;
		memcpy(name->module, text, len);
		strreplace(name->module, '-', '_');
		text = colon + 1;
	}

	name->kind = kfi_is_glob(text) ? KFI_NAME_GLOB : KFI_NAME_PLAIN;
	if (!kfi_made_of(text, strlen(text), name->kind == KFI_NAME_GLOB ? "_.$*?[]!-" : "_.$") ||
	    strscpy(name->symbol, text) < 0)
		return KFI_ERR_BAD_NAME;
	return KFI_OK;
}
EXPORT_SYMBOL_IF_KUNIT(kfi_name_parse);

/* Print @name in its canonical form, which kfi_name_parse() accepts. */
void kfi_name_format(const struct kfi_name *name, char text[KFI_NAME_TEXT_SIZE])
{
	if (name->kind == KFI_NAME_ADDRESS)
		snprintf(text, KFI_NAME_TEXT_SIZE, "0x%lx", name->address);
	else
		snprintf(text, KFI_NAME_TEXT_SIZE, "%s%s%s", name->module,
			 name->module[0] ? ":" : "", name->symbol);
}

/* The length of @symbol without the suffixes of a clone, such as ".isra.0" */
size_t kfi_symbol_stem(const char *symbol)
{
	return strchrnul(symbol, '.') - symbol;
}

static bool is_function_entry(const char *symbol)
{
	return !strstr(symbol, ".cold") && !strstarts(symbol, "__pfx_") &&
	       !strstarts(symbol, "__cfi_");
}

static bool matches_clone(const struct kfi_name *name, const char *symbol)
{
	size_t len = kfi_symbol_stem(symbol);
	char stem[KSYM_NAME_LEN];

	if (!symbol[len] || len >= sizeof(stem))
		return false;
	strscpy(stem, symbol, len + 1);
	return glob_match(name->symbol, stem);
}

/**
 * kfi_name_matches - does a name or a glob stand for a symbol?
 * @name: from the config
 * @module: the symbol's module, or ""
 * @symbol: as kallsyms has it
 *
 * Return: true for the function and for the compiler's clones of it, but not
 * for the pieces of it that are never called.
 */
bool kfi_name_matches(const struct kfi_name *name, const char *module, const char *symbol)
{
	if (name->module[0] && strcmp(name->module, module))
		return false;
	return (glob_match(name->symbol, symbol) || matches_clone(name, symbol)) &&
	       is_function_entry(symbol);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_name_matches);

static bool respell(struct kfi_name *name, const char *prefix, const char *suffix)
{
	size_t prefix_len = strlen(prefix), len = strlen(name->symbol);

	if (prefix_len + len + strlen(suffix) >= sizeof(name->symbol))
		return false;
	memmove(name->symbol + prefix_len, name->symbol, len + 1);
	memcpy(name->symbol, prefix, prefix_len);
	strlcat(name->symbol, suffix, sizeof(name->symbol));
	return true;
}

/**
 * kfi_name_modernize - turn a familiar name into this kernel's spelling of it
 * @name: changed in place
 *
 * Return: false if there is no other spelling to try.
 */
bool kfi_name_modernize(struct kfi_name *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++) {
		if (!strcmp(name->symbol, renamed[i].old)) {
			strscpy(name->symbol, renamed[i].now);
			return true;
		}
	}

	if (kfi_names_syscall(name->symbol))
		return respell(name, KFI_SYSCALL_PREFIX, "");
	return name->kind == KFI_NAME_PLAIN && respell(name, "", NOPROF_SUFFIX);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_name_modernize);

/* Is @name in a module that is not loaded, and may be later? */
bool kfi_name_is_waiting(const struct kfi_name *name)
{
#ifdef CONFIG_MODULES
	guard(preempt)();
	return name->module[0] && !find_module(name->module);
#else
	return false;
#endif
}
