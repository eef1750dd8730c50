/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_FUZZ_FUZZER_H
#define KFI_FUZZ_FUZZER_H

#include <stddef.h>

/* libFuzzer calls this with each input. -1 keeps it out of the corpus. */
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

#endif
