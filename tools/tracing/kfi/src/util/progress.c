// SPDX-License-Identifier: GPL-2.0
/* A progress line on standard error, shown only if that is a terminal */
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "util/progress.h"

#define FIRST_MS	500
#define EVERY_MS	250

static bool is_shown;

/*
 * Returns whether it is time to update the line. The first update is delayed, so
 * that quick work shows nothing. A background process never shows the line.
 */
bool progress_is_due(void)
{
	static uint64_t due;
	struct timespec now;
	uint64_t ms;

	clock_gettime(CLOCK_MONOTONIC, &now);
	ms = now.tv_sec * 1000ULL + now.tv_nsec / NSEC_PER_MSEC;
	if (!due)
		due = ms + FIRST_MS;
	if (ms < due)
		return false;
	due = ms + EVERY_MS;
	return tcgetpgrp(STDERR_FILENO) == getpgrp();
}

void progress_show(const char *text, ...)
{
	char line[80];
	va_list args;

	va_start(args, text);
	vsnprintf(line, sizeof(line), text, args);
	va_end(args);
	fprintf(stderr, "\r%s\033[K", line);
	is_shown = true;
}

/* Erase the line. say(), warning() and die() call this themselves. */
void progress_clear(void)
{
	if (is_shown)
		fputs("\r\033[K", stderr);
	is_shown = false;
}
