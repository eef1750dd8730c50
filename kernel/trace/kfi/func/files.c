// SPDX-License-Identifier: GPL-2.0
/* The kfi folder of each instance. It exists only if tr->kfi does. */
#include <linux/ctype.h>
#include <linux/seq_file.h>
#include <linux/tracefs.h>
#include <linux/uaccess.h>

#include "../../trace.h"
#include "../../trace_stat.h"
#include "../text/config_file.h"
#include "../ftrace_hooks.h"
#include "../text/listing.h"
#include "draft.h"
#include "files.h"
#include "prune.h"
#include "sequence.h"

static void config_print(struct trace_array *tr, struct seq_buf *out)
{
	guard(mutex)(&kfi_lock);
	kfi_config_print(tr->kfi->config, out);
}

static void *config_begin(struct trace_array *tr, bool amend)
{
	if (!amend)
		return kfi_draft_new(NULL);

	guard(mutex)(&kfi_lock);
	return kfi_draft_new(tr->kfi->config);
}

static enum kfi_error config_token(void *data, const struct kfi_token *token)
{
	struct kfi_draft *draft = data;

	return kfi_parse_token(&draft->parser, token);
}

static enum kfi_error config_commit(struct trace_array *tr, void *data)
{
	struct kfi_draft *draft = data;
	enum kfi_error err = kfi_parse_end(&draft->parser);

	if (err)
		return err;

	guard(mutex)(&kfi_lock);
	return kfi_instance_configure(tr->kfi, &draft->parser.config);
}

static void config_free(void *draft)
{
	kfi_draft_free(draft);
}

static void config_refused(struct trace_array *tr, unsigned int line, enum kfi_error err)
{
	guard(mutex)(&kfi_lock);
	snprintf(tr->kfi->error, sizeof(tr->kfi->error), "line %u: %s", line, kfi_error_text(err));
}

static const struct kfi_config_ops config_ops = {
	.path		= "kfi/config",
	.print		= config_print,
	.begin		= config_begin,
	.token		= config_token,
	.commit		= config_commit,
	.free		= config_free,
	.refused	= config_refused,
};

static int config_open(struct inode *inode, struct file *file)
{
	return kfi_config_file_open(inode, file, &config_ops);
}

static const struct file_operations config_fops = {
	.open		= config_open,
	.read		= kfi_config_file_read,
	.write		= kfi_config_file_write,
	.llseek		= default_llseek,
	.release	= kfi_config_file_release,
};

static ssize_t control_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	struct trace_array *tr = file->private_data;
	enum kfi_error err = KFI_ERR_COMMAND;
	char text[64] = "", *command;

	if (copy_from_user(text, buf, min(count, sizeof(text) - 1)))
		return -EFAULT;

	/* Some programs write the newline by itself. */
	command = strim(text);
	if (!command[0] && count < sizeof(text))
		return count;

	if (count < sizeof(text)) {
		guard(mutex)(&kfi_lock);
		err = kfi_control(tr->kfi, command);
	}
	if (!err)
		return count;

	for (char *c = command; *c; c++)
		*c = isascii(*c) && isprint(*c) ? *c : '?';
	kfi_error_log(tr, "kfi/control", command, 0, err);
	return kfi_error_to_errno(err);
}

static const struct file_operations control_fops = {
	.open		= tracing_open_generic_tr,
	.write		= control_write,
	.llseek		= noop_llseek,
	.release	= tracing_release_generic_tr,
};

static int status_show(struct seq_file *m, void *unused)
{
	const struct trace_array *tr = m->private;

	guard(mutex)(&kfi_lock);
	kfi_settle(tr->kfi);
	return kfi_show_status(m, tr->kfi);
}

static int show_stats_of(struct seq_file *m, void *data)
{
	const struct trace_array *tr = data;

	guard(mutex)(&kfi_lock);
	return kfi_show_stats(m, tr->kfi);
}

static int stats_show(struct seq_file *m, void *unused)
{
	return show_stats_of(m, m->private);
}

static int pruned_show(struct seq_file *m, void *unused)
{
	const struct trace_array *tr = m->private;

	guard(mutex)(&kfi_lock);
	return kfi_show_pruned(m, tr->kfi->engine.prune);
}

static int text_open(struct inode *inode, struct file *file, int (*show)(struct seq_file *, void *))
{
	struct trace_array *tr = inode->i_private;
	int ret = tracing_check_open_get_tr(tr);

	if (ret)
		return ret;

	ret = single_open(file, show, tr);
	if (ret)
		trace_array_put(tr);
	return ret;
}

static int text_release(struct inode *inode, struct file *file)
{
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}

static int status_open(struct inode *inode, struct file *file)
{
	return text_open(inode, file, status_show);
}

static const struct file_operations status_fops = {
	.open		= status_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= text_release,
};

static int stats_open(struct inode *inode, struct file *file)
{
	return text_open(inode, file, stats_show);
}

static const struct file_operations stats_fops = {
	.open		= stats_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= text_release,
};

static int pruned_open(struct inode *inode, struct file *file)
{
	return text_open(inode, file, pruned_show);
}

static const struct file_operations pruned_fops = {
	.open		= pruned_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= text_release,
};

static void *top_stats_start(struct tracer_stat *stat)
{
	return top_trace_array();
}

static struct tracer_stat top_stats = {
	.name		= "kfi",
	.stat_start	= top_stats_start,
	.stat_next	= kfi_no_next_stat,
	.stat_show	= show_stats_of,
};

void kfi_create_files(struct trace_array *tr, struct dentry *parent)
{
	struct kfi_instance *kfi;
	struct dentry *dir;

	scoped_guard(mutex, &kfi_lock)
		kfi = kfi_instance_get(tr);

	dir = kfi ? tracefs_create_dir("kfi", parent) : NULL;
	if (!dir) {
		pr_warn("Could not create the tracefs folder 'kfi'\n");
		return;
	}

	trace_create_file("config", TRACE_MODE_WRITE, dir, tr, &config_fops);
	trace_create_file("control", 0200, dir, tr, &control_fops);
	trace_create_file("status", TRACE_MODE_READ, dir, tr, &status_fops);
	trace_create_file("stats", TRACE_MODE_READ, dir, tr, &stats_fops);
	trace_create_file("pruned", TRACE_MODE_READ, dir, tr, &pruned_fops);

	if ((tr->flags & TRACE_ARRAY_FL_GLOBAL) && register_stat_tracer(&top_stats))
		pr_warn("Could not create the tracefs file 'trace_stat/kfi'\n");
}
