/* SPDX-License-Identifier: GPL-2.0 */
/* The lexer, which all the config languages share */
#ifndef _KFI_LEXER_H
#define _KFI_LEXER_H

#include <linux/sizes.h>
#include <linux/types.h>

#include "errors.h"

/* The messages in errors.c quote these two limits. */
#define KFI_CONFIG_MAX		SZ_256K
#define KFI_WORD_MAX		1024

#define KFI_EXCERPT_MAX		120

enum kfi_encoding {
	KFI_ENCODING_UNKNOWN,
	KFI_ENCODING_BYTES,
	KFI_ENCODING_UTF16LE,
	KFI_ENCODING_UTF16BE,
};

/**
 * struct kfi_token - one word of a config
 * @text: the word, without quotes; valid until the next token is taken
 * @quoted: it was in quotes, so it is not a keyword
 */
struct kfi_token {
	const char	*text;
	bool		quoted;
};

/**
 * struct kfi_lexer - splits a text that arrives in pieces; starts as all zero
 * @text: all of the text so far, as UTF-8
 * @len: the length of @text
 * @size: the room in @text
 * @fed: bytes received, before decoding
 * @pos: where in @text the search for the next token starts
 * @mark: where in @text the last token, or the last error, is
 * @encoding: decided by the first two bytes
 * @pair: collects the two bytes of a UTF-16 unit, or the first two of the text
 * @unit: @pair, as the UTF-16 unit
 * @in_comment: @pos is inside a comment
 * @ended: no more text will come
 * @word: the last token
 */
struct kfi_lexer {
	char			*text;
	size_t			len;
	size_t			size;
	size_t			fed;
	size_t			pos;
	size_t			mark;
	enum kfi_encoding	encoding;
	union {
		u8		pair[2];
		u16		unit;
	};
	bool			in_comment;
	bool			ended;
	char			word[KFI_WORD_MAX + 1];
};

/**
 * struct kfi_excerpt - the place of an error, fit to print
 * @line: the line's number, from 1
 * @column: the index of the place in @text
 * @text: the line, or the part of it around the place
 */
struct kfi_excerpt {
	unsigned int	line;
	unsigned int	column;
	char		text[KFI_EXCERPT_MAX + 1];
};

enum kfi_error kfi_lexer_feed(struct kfi_lexer *lex, const char *bytes, size_t count);
void kfi_lexer_end(struct kfi_lexer *lex);
enum kfi_error kfi_lexer_next(struct kfi_lexer *lex, struct kfi_token *token);
void kfi_lexer_rewind(struct kfi_lexer *lex);
void kfi_lexer_excerpt(const struct kfi_lexer *lex, struct kfi_excerpt *excerpt);
void kfi_lexer_free(struct kfi_lexer *lex);

bool kfi_token_is(const struct kfi_token *token, const char *keyword);

#endif /* _KFI_LEXER_H */
