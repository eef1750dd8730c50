// SPDX-License-Identifier: GPL-2.0
/* What the commands that drive the kfi tracer share. A @status is the text of kfi/status. */
#include <inttypes.h>
#include <string.h>

#include "record/function.h"
#include "util/text.h"

void function_require(void)
{
	if (tracing_has(KFI_CONFIG))
		return;
	say("this kernel has no kfi tracer; it needs the KFI patches and CONFIG_KFI_FUNCTION=y");
	die("without them, use 'trace-cmd record -p function_graph', which 'kfi report' reads");
}

bool status_is(const char *status, const char *key, const char *value)
{
	char *found __free(free) = value_of(status, key);

	return found && !strcmp(found, value);
}

static char *unless_none(const char *status, const char *key)
{
	return status_is(status, key, "none") ? NULL : value_of(status, key);
}

/* What the kernel accepts, though it may not be what was meant */
void function_warn_of_config(const char *status)
{
	char *module __free(free) = unless_none(status, "waiting_for");
	char *note __free(free) = unless_none(status, "note");

	if (module)
		warning("the module %s is not loaded; its functions are hooked when it is", module);
	if (note)
		warning("%s", note);
}

/* What the last run lacks, other than lost records. @output may be NULL. */
void function_warn_of_run(const char *status, struct output *output)
{
	char *error __free(free) = unless_none(status, "error");
	uint64_t too_deep = count_of(status, "too_deep");
	uint64_t too_short = count_of(status, "filtered_mintime");
	bool only_run = count_of(status, "run") == 1;

	if (error)
		warning("%s", error);
	if (error && output)
		output_note(output, "the tracer had an error: %s", error);
	if (too_deep)
		warning("%" PRIu64 " call%s too deep to be timed; the time is in their callers'",
			too_deep, too_deep == 1 ? " was" : "s were");

	/* The counters say nothing of earlier runs, and after an error no filter is to blame. */
	if (error || !only_run || count_of(status, "kept") || count_of(status, "unfinished"))
		return;
	if (status_is(status, "started_by", "none"))
		warning("the start trigger never fired, so there are no calls");
	else if (too_short)
		warning("no call was kept; %" PRIu64 " took less than the minimum", too_short);
	else
		warning("no call was kept");
}

/* @reader is the command to suggest, or NULL. */
void say_written(uint64_t records, const char *path, const char *reader)
{
	bool is_default = !strcmp(path, DEFAULT_TRACE);

	if (!reader) {
		say("wrote %" PRIu64 " record%s to %s", records, plural(records), path);
		return;
	}
	say("wrote %" PRIu64 " record%s to %s; now try '%s%s%s'", records, plural(records), path,
	    reader, is_default ? "" : " -i ", is_default ? "" : path);
}
