/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands that drive the kfi tracer share */
#ifndef KFI_FUNCTION_H
#define KFI_FUNCTION_H

#include "record/config.h"
#include "record/instance.h"
#include "record/output.h"

#define KFI_CONFIG	"kfi/config"
#define KFI_CONTROL	"kfi/control"
#define KFI_STATUS	"kfi/status"

#define DEFAULT_TRACE	"trace.dat"

static inline struct config function_config(const struct instance *instance)
{
	return (struct config){ instance->handle, KFI_CONFIG, KFI_STATUS, NULL };
}

void function_require(void);
bool status_is(const char *status, const char *key, const char *value);
void function_warn_of_config(const char *status);
void function_warn_of_run(const char *status, struct output *output);
void say_written(uint64_t records, const char *path, const char *reader);

#endif
