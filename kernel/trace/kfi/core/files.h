/* SPDX-License-Identifier: GPL-2.0 */
/* Files in tracefs that show a text about an instance */
#ifndef _KFI_FILES_H
#define _KFI_FILES_H

#include <linux/fs.h>
#include <linux/seq_file.h>

struct trace_array;

/**
 * struct kfi_file - a kind of file, defined with KFI_FILE()
 * @fops: for trace_create_file(), whose data must be the instance
 * @show: prints the whole text. The instance cannot go while the file is open.
 */
struct kfi_file {
	const struct file_operations	fops;
	int				(*show)(struct seq_file *m, struct trace_array *tr);
};

/* @_write is the file's ->write(), or NULL. The seq_file's private data is left to it. */
#define KFI_FILE(_show, _write) {			\
	.fops.open	= kfi_file_open,		\
	.fops.read	= seq_read,			\
	.fops.write	= _write,			\
	.fops.llseek	= seq_lseek,			\
	.fops.release	= kfi_file_release,		\
	.show		= _show,			\
}

static inline struct trace_array *kfi_file_instance(const struct file *file)
{
	return file_inode(file)->i_private;
}

int kfi_file_open(struct inode *inode, struct file *file);
int kfi_file_release(struct inode *inode, struct file *file);
int kfi_create_stat_file(const char *name, const struct kfi_file *kind);

#endif /* _KFI_FILES_H */
