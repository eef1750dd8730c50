/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KPTRACE_LIB_H
#define KPTRACE_LIB_H

long lib_work(long a, long b);
long lib_versioned(long a);
long lib_indirect(long a);

/* Not exported, so they are only in .symtab */
long lib_hidden(long a);
long lib_first(long a);
long lib_second(long a);

#endif
