// SPDX-License-Identifier: GPL-2.0
/*
 * A copy of the kernel's symbols. trace-cmd would read /proc/kallsyms twice,
 * and give up on the whole file if a module came or went in between.
 */
#include <fcntl.h>
#include <string.h>

#include "record/kallsyms.h"
#include "util/file.h"

#define KPTR_RESTRICT	"/proc/sys/kernel/kptr_restrict"

/* At 2, addresses are hidden even from root. That is decided when the file is opened. */
char *read_with_addresses(const char *path, size_t *size)
{
	char *level __free(free) = read_file(KPTR_RESTRICT, SIZE_MAX, NULL);
	bool lowered = level && *level == '2' && write_file(KPTR_RESTRICT, 0, "1", 1);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *text;

	if (lowered && !write_file(KPTR_RESTRICT, 0, "2", 1))
		warning("cannot set kernel.kptr_restrict back to 2: %m");
	if (fd < 0)
		return NULL;
	text = read_fd(fd, SIZE_MAX, size);
	close_quietly(fd);
	return text;
}

static bool has_addresses(const char *symbols)
{
	for (const char *line = symbols; *line; line += *line == '\n') {
		if (line[strspn(line, "0")] != ' ')
			return true;
		line = strchrnul(line, '\n');
	}
	return false;
}

/* A trace with no symbols is still a trace, so only a failure to write is one. */
bool kallsyms_save(const char *path)
{
	char *symbols __free(free) = NULL;
	size_t size = 0;

	symbols = read_with_addresses("/proc/kallsyms", &size);
	if (!symbols || !has_addresses(symbols)) {
		warning("/proc/kallsyms gives no addresses, so the trace has no kernel symbols");
		size = 0;
	}
	return write_file(path, O_CREAT | O_EXCL, symbols, size);
}
