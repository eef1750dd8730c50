// SPDX-License-Identifier: GPL-2.0
/*
 * What must hold for any text in any of the kernel's languages:
 *
 *  - How the writer cuts it makes no difference.
 *  - If it is refused, the place of the error is fit to print.
 *  - If it is taken, what is read back is taken too, and reads back the same.
 */
#include <assert.h>
#include <linux/ctype.h>

#include "fuzzer.h"
#include "language.h"

#define PRINTED_MAX	(4 * KFI_CONFIG_MAX)

static enum kfi_error write_piece(struct writer *writer)
{
	size_t size = min(writer->piece, writer->left);

	if (!size) {
		kfi_lexer_end(&writer->lexer);
		return KFI_OK;
	}
	writer->left -= size;
	writer->rest += size;
	return kfi_lexer_feed(&writer->lexer, writer->rest - size, size);
}

enum kfi_error write_the_rest(struct writer *writer)
{
	enum kfi_error err = KFI_OK;

	while (!err && !writer->lexer.ended)
		err = write_piece(writer);
	return err;
}

enum kfi_error next_word(struct writer *writer, struct kfi_token *token)
{
	enum kfi_error err;

	do {
		err = kfi_lexer_next(&writer->lexer, token);
		if (err || token->text || writer->lexer.ended)
			return err;
		err = write_piece(writer);
	} while (!err);
	return err;
}

static void check_excerpt(const struct kfi_lexer *lexer)
{
	struct kfi_excerpt excerpt;

	kfi_lexer_excerpt(lexer, &excerpt);
	assert(excerpt.column <= strlen(excerpt.text));
	for (const char *c = excerpt.text; *c; c++)
		assert(isascii(*c) && isprint(*c));
}

static enum kfi_error try_text(const void *text, size_t size, size_t piece, char *printed)
{
	struct writer writer = { .rest = text, .left = size, .piece = piece };
	struct seq_buf out = { printed, PRINTED_MAX };
	enum kfi_error err;

	*printed = '\0';
	err = parse_and_print(&writer, &out);
	assert(!seq_buf_has_overflowed(&out));
	if (err)
		check_excerpt(&writer.lexer);
	kfi_lexer_free(&writer.lexer);
	return err;
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
	static char whole[PRINTED_MAX], other[PRINTED_MAX];
	enum kfi_error err = try_text(data, size, size, whole);

	assert(try_text(data, size, 1 + size % 5, other) == err);
	if (err)
		return 0;
	assert(!strcmp(whole, other));

	assert(try_text(whole, strlen(whole), SIZE_MAX, other) == KFI_OK);
	assert(!strcmp(whole, other));
	return 0;
}
