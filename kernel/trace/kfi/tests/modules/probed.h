/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_TESTS_PROBED_H
#define _KFI_TESTS_PROBED_H

#include <linux/types.h>

/* What kptrace_test does on request. Each returns 0 or an errno. */
int kptrace_test_do_calls(unsigned int times);
int kptrace_test_do_delay(unsigned int us);
int kptrace_test_do_irq_call(unsigned int unused);
int kptrace_test_do_nest(unsigned int unused);
int kptrace_test_do_block(unsigned int tasks);
int kptrace_test_do_burst(unsigned int tasks);
int kptrace_test_do_release(unsigned int unused);
int kptrace_test_do_error(unsigned int unused);
int kptrace_test_do_memory(unsigned int bytes);
int kptrace_test_do_bulk(unsigned int allocate);
int kptrace_test_do_hidden_calls(unsigned int times);
int kptrace_test_do_locks(unsigned int ms);
int kptrace_test_do_deferred(unsigned int us);
int kptrace_test_do_api(unsigned int unused);
int kptrace_test_do_contexts(unsigned int unused);
int kptrace_test_do_pegs(unsigned int us);
int kptrace_test_do_many_pegs(unsigned int names);

long kptrace_test_sum(long a, long b, long c, long d, long e, long f);

#endif /* _KFI_TESTS_PROBED_H */
