/* SPDX-License-Identifier: GPL-2.0 */
/* What the fuzzer of each of the kernel's languages provides */
#ifndef KFI_FUZZ_LANGUAGE_H
#define KFI_FUZZ_LANGUAGE_H

#include "text/text.h"

/* A text that arrives @piece bytes at a time */
struct writer {
	struct kfi_lexer	lexer;
	const char		*rest;
	size_t			left;
	size_t			piece;
};

/* The next word, after as many writes as that takes. It has no text at the end. */
enum kfi_error next_word(struct writer *writer, struct kfi_token *token);
enum kfi_error write_the_rest(struct writer *writer);

/* Parse all that @writer has, and print what reading the file would then give. */
enum kfi_error parse_and_print(struct writer *writer, struct seq_buf *out);

#endif
