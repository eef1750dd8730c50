/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_RECORDING_H
#define KFI_RECORDING_H

#include "record/drain.h"
#include "record/ending.h"

/**
 * struct recording - from switching a buffer on to switching it off
 * @instance: the buffer, with its tracer chosen
 * @output: where the records go
 * @ending: what ends it
 * @command: what to run meanwhile, or NULL
 * @flight_recorder: leave the records in the buffer until the end
 * @drain: set by recording_run()
 */
struct recording {
	struct instance	*instance;
	struct output	*output;
	struct ending	*ending;
	char		**command;
	bool		flight_recorder;
	struct drain	*drain;
};

void recording_run(struct recording *recording);
struct buffer_counts recording_save(struct recording *recording);

#endif
