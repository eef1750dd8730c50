// SPDX-License-Identifier: GPL-2.0
/* The small helpers of the kernel that kernel.h declares */
#include <linux/ctype.h>

#include "kernel.h"

void seq_buf_printf(struct seq_buf *out, const char *format, ...)
{
	va_list args;

	if (seq_buf_has_overflowed(out))
		return;

	va_start(args, format);
	out->len += vsnprintf(out->buffer + out->len, out->size - out->len, format, args);
	va_end(args);
	/* The NUL must fit too. */
	if (out->len == out->size)
		out->len++;
}

char *new_text(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return text;
}

void *take_pointer(void *variable)
{
	void *pointer = *(void **)variable;

	*(void **)variable = NULL;
	return pointer;
}

u64 div_u64_rem(u64 dividend, u32 divisor, u32 *remainder)
{
	*remainder = dividend % divisor;
	return dividend / divisor;
}

size_t list_count_nodes(const struct list_head *head)
{
	const struct list_head *node;
	size_t count = 0;

	list_for_each(node, head)
		count++;
	return count;
}

int match_string(const char * const *array, size_t count, const char *text)
{
	for (size_t i = 0; i < count; i++) {
		if (!strcmp(array[i], text))
			return i;
	}
	return -EINVAL;
}

size_t str_has_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? 0 : strlen(prefix);
}

void string_lower(char *to, const char *from)
{
	do {
		*to++ = tolower(*from);
	} while (*from++);
}

ssize_t copy_text(char *to, const char *from, size_t size)
{
	size_t len = snprintf(to, size, "%s", from);

	return len < size ? (ssize_t)len : -E2BIG;
}

void append_text(char *to, const char *from, size_t size)
{
	copy_text(to + strlen(to), from, size - strlen(to));
}
