/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Variables, and accesses to them of known number and value. The selftests know
 * these by name. They are global so that the compiler neither clones nor merges them.
 */
#ifndef _KFI_TESTS_ACCESSES_H
#define _KFI_TESTS_ACCESSES_H

#include <linux/atomic.h>
#include <linux/percpu.h>

struct timer_list;

/* The offsets are in the selftests and in the manual. */
struct ksym_test_device {
	u32	magic;		/*  0 */
	u16	half;		/*  4 */
	u8	byte;		/*  6 */
	u8	next_byte;	/*  7 */
	u32	before;		/*  8 */
	u32	state;		/* 12 */
	u64	table[4];	/* 16 */
};

extern struct ksym_test_device ksym_test_device;
extern u32 ksym_test_value;
extern u8 ksym_test_byte;
extern u64 ksym_test_long;
extern u32 ksym_test_renamed;
extern u8 ksym_test_odd[7];
extern atomic_t ksym_test_atomic;
extern u64 *ksym_test_heap;
extern u32 *ksym_test_edge;
DECLARE_PER_CPU(u32, ksym_test_percpu);

/* accesses.c says what each does. Those that take numbers return 0 or an errno. */
int ksym_test_set(u64 value, u64 unused);
int ksym_test_store(u64 times, u64 unused);
int ksym_test_load(u64 times, u64 unused);
int ksym_test_race(u64 times, u64 unused);
int ksym_test_burst(u64 ms, u64 unused);
int ksym_test_storm(u64 ms, u64 state);
int ksym_test_poke8(u64 offset, u64 value);
int ksym_test_poke32(u64 offset, u64 value);
int ksym_test_poke64(u64 offset, u64 value);
int ksym_test_set_half(u64 value, u64 unused);
int ksym_test_set_odd(u64 index, u64 value);
int ksym_test_pair(u64 first, u64 second);
int ksym_test_set_percpu(u64 value, u64 unused);
int ksym_test_set_heap(u64 value, u64 unused);
int ksym_test_straddle(u64 unused, u64 unused2);
int ksym_test_add(u64 times, u64 unused);
int ksym_test_add_exclusive(u64 times, u64 unused);
int ksym_test_corrupt(u64 value, u64 unused);

/* Helpers of those, whose names the selftests expect in stacks and records */
void ksym_test_racer(void *data);
void ksym_test_culprit(u32 value);
void ksym_test_timer(struct timer_list *timer);

#endif /* _KFI_TESTS_ACCESSES_H */
