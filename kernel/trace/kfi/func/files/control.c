// SPDX-License-Identifier: GPL-2.0
/* kfi/control. A command that has nothing left to do succeeds. */
#include <linux/ctype.h>
#include <linux/uaccess.h>

#include "files.h"

static enum kfi_error prime(struct kfi_instance *kfi)
{
	if (!kfi->users)
		return KFI_ERR_IDLE;

	kfi_close_run(kfi, KFI_BY_CONFIG);
	return kfi_prime(kfi, 0);
}

static enum kfi_error start(struct kfi_instance *kfi)
{
	struct kfi_engine *engine = &kfi->engine;
	enum kfi_error err = KFI_OK;

	if (!kfi->users)
		return KFI_ERR_IDLE;
	if (!kfi_engine_is_on(engine))
		return KFI_ERR_TRACING_OFF;

	if (kfi_engine_state(engine) == KFI_CLOSED)
		err = kfi_prime(kfi, 0);
	kfi_run_start(engine, KFI_BY_USER, 0, kfi_run_clock(engine));
	return err;
}

/* This acts as the stop trigger of a run that has started. Otherwise it cancels all blocks. */
static enum kfi_error stop(struct kfi_instance *kfi)
{
	kfi_run_end(&kfi->engine, KFI_BY_USER);
	return KFI_OK;
}

static const struct {
	const char	*word;
	enum kfi_error	(*run)(struct kfi_instance *kfi);
} commands[] = {
	{ "prime",	prime },
	{ "start",	start },
	{ "stop",	stop },
	{ "reset",	kfi_instance_reset },
};

static enum kfi_error run_command(struct kfi_instance *kfi, const char *command)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		enum kfi_error err;

		if (strcasecmp(command, commands[i].word))
			continue;

		kfi_settle(kfi);
		err = commands[i].run(kfi);
		kfi_settle(kfi);
		return err;
	}
	return KFI_ERR_COMMAND;
}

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
		err = run_command(tr->kfi, command);
	}
	if (!err)
		return count;

	for (char *c = command; *c; c++)
		*c = isascii(*c) && isprint(*c) ? *c : '?';
	kfi_error_log(tr, "kfi/control", command, 0, err);
	return kfi_error_to_errno(err);
}

const struct file_operations kfi_control_fops = {
	.open		= tracing_open_generic_tr,
	.write		= control_write,
	.llseek		= noop_llseek,
	.release	= tracing_release_generic_tr,
};
