// SPDX-License-Identifier: GPL-2.0
/*
 * kfi_fail: functions that fail in known ways. Write "CASE [NUMBER]" to kfi_fail in
 * debugfs. The write fails with whatever error the case returns.
 */
#include <linux/debugfs.h>
#include <linux/jiffies.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/uaccess.h>

/*
 * The compiler must keep each call, and must not learn what it returns. With
 * clang that turns the optimizer off, which the type check of min() depends on.
 */
#if __has_attribute(__noipa__)
#define __opaque __attribute__((__noipa__))
#else
#define __opaque __attribute__((__optnone__))
#endif

static u64 sink;

static __used __opaque int kfi_fail_leaf(int error) { return -error; }
static __used __opaque int kfi_fail_middle(int error) { return kfi_fail_leaf(error); }
static __used __opaque int kfi_fail_top(int error) { return kfi_fail_middle(error); }

static __used __opaque int kfi_fail_lookup(void) { return -ENOENT; }
static __used __opaque int kfi_fail_succeed(void) { return 7; }

/* The error of its last callee is still in the register when it returns. */
static __used __opaque void kfi_fail_void(void) { kfi_fail_leaf(EIO); }

static __used __opaque int kfi_fail_past_void(int unused)
{
	kfi_fail_void();
	return kfi_fail_succeed() - 7;
}

/* One error is handled, and another follows it. */
static __used __opaque int kfi_fail_fallback(int error)
{
	return kfi_fail_lookup() ? kfi_fail_leaf(error) : 0;
}

/* One error is handled, and the function later fails by itself. */
static __used __opaque int kfi_fail_own(int unused)
{
	if (!kfi_fail_lookup())
		return 0;
	return kfi_fail_succeed() ? -EINVAL : 0;
}

/* The same, but the handled error is deeper, and is the very one that it returns. */
static __used __opaque int kfi_fail_swallow(void) { return !kfi_fail_leaf(EINVAL); }
static __used __opaque int kfi_fail_again(int unused) { return kfi_fail_swallow() ?: -EINVAL; }

/* It lets @ticks pass after its last call, so that an interrupt comes in between. */
static __used __opaque int kfi_fail_translate(int ticks)
{
	const int error = kfi_fail_lookup();
	const unsigned long end = jiffies + min_t(int, ticks, HZ);

	while (time_before(jiffies, end))
		cpu_relax();
	return error == -ENOENT ? -EPERM : 0;
}

/* The error passes through a function on its way out, as through dev_err_probe(). */
static __used __opaque int kfi_fail_report(const void *device, int error) { return error; }

static __used __opaque int kfi_fail_given(int error)
{
	return kfi_fail_report(&sink, kfi_fail_leaf(error));
}

static __used __opaque s64 kfi_fail_s64(void) { return (u32)-EINVAL; }
static __used __opaque u64 kfi_fail_u64(void) { return BIT_ULL(32) | (u32)-EINVAL; }
static __used __opaque unsigned int kfi_fail_unsigned(void) { return -EINVAL; }

static __used __opaque int kfi_fail_wide(int unused)
{
	sink = kfi_fail_s64();
	sink = kfi_fail_u64();
	sink = kfi_fail_unsigned();
	return 0;
}

static __used __opaque void *kfi_fail_pointer(int error) { return ERR_PTR(-error); }
static __used __opaque long kfi_fail_long(int error) { return PTR_ERR(kfi_fail_pointer(error)); }
static __used __opaque int kfi_fail_kinds(int error) { return kfi_fail_long(error); }

static __used __opaque long kfi_fail_six(int fd, unsigned long flags, const char *name, u8 mode,
					 long offset, bool sync)
{
	return kfi_fail_succeed() + fd;
}

/* @count calls, whose first argument goes from -2 up */
static __used __opaque int kfi_fail_args(int count)
{
	for (int i = 0; i < min_t(int, count, 1000000); i++)
		sink = kfi_fail_six(i - 2, 0x12345, NULL, 200, -5, true);
	return 0;
}

static int probe_error;

static __used __opaque int kfi_fail_probe(struct platform_device *device)
{
	return dev_err_probe(&device->dev, kfi_fail_leaf(probe_error), "planted\n");
}

static struct platform_driver driver = { .probe = kfi_fail_probe, .driver.name = "kfi_fail" };

/* The device is added whether or not its probe fails. */
static __used __opaque int kfi_fail_device(int error)
{
	struct platform_device *device;

	if (error <= 0 || error > MAX_ERRNO)
		return -ERANGE;

	probe_error = error;
	device = platform_device_register_simple("kfi_fail", PLATFORM_DEVID_NONE, NULL, 0);
	platform_device_unregister(device);
	return PTR_ERR_OR_ZERO(device);
}

static const struct {
	const char	*name;
	int		(*call)(int number);
} cases[] = {
	{ "chain",	kfi_fail_top },
	{ "void",	kfi_fail_past_void },
	{ "fallback",	kfi_fail_fallback },
	{ "own",	kfi_fail_own },
	{ "again",	kfi_fail_again },
	{ "translate",	kfi_fail_translate },
	{ "given",	kfi_fail_given },
	{ "wide",	kfi_fail_wide },
	{ "kinds",	kfi_fail_kinds },
	{ "args",	kfi_fail_args },
	{ "probe",	kfi_fail_device },
};

static ssize_t kfi_fail_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	char line[32] = "", name[16];
	unsigned int number = 0;

	if (count >= sizeof(line) || copy_from_user(line, buf, count) ||
	    sscanf(line, "%15s %u", name, &number) < 1 || number > INT_MAX)
		return -EINVAL;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		if (!strcmp(name, cases[i].name))
			return cases[i].call(number) ?: (ssize_t)count;
	}
	return -EINVAL;
}

static const struct file_operations fops = { .owner = THIS_MODULE, .write = kfi_fail_write };
static struct dentry *file;

static ushort init_error;
module_param(init_error, ushort, 0400);
MODULE_PARM_DESC(init_error, "fail to load, with this errno");

static int __init kfi_fail_init(void)
{
	int ret = kfi_fail_top(init_error) ?: platform_driver_register(&driver);

	if (!ret)
		file = debugfs_create_file("kfi_fail", 0200, NULL, NULL, &fops);
	return ret;
}
module_init(kfi_fail_init);

static void __exit kfi_fail_exit(void)
{
	debugfs_remove(file);
	platform_driver_unregister(&driver);
}
module_exit(kfi_fail_exit);

MODULE_DESCRIPTION("Functions that fail in known ways, for the KFI selftests");
MODULE_LICENSE("GPL");
