// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's error_log, reworded as a compiler would say it. An entry is:
 *
 *   [   12.345678] kptrace/config:3: error: REASON
 *     Command: THE LINE AT FAULT
 *                  ^
 *
 * The log is the user's too, so it is compared, not cleared.
 */
#include <string.h>

#include "record/error_log.h"
#include "util/text.h"

#define ERROR_TAG	": error: "
#define COMMAND_TAG	"\n  Command: "

static const char *last_entry(const char *log)
{
	const char *entry = *log == '[' ? log : NULL;

	while ((log = strstr(log, "\n[")))
		entry = ++log;
	return entry;
}

/**
 * error_log_explain - the reason for a failure
 * @before: the log before the attempt
 * @after: the log now
 * @file: the file of tracefs that was written
 * @origin: the user's file that the text came from; NULL leaves out the place
 *
 * Return: a message to free, or NULL if the attempt logged nothing.
 */
char *error_log_explain(const char *before, const char *after, const char *file,
			const char *origin)
{
	char *head __free(free) = NULL;
	const char *entry = last_entry(after), *place, *reason, *line, *caret, *number;
	int column;

	if (!entry || strstr(before, entry))
		return NULL;

	place = strstr(entry, "] ");
	reason = place ? strstr(place, ERROR_TAG) : NULL;
	line = reason ? strstr(reason, COMMAND_TAG) : NULL;
	caret = line ? strchr(line + 1, '\n') : NULL;
	if (!caret)
		return NULL;

	number = skip_prefix(place + 2, file);
	if (origin && number && number <= reason)
		head = format("%s%.*s: ", origin, (int)(reason - number), number);
	reason += strlen(ERROR_TAG);

	/* With no text, or only the name of the file, the caret points at nothing. */
	if (caret == line + strlen(COMMAND_TAG) ||
	    caret == skip_prefix(line + strlen(COMMAND_TAG), file))
		return format("%s%.*s", head ?: "", (int)(line - reason), reason);

	column = (int)strspn(caret + 1, " ") - (int)(strlen(COMMAND_TAG) - strlen("\n"));
	return format("%s%.*s\n    %.*s\n    %*s^", head ?: "", (int)(line - reason), reason,
		      (int)(caret - line - strlen(COMMAND_TAG)), line + strlen(COMMAND_TAG),
		      column > 0 ? column : 0, "");
}
