/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the word in a register means, given its type. The rules are those of the kernel's
 * kernel/trace/kfi/types/value.h. The KernelShark plugin uses this too, so it needs only libc.
 */
#ifndef KFI_WORDS_H
#define KFI_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#define ARGS_MAX	6
#define MAX_ERRNO	4095

/* A type is one of these, plus a size in bytes. A pointer with no size has 64 bits, or 32. */
#define TYPE_UNKNOWN	0x00
#define TYPE_VOID	0x10
#define TYPE_SIGNED	0x20
#define TYPE_UNSIGNED	0x30
#define TYPE_POINTER	0x40
#define TYPE_OTHER	0x50

#define TYPE_KIND	0xf0
#define TYPE_SIZE	0x0f

/* A string that is returned by value */
struct word_text {
	char	text[48];
};

uint64_t value_in(uint64_t word, uint8_t type);
bool type_can_fail(uint8_t type);
uint16_t error_in(uint64_t word, uint8_t type);

const char *error_name(unsigned int error);
struct word_text show_error(uint16_t error);
struct word_text show_word(uint64_t word, uint8_t type);
struct word_text show_result(uint64_t word, uint8_t type, uint16_t error);
uint16_t parse_error(const char *text);

#endif
