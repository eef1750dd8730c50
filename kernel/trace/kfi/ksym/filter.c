// SPDX-License-Identifier: GPL-2.0
/*
 * ksym_trace_filter. As in the original tracer, opening it clears nothing, and
 * each write takes effect at once, so that the writer sees every error.
 */
#include <linux/ctype.h>
#include <linux/seq_buf.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "change.h"
#include "tracer.h"
#include "watches.h"

#define FILE_NAME	"ksym_trace_filter"
#define REMOVE_ALL	"*:---"
#define LINE_SIZE	(KFI_NAME_TEXT_SIZE + 160)

static struct trace_array *instance_of(const struct file *file)
{
	return file_inode(file)->i_private;
}

static int filter_show(struct seq_file *m, void *unused)
{
	char *text __free(kfree) = kmalloc(LINE_SIZE, GFP_KERNEL);
	bool show_addresses = kallsyms_show_value(m->file->f_cred);
	const struct ksym_group *group;

	if (!text)
		return -ENOMEM;

	guard(mutex)(&ksym_lock);
	ksym_settle();

	group = ksym_own_group(instance_of(m->file));
	for (unsigned int i = 0; group && i < group->set.nr; i++) {
		const struct ksym_watch *watch = group->set.watch[i];
		enum ksym_note end = ksym_watch_end(watch);
		struct seq_buf line;

		seq_buf_init(&line, text, LINE_SIZE);
		ksym_request_print(&line, &watch->request, show_addresses);
		seq_puts(m, seq_buf_str(&line));
		if (watch->request.full_size)
			seq_printf(m, "  # " KSYM_LONGER_FORMAT, watch->range.len,
				   watch->request.full_size);
		if (end)
			seq_printf(m, "  # %s", ksym_note_text(end));
		seq_putc(m, '\n');
	}
	return 0;
}

/* Open a file of the instance in its inode, which cannot be removed until ksym_release(). */
int ksym_open(struct file *file, int (*show)(struct seq_file *m, void *unused))
{
	int ret = tracing_check_open_get_tr(instance_of(file));

	if (ret)
		return ret;

	ret = single_open(file, show, NULL);
	if (ret)
		trace_array_put(instance_of(file));
	return ret;
}

int ksym_release(struct inode *inode, struct file *file)
{
	trace_array_put(instance_of(file));
	return single_release(inode, file);
}

static int filter_open(struct inode *inode, struct file *file)
{
	return ksym_open(file, filter_show);
}

static enum kfi_error take_text(struct trace_array *tr, struct kfi_lexer *lex, const char *text,
				size_t count, bool mid_line)
{
	bool blank = skip_spaces(text) == text + count;

	/* Some programs write the end of a line by itself. */
	if (blank && mid_line)
		return KFI_OK;

	return (blank ? kfi_lexer_feed(lex, REMOVE_ALL, strlen(REMOVE_ALL)) :
			kfi_lexer_feed(lex, text, count)) ?: ksym_change_watches(tr, lex);
}

static enum kfi_error take_write(struct file *file, struct kfi_lexer *lex, const char __user *buf,
				 size_t count)
{
	char *text __free(kvfree) = NULL;
	struct seq_file *m = file->private_data;
	enum kfi_error err;

	/* The opener too, or a privileged program could be handed the file as its output. */
	if (!capable(CAP_SYS_ADMIN) || !file_ns_capable(file, &init_user_ns, CAP_SYS_ADMIN))
		return KFI_ERR_CAPABILITY;
	if (count > KFI_CONFIG_MAX)
		return KFI_ERR_TOO_BIG;

	text = kvzalloc(count + 1, GFP_KERNEL);
	if (!text)
		return KFI_ERR_NO_MEMORY;
	if (copy_from_user(text, buf, count))
		return KFI_ERR_FAULT;

	/* The private data is set while the last write has left its line open. */
	err = take_text(instance_of(file), lex, text, count, READ_ONCE(m->private));
	WRITE_ONCE(m->private, text[count - 1] == '\n' ? NULL : m);
	return err;
}

static ssize_t filter_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	struct kfi_lexer *lex __free(kfree) = kzalloc(sizeof(*lex), GFP_KERNEL);
	enum kfi_error err;

	if (!lex)
		return -ENOMEM;

	err = count ? take_write(file, lex, buf, count) : KFI_OK;
	if (err)
		kfi_error_log_at(instance_of(file), FILE_NAME, lex, err);
	kfi_lexer_free(lex);

	if (err)
		return kfi_error_to_errno(err);
	return count;
}

static const struct file_operations filter_fops = {
	.open		= filter_open,
	.read		= seq_read,
	.write		= filter_write,
	.llseek		= seq_lseek,
	.release	= ksym_release,
};

void ksym_create_filter_file(struct trace_array *tr, struct dentry *parent)
{
	trace_create_file(FILE_NAME, TRACE_MODE_WRITE, parent, tr, &filter_fops);
}
