/* SPDX-License-Identifier: GPL-2.0 */
/* A tracefs file that holds a config; config_file.c says how it is written */
#ifndef _KFI_CONFIG_FILE_H
#define _KFI_CONFIG_FILE_H

#include <linux/fs.h>

#include "lexer.h"

struct seq_buf;
struct trace_array;

/**
 * struct kfi_config_ops - what a tracer supplies to have a config file
 * @fops: KFI_CONFIG_FOPS; for trace_create_file(), whose data must be the instance
 * @path: the file's name in error_log
 * @print: print the current config, in a form that can be written back
 * @begin: make a parser that starts from the defaults or, to amend, from the
 *	current config; NULL if out of memory
 * @token: check one word and take it in
 * @commit: the text has ended; put it into effect whole, or change nothing
 * @free: free the parser, whether or not it was committed
 * @refused: save, for a status file, the line and the reason that a config was refused
 *
 * Calls for one parser never overlap. All may sleep.
 */
struct kfi_config_ops {
	const struct file_operations fops;
	const char	*path;
	void		(*print)(struct trace_array *tr, struct seq_buf *out);
	void		*(*begin)(struct trace_array *tr, bool amend);
	enum kfi_error	(*token)(void *parser, const struct kfi_token *token);
	enum kfi_error	(*commit)(struct trace_array *tr, void *parser);
	void		(*free)(void *parser);
	void		(*refused)(struct trace_array *tr, unsigned int line, enum kfi_error err);
};

#define KFI_CONFIG_FOPS {				\
	.open		= kfi_config_file_open,		\
	.read		= kfi_config_file_read,		\
	.write		= kfi_config_file_write,	\
	.llseek		= default_llseek,		\
	.release	= kfi_config_file_release,	\
}

int kfi_config_file_open(struct inode *inode, struct file *file);
ssize_t kfi_config_file_read(struct file *file, char __user *buf, size_t count, loff_t *pos);
ssize_t kfi_config_file_write(struct file *file, const char __user *buf, size_t count, loff_t *pos);
int kfi_config_file_release(struct inode *inode, struct file *file);

#endif /* _KFI_CONFIG_FILE_H */
