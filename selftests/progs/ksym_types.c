// SPDX-License-Identifier: GPL-2.0
/*
 * The types of ksym_test.ko, for when that module has no DWARF. They must match those of
 * kernel/trace/kfi/tests/modules/accesses.h.
 */
#include <linux/types.h>

struct ksym_test_device {
	__u32	magic;
	__u16	half;
	__u8	byte;
	__u8	next_byte;
	__u32	before;
	__u32	state;
	__u64	table[4];
};

struct ksym_test_device ksym_test_device;

const char modinfo[] __attribute__((__section__(".modinfo"))) = "license=GPL\0name=ksym_test";
