// SPDX-License-Identifier: GPL-2.0
/* kfi status: show kfi/status and kfi/config, as text or as JSON */
#include <stdio.h>
#include <string.h>

#include "cmd/run/run.h"
#include "commands.h"

static bool json;

static const struct option_row rows[] = {
	OPTION_INSTANCE,
	{ 0, "json", NULL, take_flag, &json, "print one JSON object" },
	{}
};

static const struct usage usage = {
	.synopsis = "kfi status [OPTION...]",
	.about = "Show the state and the counters of the current or last run, and its config.",
	.options = rows,
	.examples =
		"  kfi status | grep lost\n"
		"  kfi status --json | jq -r .state\n",
};

/* The kernel gives these times in seconds, but every time in our JSON is in nanoseconds. */
static const struct {
	const char *key, *json_key;
} moments[] = {
	{ "started_at", "started_at_ns" },
	{ "stopped_at", "stopped_at_ns" },
};

static void add_value(json_object *result, const char *key, const char *value)
{
	uint64_t number;
	bool is_number = parse_number(value, 0, UINT64_MAX, &number);

	for (size_t i = 0; i < ARRAY_SIZE(moments); i++) {
		if (!strcmp(key, moments[i].key)) {
			key = moments[i].json_key;
			is_number = scan_decimal(value, NSEC_PER_SEC, &number);
		}
	}
	if (is_number)
		add_number(result, key, number);
	else
		add_text(result, key, strcmp(value, "none") ? value : NULL);
}

/*
 * Convert every key of kfi/status, known or not. @status is cut up to hold the
 * keys, and must outlive the result.
 */
json_object *status_to_json(char *status)
{
	json_object *result = new_result();

	for (char *line; (line = strsep(&status, "\n"));) {
		const char *key = strsep(&line, ":");

		if (line)
			add_value(result, key, line + strspn(line, " "));
	}
	return result;
}

int status_main(int argc, char **argv)
{
	char *status __free(free) = NULL;
	char *config __free(free) = NULL;

	run_parse_options(&usage, argc, argv);
	run_open();
	status = kfi_status(&run_instance);
	config = tracing_read(run_instance.handle, KFI_CONFIG);

	if (json) {
		struct json_object *result __free(json) = status_to_json(status);

		add_text(result, "config", config);
		print_json(result);
		return EXIT_SUCCESS;
	}

	printf("%sconfig:\n", status);
	for (char *rest = config, *line; (line = strsep(&rest, "\n")) && *line;)
		printf("  %s\n", line);
	return EXIT_SUCCESS;
}
