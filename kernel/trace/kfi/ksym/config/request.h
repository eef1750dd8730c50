/* SPDX-License-Identifier: GPL-2.0 */
/* A request, which is one parsed line of ksym_trace_filter */
#ifndef _KFI_KSYM_REQUEST_H
#define _KFI_KSYM_REQUEST_H

#include <uapi/linux/hw_breakpoint.h>

#include "../../text/text.h"

struct seq_buf;

/* The bytes that one debug register covers, and the most registers that any CPU has */
#define KSYM_PIECE_MAX		8
#define KSYM_REGISTERS_MAX	16

#define KSYM_RATE_MAX		1000000000

/* The messages in errors.c quote these two limits. */
#define KSYM_POINTERS_MAX	4
#define KSYM_LAST_ARG		6

/* The length of a watch on an address, or at an offset */
#define KSYM_DEFAULT_LEN	4UL

/* In a watch, the accesses to trap. In a hit, the kinds of access that it may have been. */
enum ksym_mode {
	KSYM_NO_ACCESS	= HW_BREAKPOINT_EMPTY,
	KSYM_READ	= HW_BREAKPOINT_R,
	KSYM_WRITE	= HW_BREAKPOINT_W,
	KSYM_EITHER	= HW_BREAKPOINT_RW,
};

/* What the name in a request stands for */
enum ksym_source {
	KSYM_FROM_VARIABLE,
	KSYM_FROM_ARG,
	KSYM_FROM_RESULT,
};

/**
 * struct ksym_path - the way from a variable or a function to the watched bits
 * @source: where the first pointer comes from
 * @arg: with KSYM_FROM_ARG, the number of the argument, from 1
 * @nr_pointers: how many pointers are followed; 0 for a watch on a fixed address
 * @offsets: what is added to each pointer, to reach the next one or the watched bytes
 * @mask: the bits of a bit-field, or 0 for all of the watched bytes
 */
struct ksym_path {
	enum ksym_source	source;
	unsigned int		arg;
	unsigned int		nr_pointers;
	unsigned long		offsets[KSYM_POINTERS_MAX];
	u64			mask;
};

/**
 * struct ksym_test - a comparison of a value
 * @kind: KFI_IF_ALWAYS if there is none
 * @is_signed: the operand has a minus sign, or the test is "< 0"
 * @operand: its right side
 */
struct ksym_test {
	enum kfi_test	kind;
	bool		is_signed;
	u64		operand;
};

/**
 * struct ksym_when - the test that an object must pass to be watched
 * @arg: the number of the argument that is tested, or 0 for a member of the object
 * @offset: the offset of that member
 * @len: the number of bytes that are compared
 * @test: the comparison
 */
struct ksym_when {
	unsigned int		arg;
	unsigned long		offset;
	unsigned int		len;
	struct ksym_test	test;
};

/**
 * struct ksym_options - the words after the mode
 * @stack: log the stack too
 * @changed: keep only the hits that change the value
 * @stop: switch the buffer off at a hit
 * @count: write no records, and tell reads from writes
 * @all: log the hits that the event's filter of tasks would drop
 * @freed: stay on an object after its free, until its memory is given out again
 * @test: keep only the hits whose new value passes this comparison
 * @limit: disarm after so many hits; 0 for never
 * @rate: disarm at more hits than this in a second; 0 leaves it to the storm guard
 * @nth: take only this one of the objects that pass @when; 0 for any
 * @when: take only the objects that pass this
 * @until_arg: the argument in which @until is given the object; 0 if there is no @until
 * @until: the function that ends an object's life. ksym_target_find() sets its address.
 */
struct ksym_options {
	bool			stack;
	bool			changed;
	bool			stop;
	bool			count;
	bool			all;
	bool			freed;
	struct ksym_test	test;
	u64			limit;
	u64			rate;
	u64			nth;
	struct ksym_when	when;
	unsigned int		until_arg;
	struct kfi_name		until;
};

/**
 * struct ksym_request - a request to add, change or remove a watch
 * @name: a variable, an address or a function; the glob "*" stands for every watch
 * @has_cpu: one CPU's copy of a per-CPU variable is meant
 * @cpu: that CPU
 * @offset: in bytes, from the variable
 * @has_offset: an offset was given, which may be 0
 * @path: the way on from there
 * @len: in bytes, or 0 if none was given for a fixed address
 * @full_size: the variable's size, if no length was given and it is too long to cover; else 0
 * @mode: the accesses to trap; KSYM_NO_ACCESS removes the watch
 * @options: the words after the mode
 */
struct ksym_request {
	struct kfi_name		name;
	bool			has_cpu;
	unsigned int		cpu;
	unsigned long		offset;
	bool			has_offset;
	struct ksym_path	path;
	unsigned int		len;
	unsigned long		full_size;
	enum ksym_mode		mode;
	struct ksym_options	options;
};

/* Does @value, which is @bits wide, pass @test? */
static __always_inline bool ksym_passes(const struct ksym_test *test, u64 value, unsigned int bits)
{
	if (test->is_signed)
		value = (s64)(value << (64 - bits)) >> (64 - bits);
	return kfi_passes(test->kind, value, test->operand, test->is_signed);
}

/* Can a value of so many @bits be the operand of @test? */
static inline bool ksym_test_fits(const struct ksym_test *test, unsigned int bits)
{
	if (test->is_signed)
		return -test->operand <= 1ULL << (bits - 1);
	return bits == 64 || !(test->operand >> bits);
}

/* Is the watch on an object that is found at run time? */
static __always_inline bool ksym_request_moves(const struct ksym_request *request)
{
	return request->path.nr_pointers;
}

static __always_inline bool ksym_request_has_function(const struct ksym_request *request)
{
	return request->path.source != KSYM_FROM_VARIABLE;
}

static __always_inline bool ksym_request_has_pointer(const struct ksym_request *request)
{
	return ksym_request_moves(request) && !ksym_request_has_function(request);
}

static inline bool ksym_request_is_for_all(const struct ksym_request *request)
{
	return request->name.kind == KFI_NAME_GLOB;
}

/* place.c, for request.c */
enum kfi_error ksym_parse_place(char *word, struct ksym_request *request);
enum kfi_error ksym_parse_call(char *word, struct kfi_name *name, unsigned int *arg);
enum kfi_error ksym_parse_length(const char *text, unsigned int *len);
bool ksym_parse_arg(const char *text, unsigned int *arg);
char *ksym_cut_at(char *text, char separator);

/* request.c */
enum kfi_error ksym_request_parse(struct kfi_lexer *lex, struct kfi_token *token,
				  struct ksym_request *request);

/* print.c */
void ksym_print_steps(struct seq_buf *out, const struct ksym_request *request, unsigned long offset,
		      unsigned long further);
void ksym_request_print(struct seq_buf *out, const struct ksym_request *request, bool show_address);

#endif /* _KFI_KSYM_REQUEST_H */
