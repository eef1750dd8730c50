/* SPDX-License-Identifier: GPL-2.0 */
/* Text for KernelShark's font, which has only printable ASCII and does not check */
#ifndef KFI_KSHARK_WORDS_H
#define KFI_KSHARK_WORDS_H

#include <stddef.h>
#include <stdint.h>

/* Longer text is cut. */
#define WORDS_SIZE	192

struct words {
	char	text[WORDS_SIZE];
};

struct words words_of_bytes(const char *bytes, size_t size);
struct words words_of_duration(uint64_t ns);

#endif
