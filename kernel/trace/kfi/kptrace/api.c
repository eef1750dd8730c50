// SPDX-License-Identifier: GPL-2.0
/* <linux/kptrace.h>. Any context: no lock, no allocation, no sleep. */
#include <linux/cleanup.h>
#include <linux/export.h>
#include <linux/kptrace.h>
#include <linux/preempt.h>
#include <linux/sprintf.h>

#include "api.h"
#include "pegs.h"
#include "scratch.h"

static bool is_active(void)
{
	/* Pairs with kptrace_plan_publish(): the scratch memory and the pegs are there. */
	return smp_load_acquire(&kptrace_run.active);
}

bool kptrace_note(enum kptrace_kind kind, const char *text, unsigned long ip)
{
	guard(preempt_notrace)();

	if (!is_active())
		return false;
	if (kptrace_is_logging())
		kptrace_log_note(kind, text, ip);
	return true;
}

bool kptrace_set_logging(bool on, const char *cause, unsigned long ip)
{
	guard(preempt_notrace)();

	if (!is_active())
		return false;
	kptrace_switch_logging(on, cause, ip);
	return true;
}

/**
 * kpprintf - add a formatted line to the log
 * @format: as for printk()
 *
 * The text is formatted now, so its arguments need not outlive the call. It is
 * cut at 1023 bytes.
 */
void kpprintf(const char *format, ...)
{
	/* One more than a record takes, so that a cut is seen and counted */
	const unsigned int size = KPTRACE_TEXT_SIZE + 1;
	va_list args;
	char *text;

	guard(preempt_notrace)();

	if (!is_active() || !kptrace_is_logging())
		return;

	text = kptrace_scratch_get(size);
	if (!text) {
		kptrace_count_loss(KPTRACE_LOST);
		return;
	}

	va_start(args, format);
	vsnprintf(text, size, format, args);
	va_end(args);
	kptrace_log_note(KPTRACE_RECORD_PRINT, text, _RET_IP_);
	kptrace_scratch_put(size);
}
EXPORT_SYMBOL_GPL(kpprintf);

/**
 * kptrace_write_record - add a line to the log
 * @text: is copied, and is no format
 */
void kptrace_write_record(const char *text)
{
	kptrace_note(KPTRACE_RECORD_PRINT, text, _RET_IP_);
}
EXPORT_SYMBOL_GPL(kptrace_write_record);

/**
 * kptrace_write_record_notime - the same as kptrace_write_record()
 * @text: is copied, and is no format
 *
 * It is for code that must not take the lock of a clock. The ring buffer's
 * default clock has none, so this record has its time too.
 */
void kptrace_write_record_notime(const char *text)
{
	kptrace_note(KPTRACE_RECORD_PRINT, text, _RET_IP_);
}
EXPORT_SYMBOL_GPL(kptrace_write_record_notime);

/**
 * kptrace_mark - flag this moment in the log
 */
void kptrace_mark(void)
{
	kptrace_note(KPTRACE_RECORD_MARK, "", _RET_IP_);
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
 * @name: its first 31 bytes count, and are copied
 */
void kptrace_peg(const char *name)
{
	struct kptrace_pegs *pegs;

	guard(preempt_notrace)();

	pegs = is_active() ? READ_ONCE(kptrace_run.pegs) : NULL;
	if (pegs)
		kptrace_pegs_hit(pegs, kptrace_pegs_find(pegs, name));
}
EXPORT_SYMBOL_GPL(kptrace_peg);
