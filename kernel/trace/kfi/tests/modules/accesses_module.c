// SPDX-License-Identifier: GPL-2.0
/*
 * ksym_test: makes the accesses of accesses.c on request. In debugfs, under ksym_test/:
 *
 *	run		write "ACTION [NUMBER [NUMBER]]"
 *	atomic		the value of ksym_test_atomic
 *	heap		the address of some memory that has no symbol
 *	edge		that of the last 4 bytes before a page that is not mapped
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "accesses.h"
#include "action.h"

/* These keep a mistyped number from locking the machine up. */
#define TIMES_MAX	1000000
#define MS_MAX		10000

static const struct action actions[] = {
	{ "set",	ksym_test_set,			U32_MAX },
	{ "store",	ksym_test_store,		TIMES_MAX },
	{ "load",	ksym_test_load,			TIMES_MAX },
	{ "race",	ksym_test_race,			TIMES_MAX },
	{ "burst",	ksym_test_burst,		MS_MAX },
	{ "storm",	ksym_test_storm,		MS_MAX },
	{ "poke8",	ksym_test_poke8,		U64_MAX },
	{ "poke32",	ksym_test_poke32,		U64_MAX },
	{ "poke64",	ksym_test_poke64,		U64_MAX },
	{ "half",	ksym_test_set_half,		U32_MAX },
	{ "odd",	ksym_test_set_odd,		ARRAY_SIZE(ksym_test_odd) - 1 },
	{ "pair",	ksym_test_pair,			U64_MAX },
	{ "percpu",	ksym_test_set_percpu,		U32_MAX },
	{ "heap",	ksym_test_set_heap,		U64_MAX },
	{ "straddle",	ksym_test_straddle },
	{ "add",	ksym_test_add,			TIMES_MAX },
	{ "exclusive",	ksym_test_add_exclusive,	TIMES_MAX },
	{ "corrupt",	ksym_test_corrupt,		U32_MAX },
};

static struct dentry *dir;
static u64 heap_address, edge_address;
static u32 *page;

static ssize_t run_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	const struct action *action;
	u64 a, b;

	action = read_action(buf, count, actions, ARRAY_SIZE(actions), &a, &b);
	return PTR_ERR_OR_ZERO(action) ?: action->call(a, b) ?: count;
}

static const struct file_operations run_fops = {
	.owner	= THIS_MODULE,
	.write	= run_write,
};

static int __init ksym_test_init(void)
{
	ksym_test_heap = kzalloc(sizeof(*ksym_test_heap), GFP_KERNEL);
	page = vzalloc(PAGE_SIZE);
	if (!ksym_test_heap || !page) {
		kfree(ksym_test_heap);
		vfree(page);
		return -ENOMEM;
	}

	ksym_test_edge = page + PAGE_SIZE / sizeof(*page) - 1;
	edge_address = (unsigned long)ksym_test_edge;
	heap_address = (unsigned long)ksym_test_heap;

	dir = debugfs_create_dir("ksym_test", NULL);
	debugfs_create_file("run", 0200, dir, NULL, &run_fops);
	debugfs_create_atomic_t("atomic", 0400, dir, &ksym_test_atomic);
	debugfs_create_x64("heap", 0400, dir, &heap_address);
	debugfs_create_x64("edge", 0400, dir, &edge_address);
	return 0;
}
module_init(ksym_test_init);

static void __exit ksym_test_exit(void)
{
	debugfs_remove(dir);
	kfree(ksym_test_heap);
	vfree(page);
}
module_exit(ksym_test_exit);

MODULE_DESCRIPTION("Accesses of known number and value, for the KFI selftests");
MODULE_LICENSE("GPL");
