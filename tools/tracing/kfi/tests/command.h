/* SPDX-License-Identifier: GPL-2.0 */
/* Running a command as a user would. A command may exit, so it runs in a process of its own. */
#ifndef KFI_TEST_COMMAND_H
#define KFI_TEST_COMMAND_H

#include "commands.h"
#include "tests/model/model.h"
#include "tests/unit.h"
#include "write/write.h"

/* What the last command did */
extern struct outcome {
	int	status;
	char	*out;
	char	*err;
} outcome;

/* Each returns the path of a new file. Only the last few files stay open. */
const char *file_of_bytes(const void *data, size_t size);
const char *file_of(const char *text);
const char *file_of_model(const struct model *model,
			  void (*write)(const struct model *model, FILE *file));
char *as_on_windows(const char *text);

/* The first argument is the command's name. */
#define run(command, ...) run_argv(command##_main, (const char *[]){ #command, __VA_ARGS__, NULL })
int run_argv(int (*command)(int argc, char **argv), const char **argv);
int run_words(int (*command)(int argc, char **argv), const char *words, const char *input);

/* Run a command with --json, which must succeed. The result is valid until the next one. */
#define run_json(command, ...) (run(command, __VA_ARGS__, "--json"), outcome_json())
struct json_object *outcome_json(void);

json_object *item(const json_object *object, const char *key, size_t index);
json_object *row_named(const json_object *object, const char *key, const char *name);
size_t length_of(const json_object *object, const char *key);
void assert_contains(const char *text, const char *part);
void assert_output(const char *expected);
void assert_said(const char *message);
void assert_outcome(int status, int expected, const char *output, const char *message);
void assert_refusal(int status, const char *message);
double box_number(const char *name, const char *attribute);
char *cells_of(const json_object *object, const char *key, const char *columns);

#endif
