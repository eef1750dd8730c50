/* SPDX-License-Identifier: GPL-2.0 */
/* The command line of kfi record */
#ifndef KFI_CMD_RECORD_H
#define KFI_CMD_RECORD_H

#include "record/record.h"

void record_parse_options(int argc, char **argv, struct record_request *request);

#endif
