/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands share that drive a run step by step */
#ifndef KFI_RUN_H
#define KFI_RUN_H

#include "record/function.h"
#include "write/json.h"
#include "util/options.h"

/* The user's, unlike the one that a recorder makes. With no name it is the top level. */
extern struct instance run_instance;

#define OPTION_INSTANCE \
	{ 'B', "instance", "NAME", take_run_instance, &run_instance, "not the top level" }

const char *take_run_instance(void *target, const char *value);
void run_parse_options(const struct usage *usage, int argc, char **argv);
void run_open(void);
char *run_status(void);
bool run_state_is(const char *state);
void say_state(void);

json_object *status_to_json(char *status);

#endif
