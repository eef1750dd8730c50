/* SPDX-License-Identifier: GPL-2.0 */
/* How times, names and colours look on standard output */
#ifndef KFI_STYLE_H
#define KFI_STYLE_H

#include "read/stream.h"

/* Returned by value, so that one printf() can have several */
struct shown {
	char	text[32];
};

struct shown show_duration(uint64_t ns);
struct shown show_change(int64_t ns);
struct shown show_moment(uint64_t ns);

char *escape_text(const char *text, bool controls);
char *escape_also(const char *text, const char *special);
void put_text(const char *text);
char *task_label(const struct task *task);

enum style {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_FAINT,
	STYLE_BAD,
	STYLE_GOOD,
};

const char *style(enum style which);
void redirect_output(const char *path);

#endif
