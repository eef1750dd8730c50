// SPDX-License-Identifier: GPL-2.0
/*
 * kfi_test/skew: puts the local clock of one CPU forward, as if the TSCs were not
 * in step. Write "ADDRESS CPU MS", where ADDRESS is that of cyc2ns in kallsyms.
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/smp.h>
#include <linux/uaccess.h>

#include <asm/timer.h>

#include "../../func/call/clock.h"
#include "calls.h"

struct kfi_skew {
	unsigned long	cyc2ns;
	u64		ns;
};

/* The variable begins with the two copies of its latch. */
static notrace void put_forward(void *data)
{
	const struct kfi_skew *skew = data;
	struct cyc2ns_data *copies = this_cpu_ptr((struct cyc2ns_data __percpu *)skew->cyc2ns);

	copies[0].cyc2ns_offset += skew->ns;
	copies[1].cyc2ns_offset += skew->ns;
}

static notrace ssize_t skew_write(struct file *file, const char __user *buf, size_t count,
				  loff_t *pos)
{
	struct kfi_skew skew;
	unsigned int cpu, ms;
	char line[48] = "";
	int ret;

	if (count >= sizeof(line))
		return -EINVAL;
	if (copy_from_user(line, buf, count))
		return -EFAULT;
	if (sscanf(line, "%lx %u %u", &skew.cyc2ns, &cpu, &ms) != 3)
		return -EINVAL;

	skew.ns = (u64)ms * NSEC_PER_MSEC;
	ret = smp_call_function_single(cpu, put_forward, &skew, true);
	kfi_clock_verify();
	return ret ?: count;
}

static const struct file_operations skew_fops = {
	.owner	= THIS_MODULE,
	.write	= skew_write,
};

notrace void kfi_add_skew_file(struct dentry *dir)
{
	debugfs_create_file("skew", 0200, dir, NULL, &skew_fops);
}
