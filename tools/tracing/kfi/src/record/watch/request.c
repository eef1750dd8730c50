// SPDX-License-Identifier: GPL-2.0
/* From a watch as the user gives it, TARGET[:MODE] [OPTION...], to lines for ksym_trace_filter */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "record/watch/internal.h"

#define BLANKS		" \t\n\r\v\f"
#define DEFAULT_MODE	":-w-"
/* As a module's name, this stands for the kernel itself. */
#define KERNEL_NAME	"vmlinux"

/* One debug register covers up to 8 bytes, and a longer request is a multiple of 4 bytes. */
#define REGISTER_BYTES	8
#define RANGE_UNIT	4
/* The debug registers that most CPUs have, and the most that any CPU has */
#define USUAL_REGISTERS	4
#define REGISTERS_MAX	16

/* Returns the length of the longest naturally aligned piece at @address, up to @size bytes. */
static uint64_t piece_at(uint64_t address, uint64_t size)
{
	uint64_t piece = REGISTER_BYTES;

	while (piece > size || address % piece)
		piece /= 2;
	return piece;
}

/* Count the debug registers that a range needs. The count stops just above REGISTERS_MAX. */
static unsigned int registers_for(uint64_t address, uint64_t size)
{
	unsigned int count = 0;

	for (uint64_t done = 0; done < size && count <= REGISTERS_MAX; count++)
		done += piece_at(address + done, size - done);
	return count;
}

/*
 * Returns the request lines for @place, each ending in @rest. A misaligned
 * place is split into several requests, since widening it would also catch
 * accesses to its neighbours.
 */
static char *print_requests(const char *symbol, uint64_t address, const struct place *place,
			    const char *rest)
{
	char *requests = NULL;
	size_t size;
	FILE *text = must_have(open_memstream(&requests, &size));

	for (uint64_t at = place->offset, left = place->size, length; left; left -= length) {
		length = left - left % RANGE_UNIT;
		if (length <= REGISTER_BYTES || (address + at) % RANGE_UNIT)
			length = piece_at(address + at, left);

		fputs(symbol, text);
		if (at)
			fprintf(text, "+%" PRIu64, at);
		fprintf(text, "/%" PRIu64 "%s\n", length, rest);
		at += length;
	}
	return must_have(fclose(text) ? NULL : requests);
}

static char *place_requests(const struct expression *expression, const struct debug_file *file,
			    const struct variable *variable, const char *rest, char **requests)
{
	char *symbol __free(free) = NULL;
	const char *module = expression->module ?: file->module;
	unsigned int registers;
	struct place place;
	char *error = layout_find(expression, variable->type, file->big_endian, &place);

	if (error)
		return error;

	registers = registers_for(variable->address + place.offset, place.size);
	if (registers > REGISTERS_MAX)
		return format("%s has %" PRIu64 " bytes, %s; name a member or an element of it",
			      expression->text, place.size, "more than any CPU can watch");
	if (registers > USUAL_REGISTERS)
		warning("%s takes %u debug registers, and most CPUs have %d", expression->text,
			registers, USUAL_REGISTERS);
	if (place.bits)
		warning("%s is a bit field; hits and values are those of the bytes that hold it",
			expression->text);

	symbol = format("%s%s%s", module ?: "", module ? ":" : "", expression->variable);
	*requests = print_requests(symbol, variable->address, &place, rest);
	return NULL;
}

/* Leaves *@requests NULL if the file does not have the variable. */
static char *try_file(const struct expression *expression, const char *path, bool for_here,
		      const char *rest, char **requests)
{
	struct debug_file file __free(debug_file) = {};
	const char *module = expression->module;
	struct variable variable;
	char *error = debug_open(path, &file);

	if (error || (module && file.module && strcmp(module, file.module) != 0))
		return error;
	error = debug_find_variable(&file, expression->variable, &variable);
	if (error || !variable.found)
		return error;

	module = module && strcmp(module, KERNEL_NAME) != 0 ? module : file.module;
	if (for_here && debug_is_other_build(&file, module))
		warning("%s is not the build that is running, so the offset may be wrong", path);
	return place_requests(expression, &file, &variable, rest, requests);
}

