// SPDX-License-Identifier: GPL-2.0
/* Messages, fatal errors and memory allocation */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "util/progress.h"

#define WARNING_TAG	"warning: "

static const char *command_name = "kfi";

/* @name is kept, not copied. */
void set_command_name(const char *name)
{
	command_name = name;
}

void show_version(void)
{
	puts("kfi " KFI_VERSION);
}

/*
 * Open /dev/null on each standard descriptor that is closed. Otherwise the next
 * file that is opened would get that descriptor, and messages would be written into
 * it.
 */
void reserve_standard_fds(void)
{
	int fd;

	do {
		fd = open("/dev/null", O_RDONLY);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

/* Check for errors on standard output. A closed pipe ends the program without a message. */
void finish_output(void)
{
	if (!fflush(stdout) && !ferror(stdout))
		return;
	if (errno == EPIPE)
		exit(EXIT_FAILURE);
	die("cannot write to standard output: %m");
}

/* Print the message in one write, since a traced command may be writing to the same terminal. */
static __printf(2, 0) void show(const char *kind, const char *text, va_list args)
{
	char *line;

	if (vasprintf(&line, text, args) < 0)
		line = NULL;
	progress_clear();
	fprintf(stderr, "%s: %s%s\n", command_name, kind, line ?: text);
	free(line);
}

void say(const char *text, ...)
{
	va_list args;

	va_start(args, text);
	show("", text, args);
	va_end(args);
}

void warning(const char *text, ...)
{
	va_list args;

	va_start(args, text);
	show(WARNING_TAG, text, args);
	va_end(args);
}

/* The exit handlers of the recorder restore whatever it has changed. */
void die(const char *text, ...)
{
	va_list args;

	va_start(args, text);
	show("", text, args);
	va_end(args);
	exit(EXIT_FAILURE);
}

void usage_error(const char *text, ...)
{
	va_list args;

	va_start(args, text);
	show("", text, args);
	va_end(args);
	say("see '%s --help'", command_name);
	exit(EXIT_USAGE);
}

void *must_have(void *memory)
{
	if (!memory)
		die("out of memory");
	return memory;
}

int must_dup(int fd)
{
	int copy = dup(fd);

	if (copy < 0)
		die("cannot duplicate a file descriptor: %m");
	return copy;
}

/*
 * Make room for one more item in an array of @count items. The array doubles when
 * @count is a power of two, so it must have been allocated by this function alone.
 */
void *grow_array(void *array, size_t count, size_t size)
{
	if (count & (count - 1))
		return array;
	return must_have(reallocarray(array, count ? count * 2 : 1, size));
}

char *format(const char *text, ...)
{
	va_list args;
	char *result;

	va_start(args, text);
	if (vasprintf(&result, text, args) < 0)
		result = NULL;
	va_end(args);
	return must_have(result);
}
