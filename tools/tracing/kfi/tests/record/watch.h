/* SPDX-License-Identifier: GPL-2.0 */
/* Helpers of the tests of watches */
#ifndef KFI_TEST_WATCH_H
#define KFI_TEST_WATCH_H

#include "record/watch/watch.h"
#include "tests/unit.h"

#define KEPT __attribute__((__used__, __aligned__(16)))

/* Returns the requests for @text, or else the error. */
static inline char *request_in(const struct debug_search *search, const char *text,
			       bool look_up_names)
{
	struct watch watch __free(watch) = {};

	return watch_translate(text, search, look_up_names, &watch) ?: watch_lines(&watch);
}

static inline char *request_from(const char *path, const char *text, bool look_up_names)
{
	return request_in(&(struct debug_search){ .files = { &path, 1 } }, text, look_up_names);
}

/* With the DWARF of the test program */
static inline char *request(const char *text)
{
	return request_from("/proc/self/exe", text, true);
}

static inline void assert_refused(char *error, const char *cause)
{
	if (!strstr(error, cause))
		fail_msg("'%s' lacks '%s'", error, cause);
	free(error);
}

#endif
