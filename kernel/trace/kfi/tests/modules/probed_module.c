// SPDX-License-Identifier: GPL-2.0
/*
 * kptrace_test: does what probed.c has, on request. In debugfs, under kptrace_test/:
 *
 *	run		write "ACTION [NUMBER]", or "print TEXT"
 *	elapsed_ns	how long the last action took, seen from outside
 */
#include <linux/debugfs.h>
#include <linux/kptrace.h>
#include <linux/module.h>
#include <linux/trace_clock.h>
#include <linux/uaccess.h>

#include "probed.h"

/* The limits keep a slip of the finger from locking the machine up. */
static const struct action {
	const char	*name;
	int		(*call)(unsigned int number);
	unsigned int	max;
} actions[] = {
	{ "calls",	kptrace_test_do_calls,		1000000 },
	{ "delay",	kptrace_test_do_delay,		100000 },
	{ "irq_call",	kptrace_test_do_irq_call },
	{ "nest",	kptrace_test_do_nest },
	{ "block",	kptrace_test_do_block,		4000 },
	{ "burst",	kptrace_test_do_burst,		1000 },
	{ "release",	kptrace_test_do_release },
	{ "error",	kptrace_test_do_error },
	{ "memory",	kptrace_test_do_memory,		4096 },
	{ "bulk",	kptrace_test_do_bulk,		1 },
	{ "hidden",	kptrace_test_do_hidden_calls,	1000 },
	{ "locks",	kptrace_test_do_locks,		1000 },
	{ "deferred",	kptrace_test_do_deferred,	2000 },
	{ "api",	kptrace_test_do_api },
	{ "contexts",	kptrace_test_do_contexts },
	{ "pegs",	kptrace_test_do_pegs,		2000 },
	{ "many_pegs",	kptrace_test_do_many_pegs,	1000 },
};

static DEFINE_MUTEX(run_lock);
static struct dentry *dir;
static u64 elapsed_ns;

static int run(const struct action *action, unsigned int number)
{
	u64 start;
	int ret;

	if (number > action->max)
		return -ERANGE;

	guard(mutex)(&run_lock);
	start = trace_clock_local();
	ret = action->call(number);
	elapsed_ns = trace_clock_local() - start;
	return ret;
}

static ssize_t run_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	char line[128] = "", name[16];
	unsigned int number = 0;

	if (count >= sizeof(line))
		return -EINVAL;
	if (copy_from_user(line, buf, count))
		return -EFAULT;
	if (sscanf(line, "%15s %u", name, &number) < 1)
		return -EINVAL;

	if (strstarts(line, "print ")) {
		kpprintf("%s", line + strlen("print "));
		return count;
	}
	for (size_t i = 0; i < ARRAY_SIZE(actions); i++) {
		if (!strcmp(name, actions[i].name))
			return run(&actions[i], number) ?: count;
	}
	return -EINVAL;
}

static const struct file_operations run_fops = {
	.owner	= THIS_MODULE,
	.write	= run_write,
};

static bool fail_init;
module_param(fail_init, bool, 0400);
MODULE_PARM_DESC(fail_init, "make the call that init makes, and then refuse to load");

static int __init kptrace_test_init(void)
{
	kptrace_test_sum(100, 0, 0, 0, 0, 0);
	if (fail_init)
		return -ECANCELED;

	dir = debugfs_create_dir("kptrace_test", NULL);
	debugfs_create_file("run", 0200, dir, NULL, &run_fops);
	debugfs_create_u64("elapsed_ns", 0400, dir, &elapsed_ns);
	return 0;
}
module_init(kptrace_test_init);

static void __exit kptrace_test_exit(void)
{
	debugfs_remove(dir);
	kptrace_test_do_release(0);
	kptrace_test_do_bulk(0);
}
module_exit(kptrace_test_exit);

MODULE_DESCRIPTION("Calls with known arguments, for the KFI selftests");
MODULE_LICENSE("GPL");