/*
 * Try each file in turn. If none has the variable, the first file's error is
 * the likeliest cause, and is the one returned.
 */
static char *try_files(const struct expression *expression, const struct words *paths,
		       bool for_here, const char *rest, char **requests)
{
	char *first_error = NULL;

	for (size_t i = 0; i < paths->count && !*requests; i++) {
		char *error = try_file(expression, paths->list[i], for_here, rest, requests);

		if (first_error)
			free(error);
		else
			first_error = error;
	}
	if (*requests) {
		free(first_error);
		return NULL;
	}
	return first_error ?: format("there is no variable %.*s in %s%s",
				     (int)strcspn(expression->text, ".["), expression->text,
				     paths->list[0], paths->count > 1 ? " or the other files" : "");
}

static char *look_up(const char *target, const struct debug_search *search, const char *rest,
		     char **requests)
{
	struct expression expression __free(expression) = {};
	char *error = expression_parse(target, &expression);
	const char *module = expression.module;
	struct words usual = {};

	if (error)
		return error;
	if (search->files.count)
		return try_files(&expression, &search->files, search->for_here, rest, requests);

	if (module && !strcmp(module, KERNEL_NAME))
		module = NULL;
	debug_usual_files(module, &usual);
	if (!usual.count)
		return format("%s needs DWARF, and no %s%s was found; name one with --vmlinux",
			      target, module ?: KERNEL_NAME, module ? ".ko" : "");

	error = try_files(&expression, &usual, search->for_here, rest, requests);
	for (size_t i = 0; i < usual.count; i++)
		free((char *)usual.list[i]);
	free(usual.list);
	return error;
}

/* These are not valid modes, but the user surely meant them as modes and not as names. */
static const char * const undashed[] = { "r", "w", "rw", "rwx" };

/* Returns the length of @word without its ":MODE", even if that is one the kernel refuses. */
static size_t without_mode(const char *word, size_t length)
{
	char *mode __free(free) = NULL;
	const char *colon = memrchr(word, ':', length);
	bool is_mode;

	if (!colon)
		return length;

	/* The colon may instead follow a module's name. A variable has no dash, but may be "rx". */
	mode = must_have(strndup(colon + 1, word + length - colon - 1));
	is_mode = strchr(mode, '-') && !mode[strspn(mode, "rwxRWX-")];
	for (size_t i = 0; i < ARRAY_SIZE(undashed); i++)
		is_mode |= !strcmp(mode, undashed[i]);
	return is_mode ? (size_t)(colon - word) : length;
}

/*
 * Whether @target is C. A name such as "count.0" is not: it is gcc's symbol for
 * a static variable of a function.
 */
static bool needs_dwarf(const char *target, bool look_up_names)
{
	const char *dot = strchr(target, '.');

	if (strpbrk(target, "[]>*&()") || (dot && !isdigit((unsigned char)dot[1])))
		return true;
	return look_up_names && !strpbrk(target, "+/.") && !isdigit((unsigned char)*target);
}

/**
 * watch_request - translate a watch into the syntax of ksym_trace_filter
 * @text: TARGET[:MODE] [OPTION...], where TARGET is C or is in that syntax already
 * @search: where to look for DWARF
 * @look_up_names: look up a plain name in DWARF too, to get its true size
 * @requests: receives one or more lines, to free
 *
 * The mode and the options are left for the kernel to check.
 *
 * Return: NULL, or a message to free.
 */
char *watch_request(const char *text, const struct debug_search *search, bool look_up_names,
		    char **requests)
{
	char *target __free(free) = NULL;
	char *rest __free(free) = NULL;
	const char *word = text + strspn(text, BLANKS);
	size_t word_length = strcspn(word, BLANKS), length = without_mode(word, word_length);

	*requests = NULL;
	/* To the kernel, a word with a colon begins the next request. */
	if (!length || strpbrk(word + word_length, ":\n"))
		return format("'%s' is not one watch: TARGET[:MODE] [OPTION...]", text);

	target = must_have(strndup(word, length));
	rest = format("%s%s", length == word_length ? DEFAULT_MODE : "", word + length);
	if (needs_dwarf(target, look_up_names))
		return look_up(target, search, rest, requests);
	*requests = format("%s%s\n", target, rest);
	return NULL;
}
