// SPDX-License-Identifier: GPL-2.0
/*
 * The one count of the records that never reached the recorder. The buffer and
 * each tracer count some of the same records, and this file is where those
 * counts are reconciled.
 */
#include <inttypes.h>

#include "record/save/save.h"

/*
 * Add the losses of a run of the kfi tracer. @status is the text of kfi/status,
 * whose "lost" includes the overwritten records. The run's stop record has the
 * same count, so the trace needs no note of it.
 */
void losses_add_run(struct losses *losses, const char *status)
{
	const uint64_t refused = excess(count_of(status, "lost"), losses->counts.overwritten);

	losses->refused += refused;
	losses->in_trace += refused;
}

/*
 * Warn the user of lost records, with @advice on what to try. Unless @output is
 * NULL, the trace gets a note of the losses that its own records do not show.
 */
void losses_report(const struct losses *losses, const char *advice, struct output *output)
{
	/* A tracer and the buffer both count a record that the buffer refuses. */
	const uint64_t refused = max_u64(losses->refused, losses->counts.refused);
	const uint64_t overwritten = losses->counts.overwritten;
	const uint64_t lost = refused + (losses->is_flight_recorder ? 0 : overwritten);
	/* The pages themselves say where records were overwritten. */
	const uint64_t unmarked = excess(refused, losses->in_trace);

	if (losses->is_flight_recorder && overwritten)
		say("the flight recorder overwrote %" PRIu64 " older records", overwritten);
	if (lost)
		warning("lost %" PRIu64 " record%s; %s", lost, plural(lost), advice);
	if (unmarked && output)
		output_note(output, "the buffer had no room for %" PRIu64 " record%s", unmarked,
			    plural(unmarked));
}
