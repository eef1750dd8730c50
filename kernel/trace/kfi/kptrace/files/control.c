// SPDX-License-Identifier: GPL-2.0
/*
 * kptrace/control and kptrace/print, by which user space pauses, restarts and adds to
 * the log. Each write is one command, or one line of the log.
 */
#include <linux/ctype.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "internal.h"

/* Longer than a command and a record's text, so that a truncation is seen and counted */
#define LINE_MAX	(KPTRACE_TEXT_SIZE + 16)

static char *get_line(const char __user *buf, size_t count)
{
	return memdup_user_nul(buf, min_t(size_t, count, LINE_MAX));
}

static enum kfi_error run_command(const char *line)
{
	const size_t mark = strlen("mark");
	bool active;

	if (!strcasecmp(line, "pause"))
		active = kptrace_set_logging(false, "kptrace/control", 0);
	else if (!strcasecmp(line, "restart"))
		active = kptrace_set_logging(true, "kptrace/control", 0);
	else if (!strncasecmp(line, "mark", mark) && (!line[mark] || isspace(line[mark])))
		active = kptrace_post_message(KPTRACE_RECORD_MARK, skip_spaces(line + mark), 0);
	else
		return KFI_ERR_LOG_COMMAND;
	return active ? KFI_OK : KFI_ERR_NOT_LOGGING;
}

/* strim() would take the last byte of some UTF-8 characters for a blank. */
static char *trim(char *line)
{
	size_t len = strlen(line);

	while (len && isascii(line[len - 1]) && isspace(line[len - 1]))
		line[--len] = '\0';
	return skip_spaces(line);
}

static ssize_t control_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	char *line __free(kfree) = get_line(buf, count);
	enum kfi_error err;
	char *command;

	if (IS_ERR(line))
		return PTR_ERR(line);

	/* Some programs write the newline by itself. */
	command = trim(line);
	err = command[0] ? run_command(command) : KFI_OK;
	if (!err)
		return count;

	/*
	 * Log this error once for each open file, since a program may keep setting
	 * marks while nothing is recording, and error_log holds few entries.
	 */
	if (err == KFI_ERR_NOT_LOGGING && xchg(&file->private_data, file))
		return kfi_error_to_errno(err);

	command[strnlen(command, 80)] = '\0';
	kptrace_make_printable(command, strlen(command));
	kfi_error_log(top_trace_array(), "kptrace/control", command, 0, err);
	return kfi_error_to_errno(err);
}

const struct file_operations kptrace_control_fops = {
	.open		= tracing_open_generic,
	.write		= control_write,
	.llseek		= noop_llseek,
};

/* Programs write here even while nothing is recording, so that case is cheap, and succeeds. */
static ssize_t print_write(struct file *file, const char __user *buf, size_t count, loff_t *pos)
{
	char *line __free(kfree) = NULL;

	if (!count || !READ_ONCE(kptrace_run.points))
		return count;

	line = get_line(buf, count);
	if (IS_ERR(line))
		return PTR_ERR(line);
	kptrace_post_message(KPTRACE_RECORD_PRINT, line, 0);
	return count;
}

const struct file_operations kptrace_print_fops = {
	.open		= tracing_open_generic,
	.write		= print_write,
	.llseek		= noop_llseek,
};
