/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Calls of known shape and length. The selftests know these functions by name.
 * They are global so that the compiler neither clones nor merges them.
 */
#ifndef _KFI_TESTS_CALLS_H
#define _KFI_TESTS_CALLS_H

#include <linux/types.h>

/* The shapes. calls.c draws each, and says what its numbers are. */
void kfi_test_busy(unsigned int us, unsigned int unused);
void kfi_test_sleep(unsigned int us, unsigned int unused);
void kfi_test_top(unsigned int us, unsigned int fast);
void kfi_test_recurse(unsigned int levels, unsigned int us);
void kfi_test_tail(unsigned int us, unsigned int unused);
void kfi_test_migrate(unsigned int us, unsigned int unused);
void kfi_test_hardirq(unsigned int us, unsigned int unused);
void kfi_test_softirq(unsigned int us, unsigned int unused);
void kfi_test_storm(unsigned int us, unsigned int interrupts);
void kfi_test_needle(unsigned int us, unsigned int fast);
void kfi_race(unsigned int times, unsigned int unused);
void kfi_twins(unsigned int here, unsigned int there);
void kfi_hog(unsigned int us, unsigned int unused);
void kfi_test_oops(unsigned int us, unsigned int unused);
void kfi_test_park(unsigned int us, unsigned int unused);

/* Their parts */
void kfi_test_fast(void);
void kfi_test_middle(unsigned int us, unsigned int fast);
void kfi_test_fan(unsigned int times, unsigned int unused);
void kfi_test_leaf(unsigned int us);
void kfi_test_jumper(unsigned int us);
void kfi_test_handler(unsigned int us);
void kfi_test_oops_middle(void);
void kfi_test_oops_leaf(void);
void kfi_call_other_twin(unsigned int times);

extern atomic_t kfi_parked;
void kfi_unpark(void);

/* skew.c */
struct dentry;
void kfi_add_skew_file(struct dentry *dir);

#endif /* _KFI_TESTS_CALLS_H */
