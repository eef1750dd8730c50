// SPDX-License-Identifier: GPL-2.0
/* Files that show a text about an instance, in its directory or in trace_stat/ */
#include <linux/slab.h>

#include "../../trace.h"
#include "../../trace_stat.h"
#include "files.h"

static int show_file(struct seq_file *m, void *unused)
{
	const struct kfi_file *kind = container_of(m->file->f_op, const struct kfi_file, fops);

	return kind->show(m, kfi_file_instance(m->file));
}

/* The ->open() of a KFI_FILE() */
int kfi_file_open(struct inode *inode, struct file *file)
{
	int ret = tracing_check_open_get_tr(inode->i_private);

	if (ret)
		return ret;

	ret = single_open(file, show_file, NULL);
	if (ret)
		trace_array_put(inode->i_private);
	return ret;
}

/* The ->release() of a KFI_FILE() */
int kfi_file_release(struct inode *inode, struct file *file)
{
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}

/*
 * trace_stat keeps a table's entries for as long as it likes, with no lock of the
 * table's owner. So the table is given as one entry, which is this structure.
 */
struct stat_file {
	struct tracer_stat	stat;
	const struct kfi_file	*kind;
};

static void *first_entry(struct tracer_stat *stat)
{
	return container_of(stat, struct stat_file, stat);
}

static void *next_entry(void *previous, int index)
{
	return NULL;
}

static int show_entry(struct seq_file *m, void *entry)
{
	const struct stat_file *file = entry;

	return file->kind->show(m, top_trace_array());
}

/**
 * kfi_create_stat_file - add a file to trace_stat/, which only the top level has
 * @name: the file's name, which is not copied
 * @kind: shows the text
 *
 * Return: 0 or an errno.
 */
int kfi_create_stat_file(const char *name, const struct kfi_file *kind)
{
	struct stat_file *file = kzalloc(sizeof(*file), GFP_KERNEL);
	int ret;

	if (!file)
		return -ENOMEM;

	file->kind = kind;
	file->stat.name = name;
	file->stat.stat_start = first_entry;
	file->stat.stat_next = next_entry;
	file->stat.stat_show = show_entry;
	ret = register_stat_tracer(&file->stat);
	if (ret)
		kfree(file);
	return ret;
}
