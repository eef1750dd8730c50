/* SPDX-License-Identifier: GPL-2.0 */
/* Text for KernelShark's font, which has only printable ASCII and does not check its input */
#ifndef KFI_KSHARK_LABEL_H
#define KFI_KSHARK_LABEL_H

#include <stddef.h>
#include <stdint.h>

/* Longer text is cut. */
#define TEXT_MAX	192

struct label {
	char	text[TEXT_MAX];
};

struct label label_of_bytes(const char *bytes, size_t size);
struct label label_of_duration(uint64_t ns);

#endif
