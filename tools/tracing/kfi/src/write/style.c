// SPDX-License-Identifier: GPL-2.0
/* Standard output: colours, untrusted text, and redirection to a file */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "write/style.h"

/* Print @text escaped, so that a name from a trace cannot control the terminal. */
void put_text(const char *text)
{
	char *safe __free(free) = escape_text(text, true);

	fputs(safe, stdout);
}

/* Returns the escape sequence for a style, or "" unless the output is a terminal. */
const char *style(enum style which)
{
	static const char * const codes[] = {
		[STYLE_PLAIN] = "\033[0m",
		[STYLE_BOLD] = "\033[1m",
		[STYLE_FAINT] = "\033[2m",
		[STYLE_BAD] = "\033[31m",
		[STYLE_GOOD] = "\033[32m",
	};
	static int wanted = -1;

	if (wanted < 0)
		wanted = isatty(fileno(stdout)) && !*(getenv("NO_COLOR") ?: "") &&
			 strcmp(getenv("TERM") ?: "dumb", "dumb") != 0;
	return wanted ? codes[which] : "";
}

/* Send standard output to @path, unless it is NULL or "-". Call this before any output. */
void redirect_output(const char *path)
{
	if (path && strcmp(path, "-") != 0 && !freopen(path, "w", stdout))
		die("cannot write %s: %m", path);
}
