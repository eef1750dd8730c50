// SPDX-License-Identifier: GPL-2.0
/* The files of the kfi tracer, for its back end and for the commands that drive a run */
#include <inttypes.h>
#include <string.h>

#include "record/backends/internal.h"

void kfi_require(void)
{
	if (tracing_has(KFI_CONFIG))
		return;
	say("this kernel has no kfi tracer; it needs the KFI patches and CONFIG_KFI_FUNCTION=y");
	die("without them, 'kfi record' uses function_graph");
}

struct config kfi_config(const struct instance *instance)
{
	return (struct config){ instance->handle, KFI_CONFIG, KFI_STATUS, NULL };
}

/* Returns the text of kfi/status, which the caller frees. */
char *kfi_status(const struct instance *instance)
{
	return tracing_read(instance->handle, KFI_STATUS);
}

bool kfi_state_is(const struct instance *instance, const char *state)
{
	char *status __free(free) = kfi_status(instance);

	return status_is(status, "state", state);
}

/* Returns the value of @key, which the caller frees, or NULL if that is "none". */
static char *unless_none(const char *status, const char *key)
{
	return status_is(status, key, "none") ? NULL : value_of(status, key);
}

/* Warn of what the kernel has accepted in the config, but the user may not have meant. */
void kfi_warn_of_config(const struct instance *instance)
{
	char *status __free(free) = kfi_status(instance);
	char *module __free(free) = unless_none(status, "waiting_for");
	char *note __free(free) = unless_none(status, "note");

	if (module)
		warning("the module %s is not loaded; its functions are hooked when it is", module);
	if (note)
		warning("%s", note);
}

/*
 * Warn of what the last run lacks, other than lost records. @status is the text
 * of kfi/status. An error is also noted in @output, unless that is NULL.
 */
void kfi_warn_of_run(const char *status, struct output *output)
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

	/*
	 * Explain an empty trace. The counters cover only the last run, so they
	 * prove nothing if there were several. After an error, no filter is to
	 * blame.
	 */
	if (error || !only_run || count_of(status, "kept") || count_of(status, "unfinished"))
		return;
	if (status_is(status, "started_by", "none"))
		warning("the start trigger never fired, so there are no calls");
	else if (too_short)
		warning("no call was kept; %" PRIu64 " took less than the minimum", too_short);
	else
		warning("no call was kept");
}

/* Returns the command to suggest for reading the records of an instance. */
const char *kfi_reader(const struct instance *instance)
{
	char *canonical __free(free) = tracing_try_read(instance->handle, KFI_CONFIG);

	if (canonical && (config_has(canonical, "filter failed") ||
			  config_has(canonical, "trigger stop failed")))
		return "kfi errors";
	return "kfi why";
}
