// SPDX-License-Identifier: GPL-2.0
/* Counting what kptrace's probes missed, and reporting it as a loss */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "read/emit/losses.h"

static struct missed_counts total_of(const struct missed *missed)
{
	return (struct missed_counts){
		.calls = missed->closed.calls + missed->open.calls,
		.returns = missed->closed.returns + missed->open.returns,
		.disarmed = missed->closed.disarmed + missed->open.disarmed,
	};
}

/* Each record has running totals. Records of two CPUs may be out of order, so keep the maximum. */
void missed_take(struct missed *missed, const struct event *event)
{
	const char *point = event_text(event, "name");
	struct missed_counts *open = &missed->open;

	open->calls = max_u64(open->calls, event_number(event, "calls"));
	open->returns = max_u64(open->returns, event_number(event, "returns"));
	open->disarmed = max_u64(open->disarmed, event_number(event, "disarmed"));

	if (!*missed->point)
		snprintf(missed->point, sizeof(missed->point), "%s", point);
	else if (strncmp(missed->point, point, sizeof(missed->point) - 1) != 0)
		missed->has_others = true;

	if (event_number(event, "closing")) {
		missed->closed = total_of(missed);
		*open = (struct missed_counts){};
	}
}

void missed_end(struct trace *trace, const struct missed *missed)
{
	const struct missed_counts total = total_of(missed);
	const char *others = missed->has_others ? " and others" : "";

	if (total.calls)
		emit_loss(trace, "probes missed %" PRIu64 " call%s (%s%s)", total.calls,
			  plural(total.calls), missed->point, others);
	if (total.returns)
		emit_loss(trace, "probes missed %" PRIu64 " return%s (%s%s)", total.returns,
			  plural(total.returns), missed->point, others);
	if (total.disarmed)
		emit_loss(trace, "kernel.ftrace_enabled=0 blinded %" PRIu64 " point%s (%s%s)",
			  total.disarmed, plural(total.disarmed), missed->point, others);
}
