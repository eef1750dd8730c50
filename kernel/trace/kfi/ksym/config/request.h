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

/* In a watch, the accesses to trap. In a hit, the kinds of access that it may have been. */
enum ksym_mode {
	KSYM_NO_ACCESS	= HW_BREAKPOINT_EMPTY,
	KSYM_READ	= HW_BREAKPOINT_R,
	KSYM_WRITE	= HW_BREAKPOINT_W,
	KSYM_EITHER	= HW_BREAKPOINT_RW,
};

/**
 * struct ksym_options - the words after the mode
 * @stack: log the stack too
 * @changed: keep only the hits that change the value
 * @stop: switch the buffer off at a hit
 * @count: write no records, and tell reads from writes
 * @test: keep only the hits whose new value passes this comparison
 * @operand: the right side of @test
 * @limit: disarm after so many hits; 0 for never
 * @rate: disarm at more hits than this in a second; 0 leaves it to the storm guard
 */
struct ksym_options {
	bool		stack;
	bool		changed;
	bool		stop;
	bool		count;
	enum kfi_test	test;
	u64		operand;
	u64		limit;
	u32		rate;
};

/**
 * struct ksym_request - a request to add, change or remove a watch
 * @name: a symbol or an address; the glob "*" stands for every watch
 * @offset: in bytes, from the symbol
 * @has_offset: an offset was given, which may be 0
 * @len: in bytes, or 0 if none was given
 * @full_size: the variable's size, if no length was given and it is too long to cover; else 0
 * @mode: the accesses to trap; KSYM_NO_ACCESS removes the watch
 * @options: the words after the mode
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
