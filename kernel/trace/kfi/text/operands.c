// SPDX-License-Identifier: GPL-2.0
/* Numbers, tests, errnos and times in a config */
#include <kunit/visibility.h>
#include <linux/array_size.h>
#include <linux/err.h>
#include <linux/errname.h>
#include <linux/export.h>
#include <linux/kstrtox.h>
#include <linux/limits.h>
#include <linux/math64.h>
#include <linux/overflow.h>
#include <linux/seq_buf.h>
#include <linux/string.h>
#include <linux/time64.h>

#include "operands.h"

#define DIGITS "0123456789"

static const struct {
	const char	*name;
	u32		ns;
} time_units[] = {
	{ "",		NSEC_PER_USEC },
	{ "ns",		1 },
	{ "us",		NSEC_PER_USEC },
	{ "\xc2\xb5s",	NSEC_PER_USEC },	/* the micro sign */
	{ "\xce\xbcs",	NSEC_PER_USEC },	/* the Greek letter */
	{ "ms",		NSEC_PER_MSEC },
	{ "s",		NSEC_PER_SEC },
};

static u32 unit_to_ns(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(time_units); i++) {
		if (!strcasecmp(name, time_units[i].name))
			return time_units[i].ns;
	}
	return 0;
}

bool kfi_is_time_unit(const char *text)
{
	return *text && unit_to_ns(text);
}

/* Parse a decimal number that is no greater than @max. */
enum kfi_error kfi_parse_number(const char *text, u64 max, u64 *value)
{
	int ret = kstrtou64(text, 10, value);

	if (ret == -EINVAL)
		return KFI_ERR_NEED_NUMBER;
	return ret || *value > max ? KFI_ERR_RANGE : KFI_OK;
}

/* Parse a decimal number, or a hexadecimal one after 0x. A leading zero is not octal. */
enum kfi_error kfi_parse_integer(const char *text, u64 max, u64 *value)
{
	int ret = kstrtou64(text, strncasecmp(text, "0x", 2) ? 10 : 16, value);

	if (ret == -EINVAL)
		return KFI_ERR_NEED_INTEGER;
	return ret || *value > max ? KFI_ERR_RANGE : KFI_OK;
}

const char * const kfi_test_names[KFI_NR_TESTS] = {
	[KFI_IF_EQUAL]		= "==",
	[KFI_IF_UNEQUAL]	= "!=",
	[KFI_IF_BELOW]		= "<",
	[KFI_IF_ABOVE]		= ">",
	[KFI_IF_BITS]		= "&",
};

/* Parse the test that begins *@text, and leave *@text at what follows it in the word. */
enum kfi_error kfi_parse_test(const char **text, enum kfi_test *test)
{
	for (*test = KFI_IF_EQUAL; *test < KFI_NR_TESTS; ++*test) {
		const size_t len = str_has_prefix(*text, kfi_test_names[*test]);

		if (!len)
			continue;
		*text += len;
		return **text && strchr("=<>&", **text) ? KFI_ERR_NEED_TEST : KFI_OK;
	}
	return KFI_ERR_NEED_TEST;
}

/* Parse the name or the number of an errno, with or without its minus sign. */
enum kfi_error kfi_parse_errno(const char *text, u16 *error)
{
	u64 number;

	text += *text == '-';
	if (!strcasecmp(text, "EWOULDBLOCK"))
		text = "EAGAIN";
	else if (!strcasecmp(text, "ENOTSUP"))
		text = "EOPNOTSUPP";

	for (*error = 1; *error <= MAX_ERRNO; ++*error) {
		if (errname(*error) && !strcasecmp(text, errname(*error)))
			return KFI_OK;
	}
	if (kfi_parse_number(text, MAX_ERRNO, &number) || !number)
		return KFI_ERR_NEED_ERRNO;
	*error = number;
	return KFI_OK;
}

/**
 * kfi_parse_time - parse a time, exactly
 * @text: a decimal number, with or without a fraction; microseconds unless
 *	a unit follows
 * @ns: the result, at most S64_MAX
 *
 * Return: KFI_OK, or what is wrong with @text.
 */
enum kfi_error kfi_parse_time(const char *text, u64 *ns)
{
	size_t whole_len = strspn(text, DIGITS);
	const char *fraction = text + whole_len + (text[whole_len] == '.');
	size_t fraction_len = strspn(fraction, DIGITS);
	u32 scale = unit_to_ns(fraction + fraction_len);
	s64 value = 0;

	if (!whole_len && !fraction_len)
		return KFI_ERR_NEED_TIME;
	if (!scale)
		return KFI_ERR_BAD_UNIT;

	for (size_t i = 0; i < whole_len; i++) {
		if (check_mul_overflow(value, 10, &value) ||
		    check_add_overflow(value, (s64)scale * (text[i] - '0'), &value))
			return KFI_ERR_RANGE;
	}

	for (size_t i = 0; i < fraction_len; i++) {
		scale /= 10;
		if (!scale && fraction[i] != '0')
			return KFI_ERR_TOO_FINE;
		if (check_add_overflow(value, scale * (fraction[i] - '0'), &value))
			return KFI_ERR_RANGE;
	}

	*ns = value;
	return KFI_OK;
}
EXPORT_SYMBOL_IF_KUNIT(kfi_parse_time);

/* Print a time in its canonical form: microseconds, with no needless zero. */
void kfi_print_time(struct seq_buf *out, u64 ns)
{
	int digits = 3;
	u32 fraction;

	seq_buf_printf(out, "%llu", div_u64_rem(ns, NSEC_PER_USEC, &fraction));
	if (!fraction)
		return;

	for (; fraction % 10 == 0; fraction /= 10)
		digits--;
	seq_buf_printf(out, ".%0*u", digits, fraction);
}
