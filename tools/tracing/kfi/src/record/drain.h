/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_DRAIN_H
#define KFI_DRAIN_H

#include "record/instance.h"
#include "record/output.h"

enum drain_result {
	DRAIN_WOKEN,		/* the descriptor that was given is readable */
	DRAIN_BEHIND,		/* the buffer fills as fast as it is emptied */
	DRAIN_FAILED,		/* and has said why */
};

struct drain;

struct drain *drain_open(struct instance *instance, struct output *output);
enum drain_result drain_until(struct drain *drain, int wake_fd);
bool drain_rest(struct drain *drain);

#endif
