/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_RECORDER_OPTIONS_H
#define KFI_RECORDER_OPTIONS_H

#include "record/request.h"

void record_parse_options(int argc, char **argv, struct record_request *request);

#endif
