// SPDX-License-Identifier: GPL-2.0
/* ksym_heap: runs the commands of heap.c that are written to ksym_heap/run in debugfs */
#include <linux/debugfs.h>
#include <linux/module.h>

#include "../action.h"
#include "heap.h"

#define LAST_CONN	(KSYM_HEAP_CONNS - 1)

/* The first so many of the commands are on a connection that must be open. */
#define NEED_CONN	10

static const struct action actions[] = {
	{ "close",	ksym_heap_close,	LAST_CONN },
	{ "link",	ksym_heap_link,		LAST_CONN },
	{ "set",	ksym_heap_set,		LAST_CONN },
	{ "hold",	ksym_heap_hold,		LAST_CONN },
	{ "release",	ksym_heap_release,	LAST_CONN },
	{ "level",	ksym_heap_level,	LAST_CONN },
	{ "retry",	ksym_heap_retry,	LAST_CONN },
	{ "rename",	ksym_heap_rename,	LAST_CONN },
	{ "interrupt",	ksym_heap_interrupt,	LAST_CONN },
	{ "alias",	ksym_heap_alias,	LAST_CONN },
	{ "open",	ksym_heap_open,		LAST_CONN },
	{ "select",	ksym_heap_select,	LAST_CONN },
	{ "use",	ksym_heap_use,		LAST_CONN },
	{ "stale",	ksym_heap_stale,	LAST_CONN },
	{ "reset",	ksym_heap_reset },
	{ "atomic",	ksym_heap_atomic,	U32_MAX },
	{ "cycle",	ksym_heap_cycle,	KSYM_HEAP_KINDS - 1 },
	{ "dangers",	ksym_heap_dangers,	U64_MAX },
	{ "churn",	ksym_heap_churn,	S16_MAX },
	{ "count",	ksym_heap_count,	INT_MAX },
	{ "remote",	ksym_heap_remote,	INT_MAX },
};

static struct dentry *dir;

static ssize_t run_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	static DEFINE_MUTEX(lock);
	const struct action *action;
	u64 a, b;

	action = read_action(buf, count, actions, ARRAY_SIZE(actions), &a, &b);
	if (IS_ERR(action))
		return PTR_ERR(action);

	guard(mutex)(&lock);
	if (action - actions < NEED_CONN && !ksym_heap_is_open(a))
		return -ENOENT;
	return action->call(a, b) ?: count;
}

static const struct file_operations run_fops = {
	.owner	= THIS_MODULE,
	.write	= run_write,
};

static int __init ksym_heap_init(void)
{
	/* Nobody else may get a connection's memory, and KFENCE would catch the stale write. */
	ksym_conn_cache = KMEM_CACHE(ksym_conn, SLAB_NO_MERGE | SLAB_SKIP_KFENCE);
	if (!ksym_conn_cache)
		return -ENOMEM;

	dir = debugfs_create_dir("ksym_heap", NULL);
	debugfs_create_file("run", 0200, dir, NULL, &run_fops);
	return 0;
}
module_init(ksym_heap_init);

static void __exit ksym_heap_exit(void)
{
	debugfs_remove(dir);
	ksym_heap_reset(0, 0);
	kmem_cache_destroy(ksym_conn_cache);
}
module_exit(ksym_heap_exit);

MODULE_DESCRIPTION("Objects that come and go, and bugs that write to them, for the KFI selftests");
MODULE_LICENSE("GPL");
