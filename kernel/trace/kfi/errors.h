/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_ERRORS_H
#define _KFI_ERRORS_H

struct trace_array;

/* Each has a message in errors.c. */
enum kfi_error {
	KFI_OK,
	KFI_ERR_NO_MEMORY,
	KFI_ERR_FAULT,
	KFI_ERR_KILLED,
	KFI_ERR_TOO_BIG,
	KFI_ERR_BINARY,
	KFI_ERR_LONG_WORD,
	KFI_ERR_OPEN_QUOTE,
	KFI_ERR_STRAY_QUOTE,
	KFI_ERR_NEED_NUMBER,
	KFI_ERR_NEED_TIME,
	KFI_ERR_BAD_UNIT,
	KFI_ERR_LOOSE_UNIT,
	KFI_ERR_LOOSE_NUMBER,
	KFI_ERR_TOO_FINE,
	KFI_ERR_RANGE,
	KFI_ERR_BAD_NAME,
	KFI_ERR_NO_FUNC,
	KFI_ERR_NO_MODULE_FUNC,
	KFI_ERR_NO_MATCH,
	KFI_ERR_NOTRACE,
	KFI_ERR_BAD_ADDRESS,
	KFI_ERR_MANY_GLOBS,
	KFI_ERR_STATEMENT,
	KFI_ERR_RESERVED,
	KFI_ERR_BLOCKS,
	KFI_ERR_STRAY_END,
	KFI_ERR_STRAY_FEND,
	KFI_ERR_NEED_FILTER,
	KFI_ERR_EMPTY_LIST,
	KFI_ERR_ZERO_DEPTH,
	KFI_ERR_INTS,
	KFI_ERR_TIMES,
	KFI_ERR_NO_SLOT,
	KFI_ERR_NO_HOOKS,
	KFI_NR_ERRORS
};

const char *kfi_error_text(enum kfi_error err);
int kfi_error_to_errno(enum kfi_error err);
void kfi_error_log(struct trace_array *tr, const char *where, const char *line,
		   unsigned int column, enum kfi_error err);

#endif /* _KFI_ERRORS_H */
