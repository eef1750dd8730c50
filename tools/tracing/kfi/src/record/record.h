/* SPDX-License-Identifier: GPL-2.0 */
/* The recorder, as the commands see it. recorder.c has an overview. */
#ifndef KFI_RECORD_H
#define KFI_RECORD_H

#include "record/request/request.h"

int record_run(const struct record_request *request);

/* For "kfi recover" */
bool stale_knows(const char *directory);
bool stale_clean_all(void);

#endif
