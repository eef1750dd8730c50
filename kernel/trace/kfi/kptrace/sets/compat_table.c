// SPDX-License-Identifier: GPL-2.0
/* Maps the system calls of 32-bit programs to the rows of their 64-bit equivalents. */
#include <linux/nospec.h>
#include <linux/string.h>

#include "syscalls.h"

#undef __SYSCALL
#define __SYSCALL(nr, function, ...)	{ nr, #function },
#define __SYSCALL_NORETURN		__SYSCALL
#define __SYSCALL_WITH_COMPAT		__SYSCALL

struct compat_function {
	u16	nr;
	char	name[38];
};

/* The function that a 32-bit kernel has for each number. The header skips no number. */
static const struct compat_function functions[] __initconst = {
#ifdef CONFIG_X86
#include <asm/syscalls_32.h>
#else
#include <asm/syscall_table_32.h>
#endif
};

static u16 rows[ARRAY_SIZE(functions)] __ro_after_init;

/* The row of the call with the number @nr, or COMPAT_CALL if it has no 64-bit form */
unsigned int kptrace_compat_row(long nr)
{
	if ((unsigned long)nr >= ARRAY_SIZE(rows))
		return COMPAT_CALL;
	return rows[array_index_nospec(nr, ARRAY_SIZE(rows))];
}

/* The row whose name is "sys_" and then the first @len bytes of @name, or COMPAT_CALL */
static unsigned int __init find_row(const char *name, size_t len)
{
	for (unsigned int row = 0; row < NR_syscalls; row++) {
		const char *known = kptrace_syscall_defs[row].name;

		if (known && !strncmp(known + strlen("sys_"), name, len) &&
		    !known[strlen("sys_") + len])
			return row;
	}
	return COMPAT_CALL;
}

static const char * __init without_prefix(const char *name, const char *prefix)
{
	return name + str_has_prefix(name, prefix);
}

static unsigned int __init row_of_function(const char *name)
{
	static const char renamed[][2][20] __initconst = {
		{ "fstat64",		"newfstat" },
		{ "fstatat64",		"newfstatat" },
		{ "llseek",		"lseek" },
		{ "lstat64",		"newlstat" },
		{ "mmap2",		"mmap" },
		{ "mmap_pgoff",		"mmap" },
		{ "stat64",		"newstat" },
		{ "sync_file_range2",	"sync_file_range" },
	};
	/* These mark variants of a call for other sizes of times, user ids and offsets. */
	static const char suffixes[][12] __initconst = {
		"", "_time32", "32", "16", "64", "_64", "_wrapper", "64_wrapper",
	};
	unsigned int row = COMPAT_CALL;
	size_t len;

	name = without_prefix(without_prefix(without_prefix(name, "sys_"), "ia32_"), "old_");
	for (size_t i = 0; i < ARRAY_SIZE(renamed); i++) {
		if (!strcmp(name, renamed[i][0]))
			name = renamed[i][1];
	}

	len = strlen(name);
	for (size_t i = 0; i < ARRAY_SIZE(suffixes) && row == COMPAT_CALL; i++) {
		size_t suffix_len = strlen(suffixes[i]);

		if (len > suffix_len && !strcmp(name + len - suffix_len, suffixes[i]))
			row = find_row(name, len - suffix_len);
	}
	return row;
}

/* The rows of the 64-bit calls must have been given their names already. */
void __init kptrace_fill_compat_table(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		rows[i] = functions[i].nr == i ? row_of_function(functions[i].name) : COMPAT_CALL;
}
