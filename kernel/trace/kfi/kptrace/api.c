// SPDX-License-Identifier: GPL-2.0
/*
 * The functions of <linux/kptrace.h>, by which kernel code adds to the log and
 * controls it. They can be called in any context, and do not lock, allocate or sleep.
 */
#include <linux/cleanup.h>
#include <linux/export.h>
#include <linux/kptrace.h>
#include <linux/preempt.h>
#include <linux/sprintf.h>

#include "log/log.h"

/**
 * kpprintf - add a formatted line to the log
 * @format: as for printk()
 *
 * The text is formatted now, so its arguments need not outlive the call. It is
 * cut at 1023 bytes.
 */
void kpprintf(const char *format, ...)
{
	/* One byte more than a record takes, so that a truncation is seen and counted */
	const unsigned int size = KPTRACE_TEXT_SIZE + 1;
	va_list args;
	char *text;

	guard(preempt_notrace)();

	if (!kptrace_running_points() || !kptrace_is_logging())
		return;

	text = kptrace_scratch_get(size);
	if (!text) {
		kptrace_count_loss(KPTRACE_LOST);
		return;
	}

	va_start(args, format);
	vsnprintf(text, size, format, args);
	va_end(args);
	kptrace_log_message(KPTRACE_RECORD_PRINT, text, _RET_IP_);
	kptrace_scratch_put(size);
}
EXPORT_SYMBOL_GPL(kpprintf);

/**
 * kptrace_write_record - add a line to the log
 * @text: the line. It is copied, and is not a format string.
 */
void kptrace_write_record(const char *text)
{
	kptrace_post_message(KPTRACE_RECORD_PRINT, text, _RET_IP_);
}
EXPORT_SYMBOL_GPL(kptrace_write_record);

/**
 * kptrace_write_record_notime - the same as kptrace_write_record()
 * @text: the line. It is copied, and is not a format string.
 *
 * This is meant for code that must not take the lock of a clock. The ring buffer's
 * default clock has no lock, so this record has a timestamp too.
 */
void kptrace_write_record_notime(const char *text)
{
	kptrace_post_message(KPTRACE_RECORD_PRINT, text, _RET_IP_);
}
EXPORT_SYMBOL_GPL(kptrace_write_record_notime);

/**
 * kptrace_mark - flag this moment in the log
 */
void kptrace_mark(void)
{
	kptrace_post_message(KPTRACE_RECORD_MARK, "", _RET_IP_);
}
EXPORT_SYMBOL_GPL(kptrace_mark);

/**
 * kptrace_pause - stop logging, as a stopon does, but leave the buffers on
 */
void kptrace_pause(void)
{
	kptrace_set_logging(false, __func__, _RET_IP_);
}
EXPORT_SYMBOL_GPL(kptrace_pause);

/**
 * kptrace_restart - log again, as a starton does
 */
void kptrace_restart(void)
{
	kptrace_set_logging(true, __func__, _RET_IP_);
}
EXPORT_SYMBOL_GPL(kptrace_restart);

/**
 * kptrace_peg - pass a time peg; see trace_stat/timepegs
 * @name: the name of the peg. Only its first 31 bytes count, and they are copied.
 */
void kptrace_peg(const char *name)
{
	struct kptrace_pegs *pegs;

	guard(preempt_notrace)();

	pegs = kptrace_running_points() ? READ_ONCE(kptrace_run.pegs) : NULL;
	if (pegs)
		kptrace_pegs_hit(pegs, kptrace_pegs_find(pegs, name));
}
EXPORT_SYMBOL_GPL(kptrace_peg);
