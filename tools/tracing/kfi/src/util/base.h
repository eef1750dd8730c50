/* SPDX-License-Identifier: GPL-2.0 */
/* What every file uses: messages, fatal errors, memory and a little arithmetic */
#ifndef KFI_BASE_H
#define KFI_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define __printf(text, first)	__attribute__((__format__(__printf__, text, first)))
#define __noreturn		__attribute__((__noreturn__))

/* As in the kernel: "char *text __free(free)" is freed at the end of its scope. */
#define __free(how)		__attribute__((__cleanup__(cleanup_##how)))

static inline void cleanup_free(void *variable)
{
	free(*(void **)variable);
}

#define EXIT_USAGE		2

#define PSEC_PER_NSEC		UINT64_C(1000)
#define NSEC_PER_USEC		UINT64_C(1000)
#define NSEC_PER_MSEC		UINT64_C(1000000)
#define NSEC_PER_SEC		UINT64_C(1000000000)

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

/* @a - @b, or 0 if that would be negative */
static inline uint64_t excess(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* Compares two numbers for qsort(), so that the larger comes first. */
static inline int descending(uint64_t a, uint64_t b)
{
	return (a < b) - (a > b);
}

void set_command_name(const char *name);
void show_version(void);
void reserve_standard_fds(void);
void finish_output(void);

/* Each prints one line on standard error, after the command's name. */
__printf(1, 2) void say(const char *text, ...);
__printf(1, 2) void warning(const char *text, ...);
__printf(1, 2) __noreturn void die(const char *text, ...);
__printf(1, 2) __noreturn void usage_error(const char *text, ...);

static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

/* These exit with a message if memory runs out. */
__attribute__((__returns_nonnull__)) void *must_have(void *memory);
void *grow_array(void *array, size_t count, size_t size);
__printf(1, 2) char *format(const char *text, ...);

/* This exits with a message if descriptors run out. */
int must_dup(int fd);

#endif
