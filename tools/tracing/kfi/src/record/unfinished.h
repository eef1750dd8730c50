/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_UNFINISHED_H
#define KFI_UNFINISHED_H

int open_trace_or_parts(const char *path);

#endif
