/* SPDX-License-Identifier: GPL-2.0 */
/* A line of ksym_trace_filter */
#ifndef _KFI_KSYM_REQUEST_H
#define _KFI_KSYM_REQUEST_H

#include <uapi/linux/hw_breakpoint.h>

#include "../text/lexer.h"
#include "../text/symbols.h"

struct seq_buf;

/* What one debug register covers, and the most registers that any CPU has */
#define KSYM_PIECE_MAX		8
#define KSYM_REGISTERS_MAX	16

#define KSYM_RATE_MAX		1000000000

/* Of a watch, the accesses that it is for. Of a hit, what it may have been. */
enum ksym_mode {
	KSYM_NO_ACCESS	= HW_BREAKPOINT_EMPTY,
	KSYM_READ	= HW_BREAKPOINT_R,
	KSYM_WRITE	= HW_BREAKPOINT_W,
	KSYM_EITHER	= HW_BREAKPOINT_RW,
};

enum ksym_test {
	KSYM_IF_ALWAYS,
	KSYM_IF_EQUAL,
	KSYM_IF_UNEQUAL,
	KSYM_IF_BELOW,
	KSYM_IF_ABOVE,
	KSYM_IF_BITS,
	KSYM_NR_TESTS
};

/**
 * struct ksym_options - the words after the mode
 * @stack: log the stack too
 * @changed: only the hits that change the value
 * @stop: switch the buffer off at a hit
 * @count: write no records, and tell reads from writes
 * @test: only the hits whose new value passes this
 * @operand: the right side of @test
 * @limit: disarm after so many hits; 0 for never
 * @rate: disarm at more hits than this in a second; 0 leaves it to the storm guard
 */
struct ksym_options {
	bool		stack;
	bool		changed;
	bool		stop;
	bool		count;
	enum ksym_test	test;
	u64		operand;
	u64		limit;
	u32		rate;
};

/**
 * struct ksym_request - to add, change or remove a watch
 * @name: a symbol or an address; as a glob, every watch
 * @offset: from the symbol
 * @has_offset: one was given, which may be 0
 * @len: in bytes, or 0 if none was given
 * @full_size: of a variable that was given no length and is too long to cover; else 0
 * @mode: KSYM_NO_ACCESS removes
 * @options: the rest
 */
struct ksym_request {
	struct kfi_name		name;
	unsigned long		offset;
	bool			has_offset;
	unsigned int		len;
	unsigned long		full_size;
	enum ksym_mode		mode;
	struct ksym_options	options;
};

static inline bool ksym_request_is_for_all(const struct ksym_request *request)
{
	return request->name.kind == KFI_NAME_GLOB;
}

enum kfi_error ksym_request_parse(struct kfi_lexer *lex, struct kfi_token *token,
				  struct ksym_request *request);
void ksym_request_print(struct seq_buf *out, const struct ksym_request *request, bool show_address);

#endif /* _KFI_KSYM_REQUEST_H */
