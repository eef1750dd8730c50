// SPDX-License-Identifier: GPL-2.0
/* The records of watches in Chrome's trace JSON */
#include "tests/command.h"
#include "tests/watch_lines.h"

TEST(export_has_the_names_and_values_of_watches)
{
	run(export, "--format", "chrome",
	    file_of(LABEL("p->8,p->\"n\",1")
		    LINE("a-1", 0, 1.000001, "ksym_object: p->8 taken object=3 in set" NO_OTHERS)
		    LINE("a-1", 0, 1.000002, "p->8 W put old=0 new=-1 (0x0 -> 0xff) object=3")
		    LINE("a-1", 0, 1.000003,
			 "ksym_unseen: p->8 changed unseen old=-1 new=2 (0xff -> 0x2) object=3")));
	assert_non_null(outcome_json());
	assert_contains(outcome.out,
			"{\"text\":\"p->\\\"n\\\": object 3 taken in set\",\"object\":3}");
	assert_contains(outcome.out, " W by put\",\"old\":\"0\",\"new\":\"-1\",\"object\":3}");
	assert_contains(outcome.out, "{\"value\":-1}");
	assert_contains(outcome.out,
			" changed unseen\",\"old\":\"-1\",\"new\":\"2\",\"object\":3}");
}
