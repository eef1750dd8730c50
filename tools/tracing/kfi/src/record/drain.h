/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_DRAIN_H
#define KFI_DRAIN_H

#include "record/instance.h"
#include "record/parts.h"

struct drain;

struct drain *drain_open(struct instance *instance, const struct parts *parts);
void drain_close(struct drain *drain);

/* These return false, with the reason in errno, if there are records that they cannot save. */
bool drain_round(struct drain *drain, int wake_fd, int timeout_ms, uint64_t margin);
bool drain_rest(struct drain *drain, uint64_t margin);

#endif
