// SPDX-License-Identifier: GPL-2.0
/* The one count of the records that never reached the recorder */
#include <inttypes.h>

#include "record/losses.h"
#include "util/text.h"

/* @status is the text of kfi/status. Its count has the overwritten records too. */
void losses_add_run(struct losses *losses, const char *status)
{
	const uint64_t refused = excess(count_of(status, "lost"), losses->counts.overwritten);

	losses->refused += refused;
	losses->in_trace += refused;
}

/* Warn the user. Unless @output is NULL, it gets a note of what its records do not show. */
void losses_tell(const struct losses *losses, const char *advice, struct output *output)
{
	/* A tracer and the buffer both count a record that the buffer refuses. */
	const uint64_t refused = max_u64(losses->refused, losses->counts.refused);
	const uint64_t overwritten = losses->counts.overwritten;
	const uint64_t lost = refused + (losses->is_flight_recorder ? 0 : overwritten);
	/* The pages themselves say where records were overwritten. */
	const uint64_t untold = excess(refused, losses->in_trace);

	if (losses->is_flight_recorder && overwritten)
		say("the flight recorder overwrote %" PRIu64 " older records", overwritten);
	if (lost)
		warning("lost %" PRIu64 " record%s; %s", lost, plural(lost), advice);
	if (untold && output)
		output_note(output, "the buffer had no room for %" PRIu64 " record%s", untold,
			    plural(untold));
}
