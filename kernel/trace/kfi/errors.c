// SPDX-License-Identifier: GPL-2.0
/* The messages of the KFI tracers, and their way into error_log */
#include "../trace.h"
#include "errors.h"

#define KFI_ERROR_TEXT(name, number, text)	[KFI_ERR_##name] = text,
#define KFI_ERROR_ERRNO(name, number, text)	[KFI_ERR_##name] = number,

static const char * const kfi_error_texts[] = { KFI_ERRORS(KFI_ERROR_TEXT) };
static const u8 kfi_error_errnos[] = { KFI_ERRORS(KFI_ERROR_ERRNO) };

const char *kfi_error_text(enum kfi_error err)
{
	return kfi_error_texts[err];
}

/* Returns a negative errno, or 0 for KFI_OK. */
int kfi_error_to_errno(enum kfi_error err)
{
	return -kfi_error_errnos[err];
}

/**
 * kfi_error_log - add an entry to an instance's error_log
 * @tr: the instance
 * @where: what the entry starts with, such as a file name
 * @line: the text at fault
 * @column: where in @line the caret goes
 * @err: the reason
 */
void kfi_error_log(struct trace_array *tr, const char *where, const char *line,
		   unsigned int column, enum kfi_error err)
{
	tracing_log_err(tr, where, line, (const char **)kfi_error_texts, err, column);
}
