// SPDX-License-Identifier: GPL-2.0
/* Parses the word that names a point: a name in the kernel, or a place in a file. */
#include <linux/cleanup.h>
#include <linux/ctype.h>
#include <linux/slab.h>

#include "config.h"

/* Refuse a leading 0: nm prints hex digits that way, and base 0 would read them as octal. */
static bool parse_offset(const char *text, loff_t *offset)
{
	bool hex = !strncasecmp(text, "0x", 2);

	if (!isdigit(text[0]) || (text[0] == '0' && text[1] && !hex))
		return false;
	return !kstrtoll(text, hex ? 16 : 10, offset);
}

/* Parse /PATH:OFFSET[=LABEL]. */
static enum kfi_error parse_place(const char *text, struct kptrace_line **line)
{
	char *path __free(kfree) = kstrdup(text, GFP_KERNEL);
	char *symbol __free(kfree) = NULL;
	char *number, *label;
	loff_t offset;

	if (!path)
		return KFI_ERR_NO_MEMORY;

	label = strrchr(path, ':');
	if (!label)
		return KFI_ERR_NEED_OFFSET;
	*label++ = '\0';
	number = strsep(&label, "=");
	if (!parse_offset(number, &offset) || (label && !kfi_made_of(label, strlen(label), "_.$@")))
		return KFI_ERR_NEED_OFFSET;

	symbol = kasprintf(GFP_KERNEL, "%s:0x%llx%s%s", path, offset, label ? "=" : "",
			   label ?: "");
	if (!symbol)
		return KFI_ERR_NO_MEMORY;
	if (strlen(symbol) > KFI_WORD_MAX)
		return KFI_ERR_LONG_WORD;

	*line = kptrace_line_new(symbol);
	if (!*line)
		return KFI_ERR_NO_MEMORY;
	(*line)->offset = offset;
	(*line)->label = strrchr(symbol, label ? '=' : '/') + 1 - symbol;
	return KFI_OK;
}

static enum kfi_error parse_name(const char *text, struct kptrace_line **line)
{
	struct {
		struct kfi_name	name;
		char		text[KFI_NAME_TEXT_SIZE];
	} *parsed __free(kfree) = kmalloc(sizeof(*parsed), GFP_KERNEL);

	if (!parsed)
		return KFI_ERR_NO_MEMORY;
	if (kfi_name_parse(text, &parsed->name))
		return KFI_ERR_NEED_POINT;

	kfi_name_format(&parsed->name, parsed->text);
	*line = kptrace_line_new(parsed->text);
	return *line ? KFI_OK : KFI_ERR_NO_MEMORY;
}

/* Create a line for the point @text. Neither a symbol nor a file is looked up. */
enum kfi_error kptrace_parse_point(const char *text, struct kptrace_line **line)
{
	return text[0] == '/' ? parse_place(text, line) : parse_name(text, line);
}
