// SPDX-License-Identifier: GPL-2.0
/*
 * The file ksym_trace_filter. As in the original tracer, opening it clears nothing,
 * and each write takes effect at once, so that the writer sees every error.
 */
#include <linux/ctype.h>
#include <linux/seq_buf.h>
#include <linux/slab.h>

#include "files.h"

#define REMOVE_ALL	"*:---"
#define LINE_SIZE	(2 * KFI_NAME_TEXT_SIZE + 384)

static int filter_show(struct seq_file *m, struct trace_array *tr)
{
	char *text __free(kfree) = kmalloc(LINE_SIZE, GFP_KERNEL);
	bool show_addresses = kallsyms_show_value(m->file->f_cred);
	const struct ksym_group *group;

	if (!text)
		return -ENOMEM;

	guard(mutex)(&ksym_lock);
	ksym_disarm_ended();

	group = ksym_own_group(tr);
	for (unsigned int i = 0; group && i < group->set.nr; i++) {
		const struct ksym_watch *watch = group->set.watch[i];
		enum ksym_note end = ksym_watch_end(watch);
		struct seq_buf line;

		seq_buf_init(&line, text, LINE_SIZE);
		ksym_request_print(&line, &watch->request, show_addresses);
		seq_puts(m, seq_buf_str(&line));
		if (watch->request.full_size)
			seq_printf(m, "  # " KSYM_LONGER_FORMAT, watch->len,
				   watch->request.full_size);
		if (end)
			seq_printf(m, "  # %s", ksym_note_text(end));
		seq_putc(m, '\n');
	}
	return 0;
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

	/* Check the opener too, or a privileged program could be handed the file as its output. */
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
	err = take_text(kfi_file_instance(file), lex, text, count, READ_ONCE(m->private));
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
		kfi_error_log_at(kfi_file_instance(file), KSYM_FILTER_NAME, lex, err);
	kfi_lexer_free(lex);

	if (err)
		return kfi_error_to_errno(err);
	return count;
}

const struct kfi_file ksym_filter_file = KFI_FILE(filter_show, filter_write);
