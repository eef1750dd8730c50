// SPDX-License-Identifier: GPL-2.0
/*
 * Splits the text of a config into words.
 *
 * Blanks, commas and line ends separate words, '#' starts a comment, and
 * double quotes make one word of any text on a line. The text may be cut
 * anywhere: a word is handed out only once its end has been seen, so the
 * result does not depend on how the writer split it.
 */
#include <kunit/visibility.h>
#include <linux/ctype.h>
#include <linux/export.h>
#include <linux/log2.h>
#include <linux/minmax.h>
#include <linux/nls.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "lexer.h"

#define UTF16LE_BOM	"\xff\xfe"
#define UTF16BE_BOM	"\xfe\xff"
#define UTF8_UNKNOWN	"\xef\xbf\xbd"	/* U+FFFD, the replacement character */
#define UTF8_BOM	"\xef\xbb\xbf"
#define UTF8_NBSP	"\xc2\xa0"	/* a no-break space, as in text from a web page */
#define UTF8_MAX	3		/* the most bytes for one UTF-16 unit */
#define DOS_EOF		0x1a

/*
 * Add the UTF-16 unit in @lex->unit as UTF-8. The helper skips a NUL and half of a
 * surrogate pair, but neither may vanish from a word: the word would become valid.
 */
static void put_unit(struct kfi_lexer *lex, enum utf16_endian endian)
{
	u8 *out = (u8 *)lex->text + lex->len;
	size_t len = utf16s_to_utf8s(&lex->unit, 1, endian, out, UTF8_MAX);

	if (!len) {
		len = lex->unit ? UTF8_MAX : 1;
		memcpy(out, lex->unit ? UTF8_UNKNOWN : "", len);
	}
	lex->len += len;
}

static void detect_encoding(struct kfi_lexer *lex)
{
	if (!memcmp(lex->pair, UTF16LE_BOM, sizeof(lex->pair))) {
		lex->encoding = KFI_ENCODING_UTF16LE;
	} else if (!memcmp(lex->pair, UTF16BE_BOM, sizeof(lex->pair))) {
		lex->encoding = KFI_ENCODING_UTF16BE;
	} else {
		lex->encoding = KFI_ENCODING_BYTES;
		lex->text[lex->len++] = lex->pair[0];
		lex->text[lex->len++] = lex->pair[1];
	}
}

static void put_byte(struct kfi_lexer *lex, u8 byte)
{
	lex->pair[lex->fed++ & 1] = byte;

	if (lex->encoding == KFI_ENCODING_BYTES)
		lex->text[lex->len++] = byte;
	else if (lex->fed & 1)
		return;
	else if (lex->encoding == KFI_ENCODING_UTF16LE)
		put_unit(lex, UTF16_LITTLE_ENDIAN);
	else if (lex->encoding == KFI_ENCODING_UTF16BE)
		put_unit(lex, UTF16_BIG_ENDIAN);
	else
		detect_encoding(lex);
}

/**
 * kfi_lexer_feed - add text
 * @lex: the lexer
 * @bytes: ASCII, UTF-8, or UTF-16 if the text began with its byte order mark
 * @count: the number of bytes
 *
 * Return: KFI_OK, or the reason why none of @bytes was taken.
 */
enum kfi_error kfi_lexer_feed(struct kfi_lexer *lex, const char *bytes, size_t count)
{
	size_t need;

	if (count > KFI_CONFIG_MAX - lex->fed) {
		lex->mark = lex->len;
		return KFI_ERR_TOO_BIG;
	}

	need = lex->len + (count / 2 + 1) * UTF8_MAX;
	if (need > lex->size) {
		size_t size = roundup_pow_of_two(need);
		char *text = kvrealloc(lex->text, size, GFP_KERNEL);

		if (!text)
			return KFI_ERR_NO_MEMORY;
		lex->text = text;
		lex->size = size;
	}

	while (count--)
		put_byte(lex, *bytes++);
	return KFI_OK;
}
EXPORT_SYMBOL_IF_KUNIT(kfi_lexer_feed);

/* Mark the end of the text, which completes the last word. */
void kfi_lexer_end(struct kfi_lexer *lex)
{
	if (!lex->ended && lex->encoding != KFI_ENCODING_BYTES && (lex->fed & 1))
		lex->text[lex->len++] = lex->pair[0];
	lex->ended = true;
}
EXPORT_SYMBOL_IF_KUNIT(kfi_lexer_end);

static bool is_line_end(char c)
{
	return c == '\n' || c == '\r';
}

static size_t prefix_at(const struct kfi_lexer *lex, size_t pos, const char *prefix)
{
	size_t len = strlen(prefix);

	return lex->len - pos >= len && !memcmp(lex->text + pos, prefix, len) ? len : 0;
}

