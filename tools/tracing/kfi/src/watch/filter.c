// SPDX-License-Identifier: GPL-2.0
/* The kernel's watches. There is one list for the whole machine. */
#include <errno.h>
#include <string.h>

#include "record/config.h"
#include "record/kallsyms.h"
#include "record/undo.h"
#include "util/text.h"
#include "watch/filter.h"

/* In one write with the requests, so that all happens or nothing. */
#define REMOVE_ALL	"*:---\n"
#define HIDDEN_ADDRESS	"0x0000000000000000/"

static struct config filter = { .file = WATCH_FILTER };

void filter_require(void)
{
	tracing_require("ksym_tracer", WATCH_FILTER, "CONFIG_KFI_KSYM");
}

void filter_add(const char *requests)
{
	config_amend(&filter, requests);
}

/* Whether the top level records the watches */
bool filter_is_in_use(void)
{
	return tracing_is(NULL, "current_tracer", "ksym_tracer") ||
	       !tracing_is(NULL, "events/ksym/access/enable", "0");
}

static bool write_back(const char *requests)
{
	return tracing_try_write(NULL, WATCH_FILTER, O_APPEND, requests, strlen(requests));
}

static bool restore(void *data)
{
	if (write_back(data))
		return true;

	/* One may name a module that has gone, which is no reason to lose the others. */
	for (char *rest = data, *line; (line = strsep(&rest, "\n")) && *line;) {
		if (!write_back(line))
			say("cannot put the watch %s back: %m", line);
	}
	return false;
}

/* Push the steps that put the user's watches back. */
void filter_claim(void)
{
	char *path __free(free) = must_have(tracefs_instance_get_file(NULL, WATCH_FILTER));
	char *watches __free(free) = read_with_addresses(path, NULL);

	if (!watches)
		die("cannot read %s: %s", WATCH_FILTER, tracing_strerror(errno));
	if (strstr(watches, HIDDEN_ADDRESS))
		die("%s hides the address of a watch, so that could not be put back", WATCH_FILTER);

	if (filter_is_in_use()) {
		warning("the watches are in use; their other users get these until the end");
		/* A "stop" of ours acts on their buffer too. */
		tracing_keep_on();
	}
	filter.saved = format(REMOVE_ALL "%s", watches);
	undo_push(restore, filter.saved);
}

/* Returns the number of watches: requests for one address are one. */
unsigned int filter_replace(const char *requests)
{
	char *text __free(free) = format(REMOVE_ALL "%s", requests);
	char *watches __free(free) = NULL;
	unsigned int count = 0;

	filter_add(text);
	watches = tracing_read(NULL, WATCH_FILTER);
	for (const char *end = watches; (end = strchr(end, '\n')); end++)
		count++;
	return count;
}

/* Take the next watch from *@text, which is cut up for its strings. Returns false at the end. */
bool watch_count_next(char **text, struct watch_count *watch)
{
	enum { MODE, NAME, HITS, READS, WRITES, SKIPPED, LOST, COLUMNS };

	for (char *line; (line = strsep(text, "\n"));) {
		const char *words[COLUMNS];
		size_t count = 0;

		while (line && count < COLUMNS) {
			line += strspn(line, " ");
			words[count++] = strsep(&line, " ");
		}
		/* A function's row is shorter, and a heading has no numbers. */
		if (line && parse_number(words[HITS], 0, UINT64_MAX, &watch->hits) &&
		    parse_number(words[LOST], 0, UINT64_MAX, &watch->lost)) {
			watch->name = words[NAME];
			watch->state = line + strspn(line, " ");
			return true;
		}
	}
	return false;
}
