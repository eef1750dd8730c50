/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The body of kfi_first and kfi_second, which differ only in their names. So the one
 * that is loaded after the other has gone has its functions at the same addresses.
 * Define NAME() before including this. The parameters:
 *
 *	run	write anything to call NAME(work), which adds one to NAME(count)
 *	fail	the init function fails, after it has made its calls
 */
#include <linux/delay.h>
#include <linux/module.h>

#define WORK_US 1000

static unsigned int NAME(count);

/* The store is between two calls, so that it is made with a stack frame on every CPU. */
static noinline void NAME(work)(void)
{
	udelay(WORK_US / 2);
	WRITE_ONCE(NAME(count), READ_ONCE(NAME(count)) + 1);
	udelay(WORK_US / 2);
	barrier();
}

static int NAME(run)(const char *value, const struct kernel_param *param)
{
	NAME(work)();
	return 0;
}

static const struct kernel_param_ops run_ops = { .set = NAME(run) };
module_param_cb(run, &run_ops, NULL, 0200);

static bool fail;
module_param(fail, bool, 0400);

static noinline void __init NAME(reset)(void)
{
	WRITE_ONCE(NAME(count), 0);
}

static int __init NAME(init)(void)
{
	NAME(reset)();
	NAME(work)();
	return fail ? -ENODEV : 0;
}

static notrace void __exit passing_exit(void)
{
}

/* module_init() would quote NAME() before it is expanded. */
#define init_with(function) module_init(function)
init_with(NAME(init));
module_exit(passing_exit);

MODULE_DESCRIPTION("Code that comes and goes, for the KFI selftests");
MODULE_LICENSE("GPL");
