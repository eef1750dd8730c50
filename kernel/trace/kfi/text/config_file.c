// SPDX-License-Identifier: GPL-2.0
/*
 * A tracefs file that holds a config.
 *
 * Each write() parses the words that it completes into a draft, so that the
 * writer sees most errors. The draft takes effect at the last close, whole or
 * not at all. That cannot be done in ->flush(), where the error could be
 * returned: a shell closes a duplicate of the descriptor before it writes.
 */
#include <linux/cleanup.h>
#include <linux/mutex.h>
#include <linux/seq_buf.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "../../trace.h"
#include "config_file.h"

#define WRITE_CHUNK 256

/**
 * struct kfi_config_file - one open file
 * @ops: the tracer's callbacks
 * @tr: the instance; a reference is held
 * @lock: protects the members below
 * @amend: opened for appending
 * @parser: the draft; NULL until there is something to commit
 * @commits_seen: the value of kfi_commits when the draft was begun
 * @error: once this is set, further writes fail and nothing is committed
 * @shown: the text being read, kept so that short reads see one config
 * @lexer: holds the text written so far
 */
struct kfi_config_file {
	const struct kfi_config_ops	*ops;
	struct trace_array		*tr;
	struct mutex			lock;	/* see above */
	bool				amend;
	void				*parser;
	unsigned long			commits_seen;
	enum kfi_error			error;
	struct seq_buf			shown;
	struct kfi_lexer		lexer;
};

/* Serializes commits, and protects their count */
static DEFINE_MUTEX(kfi_commit_lock);
static unsigned long kfi_commits;

int kfi_config_file_open(struct inode *inode, struct file *file)
{
	const struct kfi_config_ops *ops = container_of(file->f_op, typeof(*ops), fops);
	struct kfi_config_file *cf __free(kfree) = kzalloc(sizeof(*cf), GFP_KERNEL);
	int ret;

	if (!cf)
		return -ENOMEM;

	ret = tracing_check_open_get_tr(inode->i_private);
	if (ret)
		return ret;

	cf->ops = ops;
	cf->tr = inode->i_private;
	cf->amend = (file->f_flags & (O_APPEND | O_TRUNC)) == O_APPEND;
	mutex_init(&cf->lock);

	/* Truncating the file without writing to it commits the empty config. */
	if ((file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC)) {
		cf->parser = ops->begin(cf->tr, false);
		if (!cf->parser) {
			trace_array_put(cf->tr);
			return -ENOMEM;
		}
	}

	file->private_data = no_free_ptr(cf);
	return 0;
}

static int take_snapshot(struct kfi_config_file *cf)
{
	for (size_t size = PAGE_SIZE; ; size *= 4) {
		char *text = kvmalloc(size, GFP_KERNEL);

		if (!text)
			return -ENOMEM;
		kvfree(cf->shown.buffer);
		seq_buf_init(&cf->shown, text, size);
		cf->ops->print(cf->tr, &cf->shown);
		if (!seq_buf_has_overflowed(&cf->shown))
			return 0;
		seq_buf_clear(&cf->shown);
	}
}

ssize_t kfi_config_file_read(struct file *file, char __user *buf, size_t count, loff_t *pos)
{
	struct kfi_config_file *cf = file->private_data;

	guard(mutex)(&cf->lock);

	if (!*pos || !seq_buf_used(&cf->shown)) {
		int ret = take_snapshot(cf);

		if (ret)
			return ret;
	}
	return simple_read_from_buffer(buf, count, pos, cf->shown.buffer, seq_buf_used(&cf->shown));
}

static void refuse(struct kfi_config_file *cf, enum kfi_error err)
{
	unsigned int line = kfi_error_log_at(cf->tr, cf->ops->path, &cf->lexer, err);

	cf->error = err;
	cf->ops->refused(cf->tr, line, err);
}

static enum kfi_error begin_draft(struct kfi_config_file *cf)
{
	lockdep_assert_held(&kfi_commit_lock);

	cf->commits_seen = kfi_commits;
	cf->parser = cf->ops->begin(cf->tr, cf->amend);
	return cf->parser ? KFI_OK : KFI_ERR_NO_MEMORY;
}

static enum kfi_error parse_whole_words(struct kfi_config_file *cf)
{
	for (;;) {
		struct kfi_token token;
		enum kfi_error err = kfi_lexer_next(&cf->lexer, &token);

		if (err || !token.text)
			return err;
		err = cf->ops->token(cf->parser, &token);
		if (err)
			return err;
		cond_resched();
	}
}

static enum kfi_error take_text(struct kfi_config_file *cf, const char __user *buf, size_t count)
{
	enum kfi_error err = KFI_OK;

	if (!cf->parser) {
		guard(mutex)(&kfi_commit_lock);
		err = begin_draft(cf);
	}

	/* Copy all the text first, so that too big a text fails before any symbol is looked up. */
	for (size_t done = 0; done < count && !err; done += WRITE_CHUNK) {
		size_t len = min_t(size_t, count - done, WRITE_CHUNK);
		char chunk[WRITE_CHUNK];

		if (copy_from_user(chunk, buf + done, len))
			return KFI_ERR_FAULT;
		err = kfi_lexer_feed(&cf->lexer, chunk, len);
	}
	return err ?: parse_whole_words(cf);
}

ssize_t kfi_config_file_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	struct kfi_config_file *cf = file->private_data;

	guard(mutex)(&cf->lock);

	if (!cf->error && count) {
		enum kfi_error err = take_text(cf, buf, count);

		if (err)
			refuse(cf, err);
	}
	if (cf->error)
		return kfi_error_to_errno(cf->error);
	return count;
}

static enum kfi_error commit_draft(struct kfi_config_file *cf)
{
	enum kfi_error err;

	/* A killed writer's text may be a valid config, but it may be incomplete. */
	if (current->flags & PF_SIGNALED)
		return KFI_ERR_KILLED;

	guard(mutex)(&kfi_commit_lock);

	/* If a config has been committed since the first write, amend that one instead. */
	if (cf->amend && cf->commits_seen != kfi_commits) {
		cf->ops->free(cf->parser);
		kfi_lexer_rewind(&cf->lexer);
		err = begin_draft(cf);
		if (err)
			return err;
	}

	kfi_lexer_end(&cf->lexer);
	err = parse_whole_words(cf) ?: cf->ops->commit(cf->tr, cf->parser);
	if (!err)
		kfi_commits++;
	return err;
}

int kfi_config_file_release(struct inode *inode, struct file *file)
{
	struct kfi_config_file *cf = file->private_data;

	if (cf->parser && !cf->error) {
		enum kfi_error err = commit_draft(cf);

		if (err)
			refuse(cf, err);
	}

	if (cf->parser)
		cf->ops->free(cf->parser);
	kfi_lexer_free(&cf->lexer);
	kvfree(cf->shown.buffer);
	trace_array_put(cf->tr);
	mutex_destroy(&cf->lock);
	kfree(cf);
	return 0;
}
