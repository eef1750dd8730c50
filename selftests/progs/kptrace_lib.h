/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPTRACE_LIB_H
#define KPTRACE_LIB_H

long lib_work(long a, long b);
long lib_versioned(long a);
long lib_indirect(long a);

#endif
