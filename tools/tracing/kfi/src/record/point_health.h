/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_POINT_HEALTH_H
#define KFI_POINT_HEALTH_H

void kptrace_check_points(char *points, const char *status);
void kptrace_warn_of_misses(char *points, const char *status);

#endif
