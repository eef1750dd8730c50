// SPDX-License-Identifier: GPL-2.0
/*
 * kfi_test: makes the calls of calls.c, waits.c and exiting.c on request. In debugfs,
 * under kfi_test/:
 *
 *	run		write "SHAPE [NUMBER [NUMBER]]", or "unpark"
 *	elapsed_ns	how long the last shape took, seen from outside
 *	culprit_pid	the thread that last held up a planted call, or that exited
 *	parked		the number of tasks in the shape "park"
 *	stall_ms	stalls the tracer's return callback for so long
 *	skew		see skew.c; only on x86-64
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/trace_clock.h>
#include <linux/uaccess.h>

#include "../../func/call/call.h"
#include "calls.h"

/* These keep a slip of the finger from locking the machine up or overflowing the stack. */
#define US_MAX		(5 * USEC_PER_SEC)
#define IRQ_US_MAX	(50 * USEC_PER_MSEC)
#define LATE_US_MAX	(500 * USEC_PER_MSEC)
#define LEVELS_MAX	250

static const struct shape {
	const char	*name;
	void		(*call)(unsigned int a, unsigned int b);
	unsigned int	a_max;
	unsigned int	b_max;
} shapes[] = {
	{ "busy",	kfi_test_busy,		US_MAX },
	{ "sleep",	kfi_test_sleep,		US_MAX },
	{ "naps",	kfi_test_naps,		US_MAX / 5000,	5000 },
	{ "tick",	kfi_test_tick },
	{ "fan",	kfi_test_fan,		1000000 },
	{ "chain",	kfi_test_top,		US_MAX / 6,	1000000 },
	{ "recurse",	kfi_test_recurse,	LEVELS_MAX,	US_MAX / LEVELS_MAX },
	{ "tail",	kfi_test_tail,		US_MAX },
	{ "migrate",	kfi_test_migrate,	US_MAX },
	{ "hardirq",	kfi_test_hardirq,	IRQ_US_MAX },
	{ "softirq",	kfi_test_softirq,	IRQ_US_MAX },
	{ "storm",	kfi_test_storm,		1000,		2000 },
	{ "needle",	kfi_test_needle,	US_MAX / 5,	1000000 },
	{ "masked",	kfi_masked,		20000 },
	{ "due",	kfi_due },
	{ "nest",	kfi_nest },
	{ "race",	kfi_race,		1000 },
	{ "twins",	kfi_twins,		100000,		100000 },
	{ "hog",	kfi_hog,		1000000 },
	{ "oops",	kfi_test_oops,		US_MAX },
	{ "park",	kfi_test_park,		US_MAX },
};

static const struct wait_shape {
	const char	*name;
	int		(*plant)(struct kfi_scene *scene);
	unsigned int	a_max;
	unsigned int	b_max;
} waits[] = {
	{ "mutex_sleep",	kfi_plant_mutex_sleep,	US_MAX },
	{ "mutex_busy",		kfi_plant_mutex_busy,	US_MAX },
	{ "mutex_spin",		kfi_plant_mutex_spin,	US_MAX },
	{ "rwsem_spin",		kfi_plant_rwsem_spin,	US_MAX },
	{ "relay",		kfi_plant_relay,	US_MAX },
	{ "old_hand",		kfi_plant_old_hand,	US_MAX,		LATE_US_MAX },
	{ "work",		kfi_plant_work,		US_MAX },
	{ "device",		kfi_plant_device,	US_MAX },
	{ "late_rt",		kfi_plant_late_rt,	US_MAX,		US_MAX },
	{ "late_softirq",	kfi_plant_late_softirq,	LATE_US_MAX,	LATE_US_MAX },
	{ "late_hrtimer",	kfi_plant_late_hrtimer,	LATE_US_MAX,	LATE_US_MAX },
	{ "late_second",	kfi_plant_late_second,	LATE_US_MAX,	LATE_US_MAX },
	{ "late_wheel",		kfi_plant_late_wheel,	LATE_US_MAX,	LATE_US_MAX },
	{ "preempted",		kfi_plant_preempted,	US_MAX,		US_MAX },
	{ "exit_running",	kfi_plant_exit_running,	US_MAX },
	{ "exit_preempted",	kfi_plant_exit_preempted, US_MAX },
};

static struct dentry *dir;
u64 kfi_elapsed_ns;
u32 kfi_culprit_pid;

static notrace int run_wait_shape(const char *name, unsigned int a, unsigned int b)
{
	for (const struct wait_shape *shape = waits; shape < waits + ARRAY_SIZE(waits); shape++) {
		if (strcmp(name, shape->name))
			continue;
		if (a > shape->a_max || b > shape->b_max)
			return -ERANGE;
		return kfi_run_scene(shape->plant, a, b);
	}
	return -EINVAL;
}

/* The call site of every shape of calls.c */
static noinline notrace int kfi_run_shape(const char *name, unsigned int a, unsigned int b)
{
	for (const struct shape *shape = shapes; shape < shapes + ARRAY_SIZE(shapes); shape++) {
		u64 start;

		if (strcmp(name, shape->name))
			continue;
		if (a > shape->a_max || b > shape->b_max)
			return -ERANGE;

		start = trace_clock_local();
		shape->call(a, b);
		kfi_elapsed_ns = trace_clock_local() - start;
		return 0;
	}
	return run_wait_shape(name, a, b);
}

static notrace ssize_t run_write(struct file *file, const char __user *buf, size_t count,
				 loff_t *pos)
{
	char line[48] = "", name[16];
	unsigned int a = 0, b = 0;

	if (count >= sizeof(line))
		return -EINVAL;
	if (copy_from_user(line, buf, count))
		return -EFAULT;
	if (sscanf(line, "%15s %u %u", name, &a, &b) < 1)
		return -EINVAL;

	if (!strcmp(name, "unpark")) {
		kfi_unpark();
		return count;
	}
	return kfi_run_shape(name, a, b) ?: count;
}

static const struct file_operations run_fops = {
	.owner	= THIS_MODULE,
	.write	= run_write,
};

static unsigned int init_us;
module_param(init_us, uint, 0400);
MODULE_PARM_DESC(init_us, "call kfi_test_busy() for so long while the module loads");

/* This alone can be traced, so that a trigger can name it. */
static int __init kfi_test_init(void)
{
	if (init_us > US_MAX)
		return -ERANGE;
	if (init_us)
		kfi_test_busy(init_us, 0);

	dir = debugfs_create_dir("kfi_test", NULL);
	debugfs_create_file("run", 0200, dir, NULL, &run_fops);
	debugfs_create_atomic_t("parked", 0400, dir, &kfi_parked);
	debugfs_create_u64("elapsed_ns", 0400, dir, &kfi_elapsed_ns);
	debugfs_create_u32("culprit_pid", 0400, dir, &kfi_culprit_pid);
	debugfs_create_u32("stall_ms", 0600, dir, &kfi_test_stall_ms);
	static_branch_enable(&kfi_test_may_stall);
	if (IS_ENABLED(CONFIG_X86_64))
		kfi_add_skew_file(dir);
	return 0;
}
module_init(kfi_test_init);

static notrace void __exit kfi_module_exit(void)
{
	debugfs_remove(dir);
	WRITE_ONCE(kfi_test_stall_ms, 0);
	static_branch_disable(&kfi_test_may_stall);
}
module_exit(kfi_module_exit);

MODULE_DESCRIPTION("Calls of known shape and length, for the KFI selftests");
MODULE_IMPORT_NS(KFI_TEST);
MODULE_LICENSE("GPL");
