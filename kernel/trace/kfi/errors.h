/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_ERRORS_H
#define _KFI_ERRORS_H

#include <linux/errno.h>
#include <linux/types.h>

struct trace_array;

/* Name, the errno that a write fails with, and the message */
#define KFI_ERRORS(E)									\
	E(NO_MEMORY,	ENOMEM,	"Out of memory")					\
	E(FAULT,	EFAULT,	"The text could not be read from the writer's memory")	\
	E(KILLED,	EINTR,	"The writer was killed before it closed the file")	\
	E(TOO_BIG,	E2BIG,	"The config is larger than 256 KiB")			\
	E(BINARY,	EINVAL,	"Control character; a config is plain text")		\
	E(LONG_WORD,	EINVAL,	"Word is longer than 1024 bytes")			\
	E(OPEN_QUOTE,	EINVAL,	"No closing quote on this line")			\
	E(STRAY_QUOTE,	EINVAL,	"Quotes must go around a whole word")			\
	E(NEED_NUMBER,	EINVAL,	"Expected a whole decimal number")			\
	E(NEED_TIME,	EINVAL,	"Expected a time, such as 500 (microseconds), 2ms or 1.5s") \
	E(BAD_UNIT,	EINVAL,	"Unknown unit of time; use ns, us, ms or s")		\
	E(LOOSE_UNIT,	EINVAL,	"A unit follows its number with no blank, as in 2ms")	\
	E(LOOSE_NUMBER,	EINVAL,	"Extra number; a comma or a blank ends a number")	\
	E(TOO_FINE,	EINVAL,	"A time cannot be finer than a nanosecond")		\
	E(RANGE,	EINVAL,	"Number is too large")					\
	E(BAD_NAME,	EINVAL,	"Expected a function: NAME, MODULE:NAME, a glob or 0xADDRESS") \
	E(NO_FUNC,	EINVAL,	"No such function; it may be inlined, or need MODULE: before it") \
	E(NO_MODULE_FUNC, EINVAL, "The module has no traceable function of this name")	\
	E(NO_MATCH,	EINVAL,	"No traceable function matches this glob")		\
	E(NOTRACE,	EINVAL,	"This symbol cannot be traced: it is notrace, init code or data") \
	E(BAD_ADDRESS,	EINVAL,	"No traceable function starts at this address in this kernel") \
	E(MANY_GLOBS,	E2BIG,	"More than 256 globs in one list")			\
	E(STATEMENT,	EINVAL,	"Unknown statement; expected new, begin, filter or end") \
	E(RESERVED,	EINVAL,	"This statement is not supported by this version of kfi") \
	E(BLOCKS,	EINVAL,	"This version of kfi takes only one begin ... end block") \
	E(STRAY_END,	EINVAL,	"The block has already ended")				\
	E(STRAY_FEND,	EINVAL,	"fend with no list of functions before it")		\
	E(NEED_FILTER,	EINVAL,	"Expected a filter: mintime, maxtime, noints, onlyints, " \
				"funclist, under, depth or uid")			\
	E(EMPTY_LIST,	EINVAL,	"Expected at least one function")			\
	E(ZERO_DEPTH,	EINVAL,	"depth 0 would keep nothing; 1 keeps the outermost calls") \
	E(INTS,		EINVAL,	"noints contradicts onlyints")				\
	E(TIMES,	EINVAL,	"mintime is greater than maxtime")			\
	E(NO_SLOT,	ENOSPC,	"All 16 users of the function graph hooks are taken")	\
	E(NO_HOOKS,	ENODEV,	"ftrace could not hook the functions")

#define KFI_ERROR_NAME(name, number, text) KFI_ERR_##name,

enum kfi_error {
	KFI_OK,
	KFI_ERRORS(KFI_ERROR_NAME)
};

const char *kfi_error_text(enum kfi_error err);
int kfi_error_to_errno(enum kfi_error err);
void kfi_error_log(struct trace_array *tr, const char *where, const char *line,
		   unsigned int column, enum kfi_error err);

#endif /* _KFI_ERRORS_H */
