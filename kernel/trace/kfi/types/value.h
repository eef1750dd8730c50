/* SPDX-License-Identifier: GPL-2.0 */
/* What the word in a register means, given its type. All this may be used in any context. */
#ifndef _KFI_VALUE_H
#define _KFI_VALUE_H

#include <linux/bitops.h>
#include <linux/err.h>

struct trace_seq;

/* A type is one of these, plus the size in bytes for the two kinds of number. Records have it. */
#define KFI_TYPE_UNKNOWN	0x00
#define KFI_TYPE_VOID		0x10
#define KFI_TYPE_SIGNED		0x20
#define KFI_TYPE_UNSIGNED	0x30
#define KFI_TYPE_POINTER	0x40
#define KFI_TYPE_OTHER		0x50

#define KFI_TYPE_KIND		0xf0
#define KFI_TYPE_SIZE		0x0f
#define KFI_TYPE_INT		(KFI_TYPE_SIGNED | sizeof(int))
#define KFI_TYPE_LONG		(KFI_TYPE_SIGNED | sizeof(long))

/* Returns the value in @word. The bits of a register above a narrow type are undefined. */
static __always_inline long kfi_value_of(unsigned long word, u8 type)
{
	/* This is 0 for a type that has no size. */
	const unsigned int unused = -(BITS_PER_BYTE * (type & KFI_TYPE_SIZE)) & (BITS_PER_LONG - 1);

	if (type == KFI_TYPE_VOID)
		return 0;
	if ((type & KFI_TYPE_KIND) == KFI_TYPE_SIGNED)
		return (long)(word << unused) >> unused;
	return word << unused >> unused;
}

/* With no type to go by, a word that has nothing in its upper half is taken for an int. */
static __always_inline long kfi_signed_value_of(unsigned long word, u8 type)
{
	return kfi_value_of(word, !type && word == (u32)word ? KFI_TYPE_INT : type);
}

/* If this is false, @word is no error in any type. */
static __always_inline bool kfi_may_be_error(unsigned long word)
{
	return unlikely((u32)word >= (u32)-MAX_ERRNO);
}

static __always_inline bool kfi_can_fail(u8 type)
{
	return type == KFI_TYPE_UNKNOWN || type == KFI_TYPE_INT || type == KFI_TYPE_LONG ||
	       type == KFI_TYPE_POINTER;
}

/* Returns the errno in @word, as a positive number, or 0 if it holds none. */
static __always_inline u16 kfi_error_of(unsigned long word, u8 type)
{
	if (!kfi_may_be_error(word) || !kfi_can_fail(type))
		return 0;
	return IS_ERR_VALUE(kfi_signed_value_of(word, type)) ? -word : 0;
}

void kfi_print_value(struct trace_seq *s, unsigned long word, u8 type);
void kfi_print_result(struct trace_seq *s, unsigned long word, u8 type);

#endif /* _KFI_VALUE_H */
