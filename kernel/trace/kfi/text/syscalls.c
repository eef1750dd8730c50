// SPDX-License-Identifier: GPL-2.0
/*
 * Which functions "sys_NAME" stands for.
 *
 * A system call has an entry point for each ABI. That of 32-bit programs often
 * has another name, as it takes narrower or wider types: sys_nanosleep is
 * __x64_sys_nanosleep and __ia32_sys_nanosleep_time32.
 */
#include <kunit/visibility.h>
#include <linux/array_size.h>
#include <linux/export.h>
#include <linux/glob.h>
#include <linux/minmax.h>

#include "syscalls.h"

#define SYSCALL_NAME_SIZE 48

/* The empty prefix is that of an architecture without wrappers. */
static const char * const abi_prefixes[] = {
	"__x64_", "__ia32_", "__arm64_", "",
};

static const char * const variant_prefixes[] = { "ia32_", "aarch32_", "old_" };
static const char * const variant_suffixes[] = { "_time32", "_time64", "32", "16" };

/* The variants that are not just the native name with one of those prefixes or suffixes */
static const struct {
	const char *variant;
	const char *native;
} variants[] = {
	{ "fadvise64_64",	"fadvise64" },
	{ "fcntl64",		"fcntl" },
	{ "fstat64",		"newfstat" },
	{ "fstatat64",		"newfstatat" },
	{ "fstatfs64",		"fstatfs" },
	{ "ftruncate64",	"ftruncate" },
	{ "llseek",		"lseek" },
	{ "lstat64",		"newlstat" },
	{ "mmap2",		"mmap" },
	{ "mmap_pgoff",		"mmap" },
	{ "preadv64",		"preadv" },
	{ "pwritev64",		"pwritev" },
	{ "sendfile",		"sendfile64" },
	{ "stat64",		"newstat" },
	{ "statfs64",		"statfs" },
	{ "sync_file_range2",	"sync_file_range" },
	{ "truncate64",		"truncate" },
};

/* What follows "sys_" in the name of an entry point, or NULL if @symbol is none */
static const char *entry_name(const char *symbol)
{
	for (size_t i = 0; i < ARRAY_SIZE(abi_prefixes); i++) {
		const char *name = symbol + strlen(abi_prefixes[i]);

		if (!strstarts(symbol, abi_prefixes[i]))
			continue;
		name += str_has_prefix(name, "compat_");
		if (!str_has_prefix(name, "sys_") || strchr(name, '.'))
			return NULL;
		return name + strlen("sys_");
	}
	return NULL;
}

bool kfi_is_syscall_entry(const char *symbol)
{
	return entry_name(symbol);
}

/* Returns the name of the call that @name is a variant of. That may be stored in @buffer. */
static const char *native_name(const char *name, char buffer[SYSCALL_NAME_SIZE])
{
	for (size_t i = 0; i < ARRAY_SIZE(variant_prefixes); i++)
		name += str_has_prefix(name, variant_prefixes[i]);

	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		if (!strcmp(name, variants[i].variant))
			return variants[i].native;
	}

	for (size_t i = 0; i < ARRAY_SIZE(variant_suffixes); i++) {
		const char *suffix = strstr(name, variant_suffixes[i]);

		if (suffix && !strcmp(suffix, variant_suffixes[i])) {
			strscpy(buffer, name, min_t(size_t, suffix - name + 1, SYSCALL_NAME_SIZE));
			return buffer;
		}
	}
	return name;
}

/**
 * kfi_syscall_matches - is a function an entry point of a system call?
 * @glob: a name or a glob for which kfi_names_syscall() holds
 * @symbol: the function, as kallsyms has it
 *
 * Return: true if @glob matches the call, under its own name or the native one.
 */
bool kfi_syscall_matches(const char *glob, const char *symbol)
{
	const char *name = entry_name(symbol);
	char buffer[SYSCALL_NAME_SIZE];

	glob += strlen("sys_");
	return name && (glob_match(glob, name) || glob_match(glob, native_name(name, buffer)));
}
EXPORT_SYMBOL_IF_KUNIT(kfi_syscall_matches);
