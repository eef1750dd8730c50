/* SPDX-License-Identifier: GPL-2.0 */
/* Durations, timestamps and untrusted names, formatted for a person to read */
#ifndef KFI_SHOW_H
#define KFI_SHOW_H

#include "util/base.h"

/* A short string. It is returned by value, so that one printf() can use several. */
struct shown {
	char	text[32];
};

struct shown show_duration(uint64_t ns);
struct shown show_change(int64_t ns);
struct shown show_timestamp(uint64_t ns);

char *escape_text(const char *text, bool controls);
char *escape_also(const char *text, const char *special);

#endif
