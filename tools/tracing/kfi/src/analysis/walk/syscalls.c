// SPDX-License-Identifier: GPL-2.0
/*
 * Matching "sys_NAME" against the entry points of that system call, in any ABI of
 * any architecture. The variants are the same as the kernel's config language
 * knows, in kernel/trace/kfi/text/syscalls.c.
 */
#include <fnmatch.h>
#include <string.h>

#include "analysis/walk/walk.h"

static const char * const prefixes[] = { "ia32_", "aarch32_", "old_" };
static const char * const suffixes[] = { "_time32", "_time64", "32", "16" };

/* The variants that no prefix or suffix explains, each with its native call */
static const char * const variants[][2] = {
	{ "fadvise64_64", "fadvise64" }, { "fcntl64", "fcntl" }, { "fstat64", "newfstat" },
	{ "fstatat64", "newfstatat" }, { "fstatfs64", "fstatfs" }, { "ftruncate64", "ftruncate" },
	{ "llseek", "lseek" }, { "lstat64", "newlstat" }, { "mmap2", "mmap" },
	{ "mmap_pgoff", "mmap" }, { "preadv64", "preadv" }, { "pwritev64", "pwritev" },
	{ "sendfile", "sendfile64" }, { "stat64", "newstat" }, { "statfs64", "statfs" },
	{ "sync_file_range2", "sync_file_range" }, { "truncate64", "truncate" },
};

static bool native_name_matches(const char *glob, const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		name = skip_prefix(name, prefixes[i]) ?: name;

	for (size_t i = 0; i < ARRAY_SIZE(variants); i++) {
		if (!strcmp(name, variants[i][0]))
			return !fnmatch(glob, variants[i][1], 0);
	}

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		const char *suffix = strstr(name, suffixes[i]);

		if (suffix && !strcmp(suffix, suffixes[i])) {
			char *stem __free(free) = must_have(strndup(name, suffix - name));

			return !fnmatch(glob, stem, 0);
		}
	}
	return !fnmatch(glob, name, 0);
}

/* The caller has removed any suffix such as ".isra.0" from @func. */
bool syscall_matches(const char *glob, const char *func)
{
	const char *wrapped = skip_prefix(func, "__") ? strstr(func, "_sys_") : NULL;
	const char *name = skip_prefix(wrapped ? wrapped + 1 : func, "sys_");

	glob = skip_prefix(glob, "sys_");
	return glob && name && (!fnmatch(glob, name, 0) || native_name_matches(glob, name));
}
