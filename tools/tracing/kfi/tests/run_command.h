/* SPDX-License-Identifier: GPL-2.0 */
/* Running a command that reads a trace, in a child, since it may exit */
#ifndef KFI_RUN_COMMAND_H
#define KFI_RUN_COMMAND_H

#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "unit.h"
#include "util/file.h"

struct outcome {
	int	status;
	char	*output;
	char	*messages;
};

/* Returns the path, to free, of a file that lasts as long as the tests. */
static inline char *file_with(const char *text)
{
	int fd = memfd_create("test", 0);

	assert_true(write_fd(fd, text, strlen(text)));
	return format("/proc/self/fd/%d", fd);
}

/* With a BOM, CRLF and no last line end; to free */
static inline char *as_on_windows(const char *text)
{
	char *result = must_have(calloc(2, strlen(text) + 2));

	for (char *at = stpcpy(result, "\xef\xbb\xbf"); text[1]; *at++ = *text++) {
		if (*text == '\n')
			*at++ = '\r';
	}
	return result;
}

/* The arguments are @words, and then a file with @input. */
static inline struct outcome run_command(int (*command)(int argc, char **argv), const char *words,
					 const char *input)
{
	char *file __free(free) = file_with(input);
	char *output __free(free) = file_with(""), *messages __free(free) = file_with("");
	char *line __free(free) = format("test %s %s", words, file), *argv[16] = {}, *rest;
	int argc = 0, status;

	for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		argv[argc++] = word;
	fflush(NULL);
	if (!fork()) {
		if (!freopen(output, "w", stdout) || !freopen(messages, "w", stderr))
			_exit(99);
		status = command(argc, argv);
		fflush(NULL);
		_exit(status);
	}
	assert_true(wait(&status) > 0 && WIFEXITED(status));
	return (struct outcome){
		WEXITSTATUS(status), read_file(output, SIZE_MAX, NULL),
		read_file(messages, SIZE_MAX, NULL)
	};
}

/* @outcome is freed. Its messages have @message in them; NULL means that there are none. */
static inline void assert_outcome(struct outcome outcome, int status, const char *output,
				  const char *message)
{
	if (!message || !strstr(outcome.messages, message))
		assert_string_equal(outcome.messages, message ?: "");
	assert_int_equal(outcome.status, status);
	assert_text(outcome.output, output);
	free(outcome.messages);
}

#endif
