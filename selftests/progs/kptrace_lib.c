// SPDX-License-Identifier: GPL-2.0
/* A shared library with each kind of symbol that "kptrace --attach" meets */
#include "kptrace_lib.h"
#include "prog.h"

long lib_data;

__probed long lib_hidden(long a)
{
	return a * 2;
}

long lib_work(long a, long b)
{
	lib_data = lib_hidden(a);
	return a * b;
}

long lib_first(long a)
{
	return a + 1000;
}

long lib_second(long a)
{
	return a + 2000;
}

asm(".symver lib_first, lib_versioned@V1");
asm(".symver lib_second, lib_versioned@@V2");

static __attribute__((__used__)) long (*choose(void))(long)
{
	return lib_first;
}

long lib_indirect(long a) __attribute__((__ifunc__("choose")));
