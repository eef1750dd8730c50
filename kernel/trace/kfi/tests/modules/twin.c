// SPDX-License-Identifier: GPL-2.0
/* A static function with the same name as one in calls.c */
#include <linux/compiler.h>

#include "calls.h"

static noinline __used void kfi_test_twin(void)
{
	barrier();
}

notrace void kfi_call_other_twin(unsigned int times)
{
	while (times--)
		kfi_test_twin();
}
