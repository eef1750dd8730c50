/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_KPTRACE_HEALTH_H
#define KFI_KPTRACE_HEALTH_H

#include "record/instance.h"

void kptrace_check_points(char *points, const char *status);
void kptrace_warn_of_misses(char *points, const char *status);
void kptrace_warn_of_losses(const struct buffer_counts *counts, const char *status,
			    bool flight_recorder);

#endif
