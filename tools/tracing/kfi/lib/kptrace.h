/* SPDX-License-Identifier: GPL-2.0 */
/*
 * libkptrace: put a program's own messages on the timeline of the kptrace tracer
 *
 * Any thread may call these at any time. They leave errno alone, and do nothing
 * where nothing is recording or the program may not write to tracefs.
 * See kpprintf(3).
 */
#ifndef KPTRACE_H
#define KPTRACE_H

#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Log a text, of which the kernel keeps 1023 bytes. Returns its length as
 * printf() would, 0 if tracing is unavailable, or -1 if formatting failed.
 */
int kpprintf(const char *format, ...) __attribute__((__format__(__printf__, 1, 2)));
int vkpprintf(const char *format, va_list args) __attribute__((__format__(__printf__, 1, 0)));

/* Flag this moment in the trace. */
void kptrace_mark(void);

/* Stop and resume the logging of the whole system, as stopon and starton do. */
void kptrace_pause(void);
void kptrace_restart(void);

#ifdef __cplusplus
}
#endif

#endif
