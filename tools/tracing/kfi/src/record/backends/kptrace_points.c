// SPDX-License-Identifier: GPL-2.0
/* Parsing kptrace/points, whose lines are: SET NAME STATE DETAIL... HITS MISSES */
#include <string.h>

#include "record/backends/internal.h"

void kptrace_require(void)
{
	tracing_require("kptrace", KPTRACE_CONFIG, "CONFIG_KFI_KPTRACE");
}

static char *cut_first_word(char **line)
{
	char *word = *line + strspn(*line, " ");

	*line = strchrnul(word, ' ');
	if (**line)
		*(*line)++ = '\0';
	return word;
}

static void trim_end(char *line)
{
	for (size_t length = strlen(line); length && line[length - 1] == ' '; length--)
		line[length - 1] = '\0';
}

static bool cut_last_number(char *line, uint64_t *number)
{
	char *blank = strrchr(line, ' '), *word = blank ? blank + 1 : line;

	if (!parse_number(word, 0, UINT64_MAX, number))
		return false;
	*word = '\0';
	trim_end(line);
	return true;
}

/* The kernel writes a blank in a name as \040. */
static char *unescape(char *word)
{
	char *to = word;

	for (const char *from = word; *from; to++) {
		const char *rest = skip_prefix(from, "\\040");

		*to = (char)(rest ? ' ' : *from);
		from = rest ?: from + 1;
	}
	*to = '\0';
	return word;
}

/* Parse the next point of *@text, which is cut up to hold its strings. Returns false at the end. */
bool point_next(char **text, struct point *point)
{
	for (char *line; (line = strsep(text, "\n"));) {
		if (*line == '#')
			continue;
		point->set = unescape(cut_first_word(&line));
		point->name = unescape(cut_first_word(&line));
		point->state = cut_first_word(&line);
		trim_end(line);
		if (cut_last_number(line, &point->misses) && cut_last_number(line, &point->hits)) {
			point->detail = line + strspn(line, " ");
			return true;
		}
	}
	return false;
}

/*
 * Whether @point will be armed once @what is available, which is "module" or "ftrace".
 * For each such point, kptrace/status has a line "waiting: WHAT SET NAME".
 */
bool point_waits_for(const struct point *point, const char *what, const char *status)
{
	bool found = false;

	for (char *value; !found && (value = next_value(&status, "waiting")); free(value)) {
		char *rest = value;

		found = !strcmp(cut_first_word(&rest), what) &&
			!strcmp(unescape(cut_first_word(&rest)), point->set) &&
			!strcmp(unescape(cut_first_word(&rest)), point->name);
	}
	return found;
}
