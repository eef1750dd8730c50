// SPDX-License-Identifier: GPL-2.0
/* Running a command in a child process, and checking its output */
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/command.h"

#define FILES_KEPT	4
#define SECONDS_MAX	120

struct outcome outcome;

static int new_file(const char **path)
{
	static char paths[FILES_KEPT][32];
	static int fds[FILES_KEPT];
	static unsigned int made;
	unsigned int slot = made++ % FILES_KEPT;

	if (fds[slot])
		close(fds[slot]);
	fds[slot] = memfd_create("trace", 0);
	assert_true(fds[slot] > 0);
	snprintf(paths[slot], sizeof(paths[slot]), "/proc/self/fd/%d", fds[slot]);
	*path = paths[slot];
	return fds[slot];
}

const char *file_of_bytes(const void *data, size_t size)
{
	const char *path;

	assert_true(write_fd(new_file(&path), data, size));
	return path;
}

const char *file_of(const char *text)
{
	return file_of_bytes(text, strlen(text));
}

const char *file_of_model(const struct model *model,
			  void (*write)(const struct model *model, FILE *file))
{
	const char *path;
	FILE *file = must_have(fdopen(must_dup(new_file(&path)), "w"));

	write(model, file);
	assert_int_equal(fclose(file), 0);
	return path;
}

/* Returns a copy to free, with a byte order mark, CRLF line ends and no final newline. */
char *as_on_windows(const char *text)
{
	char *result = must_have(calloc(2, strlen(text) + 2));

	for (char *at = stpcpy(result, "\xef\xbb\xbf"); text[1]; *at++ = *text++) {
		if (*text == '\n')
			*at++ = '\r';
	}
	return result;
}

static void collect(int fd, char **text)
{
	free(*text);
	lseek(fd, 0, SEEK_SET);
	*text = must_have(read_fd(fd, SIZE_MAX, NULL));
	close(fd);
}

/* Returns the exit status. A crash, a leak or a hang fails the test. */
int run_argv(int (*command)(int argc, char **argv), const char **argv)
{
	int out = memfd_create("out", 0), err = memfd_create("err", 0), argc = 0, status;

	fflush(NULL);
	if (!fork()) {
		/* cmocka's handlers would go on with the tests in this process. */
		for (int number = 1; number < SIGRTMIN; number++)
			signal(number, SIG_DFL);
		alarm(SECONDS_MAX);
		dup2(out, STDOUT_FILENO);
		dup2(err, STDERR_FILENO);
		while (argv[argc])
			argc++;
		status = command(argc, (char **)argv);
		finish_output();
		exit(status);
	}

	assert_true(wait(&status) > 0);
	collect(out, &outcome.out);
	collect(err, &outcome.err);
	if (!WIFEXITED(status) || strstr(outcome.err, "Sanitizer") ||
	    strstr(outcome.err, "runtime error"))
		fail_msg("%s ended with status %#x: %s", argv[0], status, outcome.err);
	outcome.status = WEXITSTATUS(status);
	return outcome.status;
}

/* The arguments are @words, and then a file with @input. */
int run_words(int (*command)(int argc, char **argv), const char *words, const char *input)
{
	char *line __free(free) = format("test %s %s", words, file_of(input)), *rest;
	const char *argv[16] = {};
	int argc = 0;

	for (char *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		argv[argc++] = word;
	return run_argv(command, argv);
}

/* Check that standard error contains @message or, if that is NULL, is empty. */
void assert_said(const char *message)
{
	if (message)
		assert_contains(outcome.err, message);
	else
		assert_string_equal(outcome.err, "");
}

/* @status is what the last command returned. */
void assert_outcome(int status, int expected, const char *output, const char *message)
{
	assert_said(message);
	assert_int_equal(status, expected);
	assert_string_equal(outcome.out, output);
}

static json_object *parse_json(const char *text, int flags)
{
	json_tokener *parser = json_tokener_new_ex(256);
	json_object *object;

	json_tokener_set_flags(parser, flags);
	object = json_tokener_parse_ex(parser, text, -1);
	json_tokener_free(parser);
	if (!object)
		fail_msg("this is not JSON: %s", outcome.out);
	return object;
}

/* The strict mode of json-c 0.18 refuses all but ASCII, so it gets a copy without the rest. */
static void assert_strict_json(const char *text)
{
	char *ascii __free(free) = format("%s", text);

	for (char *c = ascii; *c; c++)
		if ((unsigned char)*c > 0x7f)
			*c = '?';
	json_object_put(parse_json(ascii, JSON_TOKENER_STRICT));
}

json_object *outcome_json(void)
{
	static json_object *last;
	json_object *object;

	if (outcome.status)
		fail_msg("the command failed: %s", outcome.err);
	assert_strict_json(outcome.out);
	object = parse_json(outcome.out, JSON_TOKENER_VALIDATE_UTF8);
	json_object_put(last);
	last = object;
	return last;
}

size_t length_of(const json_object *object, const char *key)
{
	assert_true(json_object_is_type(member(object, key), json_type_array));
	return json_object_array_length(member(object, key));
}

json_object *item(const json_object *object, const char *key, size_t index)
{
	assert_true(index < length_of(object, key));
	return json_object_array_get_idx(member(object, key), index);
}

/* Returns NULL if there is none. */
json_object *row_named(const json_object *object, const char *key, const char *name)
{
	for (size_t i = 0; i < length_of(object, key); i++) {
		if (!strcmp(text_at(item(object, key, i), "name"), name))
			return item(object, key, i);
	}
	return NULL;
}

void assert_contains(const char *text, const char *part)
{
	if (!strstr(text, part))
		fail_msg("'%s' is not in:\n%s", part, text);
}

/* Returns a copy with each run of blanks as one, and with none at either end of a line. */
static char *squeeze(const char *text)
{
	char *result = must_have(malloc(strlen(text) + 1)), *out = result;

	for (; *text; text++) {
		if (*text != ' ' || (out > result && out[-1] != '\n' && !strchr("\n ", text[1])))
			*out++ = *text;
	}
	*out = '\0';
	return result;
}

/* Check all of standard output, ignoring the widths of its columns. */
void assert_output(const char *expected)
{
	assert_int_equal(outcome.status, 0);
	assert_text(squeeze(outcome.out), expected);
}

void assert_refusal(int status, const char *message)
{
	assert_contains(outcome.err, message);
	assert_int_equal(outcome.status, status);
	assert_string_equal(outcome.out, "");
}

/* Returns "VALUE VALUE;VALUE VALUE;" to free, for the @columns of each row. */
char *cells_of(const json_object *object, const char *key, const char *columns)
{
	char *text;
	size_t size;
	FILE *file = must_have(open_memstream(&text, &size));

	for (size_t i = 0; i < length_of(object, key); i++) {
		char *names __free(free) = must_have(strdup(columns));

		for (char *rest = names, *name; (name = strsep(&rest, " "));)
			fprintf(file, "%s%c", text_at(item(object, key, i), name),
				rest ? ' ' : ';');
	}
	fclose(file);
	return text;
}

/* An attribute of the rectangle of the first box with this name, in the last output */
double box_number(const char *name, const char *attribute)
{
	char *start __free(free) = format("data-name=\"%s\"", name);
	char *key __free(free) = format(" %s=\"", attribute);
	const char *at;

	assert_contains(outcome.out, start);
	at = strstr(strstr(strstr(outcome.out, start), "<rect"), key) + strlen(key);
	return *at == '#' ? (double)strtoul(at + 1, NULL, 16) : strtod(at, NULL);
}
