// SPDX-License-Identifier: GPL-2.0
/* It stands in for ksym_test.ko where that has no DWARF; see kernel/trace/kfi/tests/accesses.h. */
#include <stdint.h>

struct ksym_test_device {
	uint32_t	magic;
	uint16_t	half;
	uint8_t		byte;
	uint8_t		next_byte;
	uint32_t	before;
	uint32_t	state;
	uint64_t	table[4];
};

struct ksym_test_device ksym_test_device;

const char modinfo[] __attribute__((__section__(".modinfo"))) = "license=GPL\0name=ksym_test";
