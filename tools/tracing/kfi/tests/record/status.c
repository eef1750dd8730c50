// SPDX-License-Identifier: GPL-2.0
/* Tests of kfi status --json */
#include "cmd/run/run.h"
#include "tests/unit.h"

TEST(the_status_has_numbers_and_nulls_in_json)
{
	char status[] = "state: running\nstarted_by: entry f\nstarted_at: 12.000000345\n"
			"stopped_at: none\nkept: 18446744073709551615\nerror: line 1: bad\n";
	struct json_object *result = status_to_json(status);

	assert_string_equal(json_object_to_json_string_ext(result, JSON_C_TO_STRING_PRETTY),
			    "{\n"
			    "  \"state\":\"running\",\n"
			    "  \"started_by\":\"entry f\",\n"
			    "  \"started_at_ns\":12000000345,\n"
			    "  \"stopped_at_ns\":null,\n"
			    "  \"kept\":18446744073709551615,\n"
			    "  \"error\":\"line 1: bad\"\n"
			    "}");
	json_object_put(result);
}
