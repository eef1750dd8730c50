/* SPDX-License-Identifier: GPL-2.0 */
/* Cleaning up after a recorder that was killed */
#ifndef KFI_STALE_H
#define KFI_STALE_H

#include "record/instance.h"
#include "record/output.h"
#include "record/request.h"

const char *front_instance(enum record_front front);
void stale_take_over(enum record_front front, bool needs_points, const struct output *output);
void stale_remember_points(enum record_front front, const char *saved);
bool stale_knows(const char *directory);
bool stale_clean_all(void);
bool salvage(struct instance *instance, struct output *output);

#endif
