// SPDX-License-Identifier: GPL-2.0
/* The text of arguments, with the names of AT_FDCWD, of open flags and of signals */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "types/types.h"

/* The constants here are the traced machine's, and not this one's. */
#define FDCWD		(-100)
#define ACCESS_MODE	03

/* A letter for each argument: d a directory, o open flags, s a signal */
static const char * const syscalls[][2] = {
	{ "execveat", "d" }, { "faccessat", "d" }, { "faccessat2", "d" }, { "fchmodat", "d" },
	{ "fanotify_mark", "...d" }, { "fchmodat2", "d" }, { "fchownat", "d" }, { "fspick", "d" },
	{ "fstatat64", "d" }, { "futimesat", "d" }, { "linkat", "d.d" }, { "mkdirat", "d" },
	{ "mknodat", "d" }, { "mount_setattr", "d" }, { "move_mount", "d.d" },
	{ "name_to_handle_at", "d" }, { "newfstatat", "d" }, { "open_tree", "d" },
	{ "openat2", "d" }, { "readlinkat", "d" }, { "renameat", "d.d" }, { "renameat2", "d.d" },
	{ "statx", "d" }, { "symlinkat", ".d" }, { "unlinkat", "d" }, { "utimensat", "d" },
	{ "mq_open", ".o" }, { "open", ".o" }, { "open_by_handle_at", "d.o" }, { "openat", "d.o" },
	{ "kill", ".s" }, { "pidfd_send_signal", ".s" }, { "rt_sigaction", "s" },
	{ "rt_sigqueueinfo", ".s" }, { "rt_tgsigqueueinfo", "..s" }, { "sigaction", "s" },
	{ "signal", "s" }, { "tgkill", "..s" }, { "tkill", ".s" },
};

/* The same letters for the arguments of any function, by the names that Linux gives them */
static const char * const names[][2] = {
	{ "dfd", "d" }, { "olddfd", "d" }, { "newdfd", "d" }, { "sig", "s" }, { "signr", "s" },
};

/* A flag that includes another comes before it. */
static const struct {
	const char		*name;
	uint32_t		bits;
	enum machine_kind	only_on;
} open_flags[] = {
	{ "O_CREAT", 0100, 0 }, { "O_EXCL", 0200, 0 }, { "O_NOCTTY", 0400, 0 },
	{ "O_TRUNC", 01000, 0 }, { "O_APPEND", 02000, 0 }, { "O_NONBLOCK", 04000, 0 },
	{ "O_SYNC", 04010000, 0 }, { "O_DSYNC", 010000, 0 }, { "O_ASYNC", 020000, 0 },
	{ "O_TMPFILE", 020200000, MACHINE_X86 }, { "O_TMPFILE", 020040000, MACHINE_ARM },
	{ "O_DIRECT", 040000, MACHINE_X86 }, { "O_DIRECT", 0200000, MACHINE_ARM },
	{ "O_LARGEFILE", 0100000, MACHINE_X86 }, { "O_LARGEFILE", 0400000, MACHINE_ARM },
	{ "O_DIRECTORY", 0200000, MACHINE_X86 }, { "O_DIRECTORY", 040000, MACHINE_ARM },
	{ "O_NOFOLLOW", 0400000, MACHINE_X86 }, { "O_NOFOLLOW", 0100000, MACHINE_ARM },
	{ "O_NOATIME", 01000000, 0 }, { "O_CLOEXEC", 02000000, 0 }, { "O_PATH", 010000000, 0 },
};

static char *open_flags_text(uint32_t flags, enum machine_kind machine)
{
	static const char * const modes[] = { "O_RDONLY", "O_WRONLY", "O_RDWR", "O_ACCMODE" };
	char *text;
	size_t size;
	FILE *out = must_have(open_memstream(&text, &size));

	fputs(modes[flags & ACCESS_MODE], out);
	flags &= ~ACCESS_MODE;
	for (size_t i = 0; i < ARRAY_SIZE(open_flags); i++) {
		if ((flags & open_flags[i].bits) != open_flags[i].bits ||
		    (open_flags[i].only_on && open_flags[i].only_on != machine))
			continue;
		fprintf(out, "|%s", open_flags[i].name);
		flags &= ~open_flags[i].bits;
	}
	if (flags)
		fprintf(out, "|0x%" PRIx32, flags);
	return must_have(fclose(out) ? NULL : text);
}

static char meaning_of(const struct arguments *arguments, const struct declaration *declaration,
		       unsigned int index)
{
	for (size_t i = 0; arguments->syscall && i < ARRAY_SIZE(syscalls); i++) {
		if (!strcmp(arguments->syscall, syscalls[i][0]) && index < strlen(syscalls[i][1]))
			return syscalls[i][1][index];
	}
	for (size_t i = 0; declaration->name && i < ARRAY_SIZE(names); i++) {
		if (!strcmp(declaration->name, names[i][0]) &&
		    (declaration->type & TYPE_KIND) != TYPE_POINTER)
			return *names[i][1];
	}
	return '.';
}

static const struct declaration *declaration_of(const struct arguments *arguments,
						unsigned int index)
{
	static const struct declaration unknown;

	return arguments->prototype ? &arguments->prototype->args[index] : &unknown;
}

/* Is the argument one of those whose values have names, as the 0 of O_RDONLY has? */
bool argument_has_name(const struct arguments *arguments, unsigned int index)
{
	return meaning_of(arguments, declaration_of(arguments, index), index) != '.';
}

/* The value of one argument, counted from 0 */
char *argument_text(const struct arguments *arguments, unsigned int index)
{
	const struct declaration *declaration = declaration_of(arguments, index);
	const char meaning = meaning_of(arguments, declaration, index);
	const uint64_t word = arguments->words[index];

	if (meaning == 'd' && (int32_t)word == FDCWD)
		return format("AT_FDCWD");
	if (meaning == 'o')
		return open_flags_text(word, arguments->machine);
	if (meaning == 's' && word <= INT8_MAX && sigabbrev_np((int)word))
		return format("SIG%s", sigabbrev_np((int)word));
	if (arguments->prefers_hex && !declaration->type && word >= 10)
		return format("0x%" PRIx64, word);
	return format("%s", show_word(word, declaration->type).text);
}

/* All of them, with commas between them, and each with its name if that is known */
char *arguments_text(const struct arguments *arguments)
{
	char *text;
	size_t size;
	FILE *out = must_have(open_memstream(&text, &size));

	for (unsigned int i = 0; i < arguments->count; i++) {
		char *value __free(free) = argument_text(arguments, i);
		const char *name = declaration_of(arguments, i)->name;

		fprintf(out, "%s%s%s%s", i ? ", " : "", name ?: "", name ? "=" : "", value);
	}
	return must_have(fclose(out) ? NULL : text);
}
