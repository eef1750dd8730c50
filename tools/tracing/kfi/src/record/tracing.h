/* SPDX-License-Identifier: GPL-2.0 */
/* The files of tracefs. An instance of NULL is the top level. */
#ifndef KFI_TRACING_H
#define KFI_TRACING_H

#include <tracefs.h>

#include "util/base.h"

bool tracing_has(const char *file);
void tracing_require(const char *tracer, const char *file, const char *option);
int tracing_lock(const char *directory);
const char *tracing_strerror(int error);

/* These leave the reason for a failure in errno. */
char *tracing_try_read(struct tracefs_instance *instance, const char *file);
bool tracing_try_write(struct tracefs_instance *instance, const char *file, int flags,
		       const void *data, size_t size);

/* These die with it. */
char *tracing_read(struct tracefs_instance *instance, const char *file);
bool tracing_is(struct tracefs_instance *instance, const char *file, const char *value);
void tracing_set(struct tracefs_instance *instance, const char *file, const char *value);

#endif