/* The length of the separator at @pos, or 0 */
static size_t separator_at(const struct kfi_lexer *lex, size_t pos)
{
	char c = lex->text[pos];

	if (isascii(c))
		return isspace(c) || c == ',' || c == DOS_EOF;
	return prefix_at(lex, pos, UTF8_BOM) ?: prefix_at(lex, pos, UTF8_NBSP);
}

static void skip_to_word(struct kfi_lexer *lex)
{
	while (lex->pos < lex->len) {
		char c = lex->text[lex->pos];
		size_t skip;

		if (c == '#')
			lex->in_comment = true;
		else if (is_line_end(c))
			lex->in_comment = false;

		skip = lex->in_comment ? 1 : separator_at(lex, lex->pos);
		if (!skip)
			break;
		lex->pos += skip;
	}
}

static enum kfi_error fail_at(struct kfi_lexer *lex, size_t pos, enum kfi_error err)
{
	lex->mark = pos;
	return err;
}

/**
 * kfi_lexer_next - take the next word
 * @lex: the lexer
 * @token: receives the word; its text is NULL if no whole word is left
 *
 * Return: KFI_OK, or what is wrong with the text.
 */
enum kfi_error kfi_lexer_next(struct kfi_lexer *lex, struct kfi_token *token)
{
	unsigned int quotes = 0;
	size_t pos, len = 0;

	token->text = NULL;
	skip_to_word(lex);
	if (lex->pos == lex->len)
		return KFI_OK;

	for (pos = lex->pos; pos < lex->len; pos++) {
		char c = lex->text[pos];

		if (quotes == 1 ? is_line_end(c) : c == '#' || separator_at(lex, pos))
			break;
		/* This may begin a separator of several bytes whose end has yet to arrive. */
		if (!isascii(c) && !lex->ended && lex->len - pos < UTF8_MAX &&
		    !isascii(lex->text[lex->len - 1]))
			return KFI_OK;

		if (c == '"' && (pos == lex->pos || quotes == 1)) {
			quotes++;
			continue;
		}
		if (c == '"' || quotes == 2)
			return fail_at(lex, pos, KFI_ERR_STRAY_QUOTE);
		if (isascii(c) && iscntrl(c) && c != '\t')
			return fail_at(lex, pos, KFI_ERR_BINARY);
		if (len == KFI_WORD_MAX)
			return fail_at(lex, lex->pos, KFI_ERR_LONG_WORD);
		lex->word[len++] = c;
	}

	if (pos == lex->len && !lex->ended)
		return KFI_OK;
	if (quotes == 1)
		return fail_at(lex, lex->pos, KFI_ERR_OPEN_QUOTE);

	lex->word[len] = '\0';
	lex->mark = lex->pos;
	lex->pos = pos;
	token->text = lex->word;
	token->quoted = quotes;
	return KFI_OK;
}
EXPORT_SYMBOL_IF_KUNIT(kfi_lexer_next);

/* Go back to the first word, so that the text can be parsed again. */
void kfi_lexer_rewind(struct kfi_lexer *lex)
{
	lex->pos = 0;
	lex->mark = 0;
	lex->in_comment = false;
}

/**
 * kfi_lexer_excerpt - describe the place of the last word or error
 * @lex: the lexer
 * @excerpt: the result
 *
 * The excerpt is printable ASCII, one column a byte, so that a caret can be
 * put under it and it cannot drive the terminal that shows it.
 */
void kfi_lexer_excerpt(const struct kfi_lexer *lex, struct kfi_excerpt *excerpt)
{
	size_t pos, start = 0, len = 0;

	excerpt->line = 1;
	for (pos = 0; pos < lex->mark; pos++) {
		if (!is_line_end(lex->text[pos]))
			continue;
		start = pos + 1;
		if (!prefix_at(lex, pos, "\r\n"))
			excerpt->line++;
	}

	if (lex->mark - start > KFI_EXCERPT_MAX * 2 / 3)
		start = lex->mark - KFI_EXCERPT_MAX * 2 / 3;

	excerpt->column = 0;
	for (pos = start; pos < lex->len && len < KFI_EXCERPT_MAX;) {
		char c = lex->text[pos];
		size_t blank = c == ',' ? 0 : separator_at(lex, pos);

		if (is_line_end(c))
			break;
		if (blank)
			c = ' ';
		excerpt->text[len++] = isascii(c) && isprint(c) ? c : '?';
		pos += blank ?: 1;
		if (pos <= lex->mark)
			excerpt->column = len;
	}
	excerpt->text[len] = '\0';
}
EXPORT_SYMBOL_IF_KUNIT(kfi_lexer_excerpt);

void kfi_lexer_free(struct kfi_lexer *lex)
{
	kvfree(lex->text);
}
EXPORT_SYMBOL_IF_KUNIT(kfi_lexer_free);

/* Is @token this keyword, in any case? */
bool kfi_token_is(const struct kfi_token *token, const char *keyword)
{
	return !token->quoted && !strcasecmp(token->text, keyword);
}
