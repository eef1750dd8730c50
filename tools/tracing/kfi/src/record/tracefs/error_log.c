// SPDX-License-Identifier: GPL-2.0
/*
 * Showing an entry of the kernel's error_log as a compiler would. An entry is:
 *
 *   [   12.345678] kptrace/config:3: error: REASON
 *     Command: THE LINE AT FAULT
 *                  ^
 *
 * Only that layout is parsed; the reason is passed on to the user as it is. Others
 * use the log too, so a new entry is found by comparison and the log is not cleared.
 */
#include <string.h>

#include "record/tracefs/tracefs.h"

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
 * error_log_explain - find the kernel's reason for a write that failed
 * @before: the log before the attempt
 * @after: the log now
 * @file: the file of tracefs that was written
 * @origin: the user's file that the text came from; NULL omits the file and line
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

	/* Omit the line and the caret if the line is empty or is just the file's name. */
	if (caret == line + strlen(COMMAND_TAG) ||
	    caret == skip_prefix(line + strlen(COMMAND_TAG), file))
		return format("%s%.*s", head ?: "", (int)(line - reason), reason);

	column = (int)strspn(caret + 1, " ") - (int)(strlen(COMMAND_TAG) - strlen("\n"));
	return format("%s%.*s\n    %.*s\n    %*s^", head ?: "", (int)(line - reason), reason,
		      (int)(caret - line - strlen(COMMAND_TAG)), line + strlen(COMMAND_TAG),
		      column > 0 ? column : 0, "");
}
