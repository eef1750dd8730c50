/* SPDX-License-Identifier: GPL-2.0 */
/* The one count of the records that never reached the recorder */
#ifndef KFI_LOSSES_H
#define KFI_LOSSES_H

#include "record/instance.h"
#include "record/output.h"

/**
 * struct losses - what the buffer and the tracers know to be missing
 * @counts: the buffer's
 * @refused: the records that the tracers could not write
 * @in_trace: those of them that a record of the tracer tells of
 * @is_flight_recorder: it is meant to overwrite
 */
struct losses {
	struct buffer_counts	counts;
	uint64_t		refused;
	uint64_t		in_trace;
	bool			is_flight_recorder;
};

void losses_add_run(struct losses *losses, const char *status);
void losses_tell(const struct losses *losses, const char *advice, struct output *output);

#endif
