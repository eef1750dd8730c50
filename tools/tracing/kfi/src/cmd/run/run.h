/* SPDX-License-Identifier: GPL-2.0 */
/* What kfi new, prime, start, stop, status and read share. They drive a run step by step. */
#ifndef KFI_RUN_H
#define KFI_RUN_H

#include "record/backends/backends.h"
#include "write/write.h"

/* The user's instance, from --instance. With no name it is the top level. */
extern struct instance run_instance;

#define OPTION_INSTANCE \
	{ 'B', "instance", "NAME", take_run_instance, &run_instance, "not the top level" }

const char *take_run_instance(void *target, const char *value);
void run_parse_options(const struct usage *usage, int argc, char **argv);
void run_open(void);
void say_state(void);

json_object *status_to_json(char *status);

#endif
