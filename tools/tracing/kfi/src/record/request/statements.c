// SPDX-License-Identifier: GPL-2.0
/*
 * Options that stand for statements of kfi/config or kptrace/config.
 *
 * Only the form of a value is checked here, so that it cannot turn into more
 * than one operand. The kernel decides what a name means.
 */
#include <ctype.h>
#include <pwd.h>
#include <string.h>

#include "record/request/request.h"
#include "types/types.h"

#define A_NAME	"a name with no quotes or control characters"
#define A_TIME	"a time such as 100us or 1.5s"

/* The predefined sets. In any other set, "tracepoint *" would mean every kernel function. */
#define SETS	"core_kernel_events, syscalls, network_events, timer_events, block_events, " \
		"memory_events, synchronization_events"

static void add(const struct statement *statement, const char *operands)
{
	char *earlier __free(free) = *statement->text;

	*statement->text = format("%s%s%s%s%s\n", earlier ?: "", statement->before,
				  *operands ? " " : "", operands, statement->after);
	if (statement->seen)
		*statement->seen = true;
}

/* Returns @text in quotes. A config has no escapes, so this is NULL if quotes cannot hold it. */
static char *quote(const char *text, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (text[i] == '"' || iscntrl((unsigned char)text[i]))
			return NULL;
	}
	return length ? format("\"%.*s\"", (int)length, text) : NULL;
}

static bool is_time(const char *text)
{
	uint64_t ns;

	return parse_time(text, NSEC_PER_USEC, &ns);
}

/* Call @take for each of the comma-separated items in @value. */
static const char *take_items(void *target, const char *value, option_fn take)
{
	char *items __free(free) = must_have(strdup(value));
	const char *wanted = NULL;

	for (char *rest = items, *item; !wanted && (item = strsep(&rest, ","));)
		wanted = take(target, item);
	return wanted;
}

const char *state_nothing(void *target, const char *value)
{
	(void)value;
	add(target, "");
	return NULL;
}

const char *state_name(void *target, const char *value)
{
	char *name __free(free) = quote(value, strlen(value));

	if (!name)
		return A_NAME;
	add(target, name);
	return NULL;
}

/* NAME[,NAME...] */
const char *state_names(void *target, const char *value)
{
	return take_items(target, value, state_name);
}

const char *state_number(void *target, const char *value)
{
	uint64_t number;

	if (!parse_number(value, 0, INT64_MAX, &number))
		return "a number";
	add(target, value);
	return NULL;
}

const char *state_user(void *target, const char *value)
{
	char *uid __free(free) = NULL;
	const struct passwd *user;

	if (!state_number(target, value))
		return NULL;
	user = getpwnam(value);
	if (!user)
		return "a uid or the name of a user";
	uid = format("%u", user->pw_uid);
	return state_number(target, uid);
}

const char *state_time(void *target, const char *value)
{
	if (!is_time(value))
		return A_TIME;
	add(target, value);
	return NULL;
}

/* [+]TIME */
const char *state_moment(void *target, const char *value)
{
	if (!is_time(value + (*value == '+')))
		return "a time since the boot, or one from now such as +2s";
	add(target, value);
	return NULL;
}

/* NAME:TIME, where NAME may have a module and so a colon of its own */
const char *state_name_and_time(void *target, const char *value)
{
	char *operands __free(free) = NULL;
	char *name __free(free) = NULL;
	const char *colon = strrchr(value, ':');

	name = colon ? quote(value, colon - value) : NULL;
	if (!name || !is_time(colon + 1))
		return "a function and a time, such as vfs_fsync:100ms";
	operands = format("%s %s", name, colon + 1);
	add(target, operands);
	return NULL;
}

/* NAME=POINT */
const char *state_peg(void *target, const char *value)
{
	char *operands __free(free) = NULL;
	char *point __free(free) = NULL;
	char *name __free(free) = NULL;
	const char *equals = strchr(value, '=');

	if (equals) {
		name = quote(value, equals - value);
		point = quote(equals + 1, strlen(equals + 1));
	}
	if (!name || !point)
		return "a name and a point, such as sync=ksys_sync";
	operands = format("%s %s", name, point);
	add(target, operands);
	return NULL;
}

/* FUNC:N=VALUE, or with another test. FUNC may have a module and so a colon of its own. */
const char *state_arg_test(void *target, const char *value)
{
	static const char * const tests[] = { "==", "!=", "=", "<", ">", "&" };
	const char *colon = strrchr(value, ':'), *test, *operand = NULL;
	uint64_t number;
	size_t i = 0;

	char *name __free(free) = colon ? quote(value, colon - value) : NULL;
	char *operands __free(free) = NULL;

	test = name ? parse_digits(colon + 1, &number) : NULL;
	while (test && i < ARRAY_SIZE(tests) && !(operand = skip_prefix(test, tests[i])))
		i++;
	if (!operand || !*operand || operand[strspn(operand, "-xX0123456789abcdefABCDEF")])
		return "a function, the number of an argument and a test, such as ksys_read:1=3";

	operands = format("%s %.*s %s %s", name, (int)(test - colon - 1), colon + 1,
			  strcmp(tests[i], "=") ? tests[i] : "==", operand);
	add(target, operands);
	return NULL;
}

static const char *take_error(void *target, const char *value)
{
	char **errors = target, *earlier __free(free) = *errors;

	/* A kernel may be too old to know a name, but it takes any number. */
	*errors = format("%s %u", earlier ?: "", parse_error(value));
	return parse_error(value) ? NULL : "errors such as EINVAL or 22";
}

/* [ERROR[,ERROR...]] */
const char *take_errors(void *target, const char *value)
{
	char **errors = target;

	*errors = *errors ?: format("%s", "");
	return value ? take_items(target, value, take_error) : NULL;
}

static const char *state_set(void *target, const char *value)
{
	char *sets __free(free) = must_have(strdup(SETS));

	for (char *rest = sets, *set; (set = strsep(&rest, ", "));) {
		if (*set && !strcmp(set, value))
			return state_name(target, value);
	}
	return "one of " SETS;
}

/* SET[,SET...] */
const char *state_sets(void *target, const char *value)
{
	return take_items(target, value, state_set);
}
