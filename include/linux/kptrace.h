/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Lets kernel code add to the log of the kptrace tracer, pause it, and pass time pegs;
 * see Documentation/trace/kptrace.rst.
 *
 * Each function can be called wherever a tracepoint can, in NMIs and in the scheduler
 * too, and returns at once unless the tracer is in use.
 */
#ifndef _LINUX_KPTRACE_H
#define _LINUX_KPTRACE_H

#include <linux/compiler.h>
#include <linux/printk.h>

#ifdef CONFIG_KFI_KPTRACE
__printf(1, 2) void kpprintf(const char *format, ...);
void kptrace_write_record(const char *text);
void kptrace_write_record_notime(const char *text);
void kptrace_pause(void);
void kptrace_restart(void);
void kptrace_mark(void);
void kptrace_peg(const char *name);
#else
#define kpprintf(format, ...) ((void)no_printk(format, ##__VA_ARGS__))
static inline void kptrace_write_record(const char *text) { }
static inline void kptrace_write_record_notime(const char *text) { }
static inline void kptrace_pause(void) { }
static inline void kptrace_restart(void) { }
static inline void kptrace_mark(void) { }
static inline void kptrace_peg(const char *name) { }
#endif

#endif /* _LINUX_KPTRACE_H */
